#include "views/run/inputs_menu.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMap>

#include <limits>

#include "core/run/tensor_files.h"
#include "core/run/tensor_roles.h"
#include "core/types/npy.h"
#include "views/panel/result_files.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {

InputsMenu::InputsMenu(Session& session, QWidget* parent) : QMenu(parent), session_(session) {
    connect(this, &QMenu::aboutToShow, this, &InputsMenu::rebuild);
    connect(&loading_, &BackgroundJob::failed, this, &InputsMenu::failed);
    connect(&saving_, &BackgroundJob::failed, this, &InputsMenu::failed);
}

void InputsMenu::rebuild() {
    clear();
    const RunOptions& options = session_.runOptions();
    addAction(tr("Next Seed"), this, [this] { setSeed(session_.runOptions().seed + 1); });
    addAction(tr("Choose a Seed…"), this, [this] {
        bool accepted = false;
        const int seed = QInputDialog::getInt(parentWidget(), tr("Seed"), tr("Seed of the random inputs:"),
                                              static_cast<int>(session_.runOptions().seed), 0,
                                              std::numeric_limits<int>::max(), 1, &accepted);
        if (accepted) {
            setSeed(seed);
        }
    });
    addSeparator();
    const ReportPtr& report = session_.report();
    for (const BufferRef& tensor :
         report && report->program ? report->program->tensors : std::vector<BufferRef>()) {
        QAction* action =
            addAction(tr("Load %1 from a File…").arg(toText(tensor->name)), this, [this, tensor] {
                const QString path = QFileDialog::getOpenFileName(
                    parentWidget(), tr("Values of %1").arg(toText(tensor->name)),
                    toText(session_.options().folder), tr("Arrays (*.npy *.npz *.safetensors)"));
                if (!path.isEmpty()) {
                    load(tensor->name, path);
                }
            });
        action->setCheckable(true);
        action->setChecked(options.inputs.contains(tensor->name));
    }
    addAction(tr("Forget the Loaded Files"), this, &InputsMenu::forgetFiles)
        ->setEnabled(!options.inputs.empty());
    addSeparator();
    QAction* save = addAction(tr("Save the Results as .npy Files…"), this, [this] {
        const QString folder =
            QFileDialog::getExistingDirectory(parentWidget(), tr("Folder for the Results"));
        if (!folder.isEmpty()) {
            saveTensors(folder);
        }
    });
    const std::shared_ptr<const RunReport>& run = session_.lastRun().run;
    save->setEnabled(run && !run->tensors.empty() && run->blocks_computed == run->blocks &&
                     !saving_.isActive());
}

void InputsMenu::change(const std::function<void(RunOptions&)>& edit) {
    RunOptions options = session_.runOptions();
    edit(options);
    session_.setRunOptions(std::move(options));
    session_.run();
}

void InputsMenu::setSeed(uint64_t seed) {
    change([&](RunOptions& options) { options.seed = seed; });
}

void InputsMenu::forgetFiles() {
    change([](RunOptions& options) { options.inputs.clear(); });
}

void InputsMenu::chooseKey(const std::string& tensor, const QString& path,
                           const std::vector<std::string>& keys) {
    QStringList names;
    for (const std::string& key : keys) {
        names << toText(key);
    }
    bool accepted = false;
    const QString key = QInputDialog::getItem(
        parentWidget(), tr("Values of %1").arg(toText(tensor)), tr("The array to load:"), names,
        std::max(0, static_cast<int>(names.indexOf(toText(tensor)))), false, &accepted);
    if (accepted) {
        load(tensor, path, key);
    }
}

void InputsMenu::load(const std::string& tensor, const QString& path, const QString& key) {
    const ReportPtr& report = session_.report();
    const std::optional<DType> dtype = report ? dtype_of_tensor(*report, tensor) : std::nullopt;
    loading_.start([this, tensor, path, key, dtype](const Progress& /*progress*/) -> std::function<void()> {
        try {
            if (const auto keys = tensor_keys(path.toStdString()); key.isEmpty() && keys.size() > 1) {
                return [this, tensor, path, keys] { chooseKey(tensor, path, keys); };
            }
            const QString source = key.isEmpty() ? path : path + ":" + key;
            const auto values = std::make_shared<Tensor>(read_tensor(source.toStdString(), dtype));
            return [this, tensor, path, values] {
                session_.setInputFile(tensor, path);
                change([&](RunOptions& options) { options.inputs[tensor] = std::move(*values); });
            };
        } catch (const UserError& error) {
            return [this, message = error.diagnostic().message] { Q_EMIT failed(toText(message)); };
        }
    });
}

void InputsMenu::saveTensors(const QString& folder) {
    const Outcome outcome = session_.lastRun();
    QMap<size_t, QString> paths;
    try {
        if (outcome.run && !outcome.run->tensors.empty()) {
            for (const size_t index : written_tensors(outcome.report->program.value())) {
                paths[index] = QDir(folder).filePath(toText(outcome.run->tensor_names[index]) + ".npy");
                checkResultPath(session_, paths[index]);
            }
        }
    } catch (const UserError& error) {
        Q_EMIT failed(tr("Nothing was saved. %1").arg(toText(error.diagnostic().message)));
        return;
    }
    if (!mayReplace(parentWidget(), paths.values())) {
        return;
    }
    saving_.start([this, paths, run = outcome.run](const Progress& /*progress*/) -> std::function<void()> {
        for (const auto [index, path] : paths.asKeyValueRange()) {
            try {
                const std::string bytes = format_npy(run->tensors[index]);
                writeFile(path, QByteArray::fromRawData(bytes.data(), std::ssize(bytes)));
            } catch (const UserError& error) {
                return [this, path = path, message = error.diagnostic().message] {
                    Q_EMIT failed(tr("Could not write %1: %2").arg(path, toText(message)));
                };
            }
        }
        return [] {};
    });
}

QString InputsMenu::summary() const {
    const RunOptions& options = session_.runOptions();
    if (options.inputs.empty()) {
        return tr("Seed %1").arg(options.seed);
    }
    return options.inputs.size() == 1 ? tr("1 file") : tr("%1 files").arg(options.inputs.size());
}

}  // namespace warpglass::views
