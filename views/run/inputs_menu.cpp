#include "views/run/inputs_menu.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMap>

#include <limits>
#include <numeric>

#include "core/run/tensor_files.h"
#include "core/run/tensor_roles.h"
#include "core/types/npy.h"
#include "views/panel/result_files.h"
#include "views/session/text.h"
#include "views/session/user_files.h"

namespace warpglass::views {
namespace {

// Another compiler's kernel may write any.
std::vector<size_t> resultsOf(const Report& report) {
    std::vector<size_t> all(report.program.value().tensors.size());
    std::iota(all.begin(), all.end(), 0);
    return report.foreign ? all : written_tensors(*report.program);
}

}  // namespace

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
        addLoading(*this, tr("Load %1 from a File…"), tensor->name, Use::Input);
    }
    addAction(tr("Forget the Loaded Files"), this, &InputsMenu::forgetFiles)
        ->setEnabled(!options.inputs.empty() || !session_.expectation().values.empty());
    addSeparator();
    addExpecting();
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

void InputsMenu::addLoading(QMenu& menu, const QString& title, const std::string& tensor, Use use) {
    QAction* action = menu.addAction(title.arg(toText(tensor)), this, [this, tensor, use] {
        const QString path = QFileDialog::getOpenFileName(
            parentWidget(), tr("Values of %1").arg(toText(tensor)), toText(session_.options().folder),
            tr("Arrays (*.npy *.npz *.safetensors)"));
        if (!path.isEmpty()) {
            load(tensor, path, {}, use);
        }
    });
    action->setCheckable(true);
    action->setChecked(
        (use == Use::Input ? session_.runOptions().inputs : session_.expectation().values).contains(tensor));
}

void InputsMenu::addExpecting() {
    if (const ReportPtr& report = session_.report(); report && report->program) {
        for (const size_t index : resultsOf(*report)) {
            addLoading(*this, tr("Compare %1 with a File…"), report->program->tensors[index]->name,
                       Use::Expected);
        }
    }
    addAction(tr("Run a Python Function to Compare With…"), this, &InputsMenu::chooseFormula);
    if (const auto& formula = session_.expectation().formula) {
        addAction(tr("Stop Running %1").arg(toText(formula->function)), this,
                  [this] { session_.declineFormula(); });
    }
    addAction(tr("Choose the Python…"), this, [this] {
        bool accepted = false;
        const QString program = QInputDialog::getText(
            parentWidget(), tr("Python"),
            tr("The Python that has your NumPy or PyTorch, on the host that runs the kernel:"),
            QLineEdit::Normal, session_.python(), &accepted);
        if (accepted) {
            session_.setPython(program.trimmed());
        }
    });
    addAction(tr("Set a Tolerance…"), this, [this] {
        bool accepted = false;
        formula::Expectation expectation = session_.expectation();
        const double tolerance = QInputDialog::getDouble(
            parentWidget(), tr("Tolerance"),
            tr("Allow this times 1 + |expected|. With 0, the kernel's roundings decide:"),
            expectation.tolerance.value_or(0), 0, 1e9, 8, &accepted);
        if (accepted) {
            expectation.tolerance = tolerance > 0 ? std::optional(tolerance) : std::nullopt;
            session_.setExpectation(std::move(expectation));
            session_.run();
        }
    })->setEnabled(!session_.expectation().empty());
}

void InputsMenu::chooseFormula() {
    const QString path = QFileDialog::getOpenFileName(parentWidget(), tr("The File of the Function"),
                                                      session_.path(), tr("Python (*.py)"));
    bool accepted = false;
    const QString function =
        path.isEmpty()
            ? QString()
            : QInputDialog::getText(parentWidget(), tr("Function"), tr("The function to run in Python:"),
                                    QLineEdit::Normal, "ref_program", &accepted);
    if (accepted && !function.trimmed().isEmpty()) {
        session_.checkWith(path, function.trimmed());
    }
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
    formula::Expectation expectation = session_.expectation();
    expectation.values.clear();
    session_.setExpectation(std::move(expectation));
    change([](RunOptions& options) { options.inputs.clear(); });
}

void InputsMenu::chooseKey(const std::string& tensor, const QString& path,
                           const std::vector<std::string>& keys, Use use) {
    QStringList names;
    for (const std::string& key : keys) {
        names << toText(key);
    }
    bool accepted = false;
    const QString key = QInputDialog::getItem(
        parentWidget(), tr("Values of %1").arg(toText(tensor)), tr("The array to load:"), names,
        std::max(0, static_cast<int>(names.indexOf(toText(tensor)))), false, &accepted);
    if (accepted) {
        load(tensor, path, key, use);
    }
}

void InputsMenu::load(const std::string& tensor, const QString& path, const QString& key, Use use) {
    const ReportPtr& report = session_.report();
    const std::optional<DType> dtype = report ? dtype_of_tensor(*report, tensor) : std::nullopt;
    loading_.start(
        [this, tensor, path, key, dtype, use](const Progress& /*progress*/) -> std::function<void()> {
            try {
                if (const auto keys = tensor_keys(path.toStdString()); key.isEmpty() && keys.size() > 1) {
                    return [this, tensor, path, keys, use] { chooseKey(tensor, path, keys, use); };
                }
                const QString source = key.isEmpty() ? path : path + ":" + key;
                const auto values = std::make_shared<Tensor>(read_tensor(source.toStdString(), dtype));
                if (use == Use::Expected) {
                    return [this, tensor, path, values] {
                        session_.setInputFile(tensor + " (expected)", path);
                        formula::Expectation expectation = session_.expectation();
                        expectation.values[tensor] = std::move(*values);
                        session_.setExpectation(std::move(expectation));
                        session_.run();
                    };
                }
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
            for (const size_t index : resultsOf(*outcome.report)) {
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
