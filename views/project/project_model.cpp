#include "views/project/project_model.h"

#include <QFileInfo>

#include <algorithm>
#include <array>

#include "core/eval/project_files.h"
#include "views/session/text.h"
#include "views/theme/icons.h"

namespace warpglass::views {
namespace {

QIcon iconOf(projects::Health health) {
    constexpr std::array<std::pair<const char*, Token>, 4> signs{{{"check", Token::Success},
                                                                  {"parameters", Token::Warning},
                                                                  {"warning", Token::Warning},
                                                                  {"error", Token::Error}}};
    const auto [name, token] = signs.at(static_cast<size_t>(health));
    return icon(name, token);
}

}  // namespace

ProjectModel::ProjectModel(QObject* parent) : QStandardItemModel(parent) {
    connect(&checkJob_, &BackgroundJob::failed, this, &ProjectModel::checkNext);
}

void ProjectModel::open(const QString& folder, Arch arch) {
    indexJob_.cancel();
    checkJob_.cancel();
    clear();
    items_.clear();
    kernels_.clear();
    unchecked_.clear();
    folder_ = folder;
    arch_ = arch;
    if (!folder.isEmpty()) {
        indexJob_.start([this, root = folder.toStdString()](const Progress& progress) {
            return [this, index = projects::index_folder(root, progress)] {
                isComplete_ = index.is_complete;
                for (const projects::File& file : index.files) {
                    show(file);
                }
                Q_EMIT indexed();
                checkNext();
            };
        });
    }
    Q_EMIT summaryChanged();
}

// Folders come before files.
QStandardItem* ProjectModel::itemFor(const QString& path, bool isFile) {
    if (path == folder_) {
        return invisibleRootItem();
    }
    if (const auto known = items_.find(path); known != items_.end()) {
        return known->second;
    }
    const QFileInfo place(path);
    QStandardItem* parent = itemFor(place.path(), false);
    auto* item = new QStandardItem(place.fileName());
    item->setEditable(false);
    int row = parent->rowCount();
    if (isFile) {
        item->setData(path, PathRole);
    } else {
        while (row > 0 && parent->child(row - 1)->data(PathRole).isValid()) {
            --row;
        }
    }
    parent->insertRow(row, item);
    return items_[path] = item;
}

void ProjectModel::show(const projects::File& file) {
    const QString path = toText(file.path);
    QStandardItem* item = itemFor(path, true);
    item->removeRows(0, item->rowCount());
    kernels_.erase(kernels_.lower_bound({path, {}}), kernels_.lower_bound({path + QChar(1), {}}));
    for (const projects::Kernel& kernel : file.kernels) {
        auto* row = new QStandardItem(icon("more", Token::Faint), toText(kernel.name));
        row->setEditable(false);
        row->setData(path, PathRole);
        row->setData(row->text(), KernelRole);
        row->setData(kernel.line, LineRole);
        row->setData(true, HasKernelsRole);
        item->appendRow(row);
        kernels_[unchecked_.emplace_back(path, row->text())];
    }
}

void ProjectModel::reread(const QString& path) {
    if (!folder_.isEmpty() && !isIndexing() && path.startsWith(folder_ + '/') && path.endsWith(".py")) {
        show(projects::index_file(path.toStdString()));
        if (!checkJob_.isActive()) {
            checkNext();
        }
    }
}

void ProjectModel::checkNext() {
    if (!unchecked_.empty()) {
        checkJob_.start([this, next = unchecked_.front(), arch = arch_](const Progress& progress) {
            const projects::KernelState state =
                projects::check_kernel(next.first.toStdString(), next.second.toStdString(), arch, progress);
            return [this, next, state] {
                if (const auto kernel = kernels_.find(next); kernel != kernels_.end() && !kernel->second) {
                    setState(next.first, next.second, state);
                }
                checkNext();
            };
        });
        unchecked_.pop_front();
    }
    Q_EMIT summaryChanged();
}

void ProjectModel::setState(const QString& path, const QString& kernel, const projects::KernelState& state) {
    QStandardItem* row = kernel.isEmpty() ? nullptr : itemFromIndex(indexOf(path, kernel));
    if (row == nullptr) {
        return;
    }
    const QString sentence =
        state.health == projects::Health::compiles ? tr("It compiles.") : toText(state.reason);
    row->setIcon(iconOf(state.health));
    row->setToolTip(toHtml(sentence));
    row->setAccessibleDescription(sentence);
    row->setData(static_cast<int>(state.health), HealthRole);
    kernels_[{path, kernel}] = state.health;
    Q_EMIT summaryChanged();
}

QModelIndex ProjectModel::indexOf(const QString& path, const QString& kernel) const {
    const auto file = items_.find(path);
    if (file == items_.end()) {
        return {};
    }
    for (int row = 0; row < file->second->rowCount(); ++row) {
        if (file->second->child(row)->text() == kernel) {
            return file->second->child(row)->index();
        }
    }
    return kernel.isEmpty() ? file->second->index() : QModelIndex();
}

QModelIndex ProjectModel::firstKernel() const {
    return match(index(0, 0), HasKernelsRole, true, 1, Qt::MatchRecursive).value(0);
}

QString ProjectModel::summary() const {
    if (isIndexing()) {
        return tr("Looking for kernels…");
    }
    const auto compiles = [](const auto& kernel) {
        return kernel.second && *kernel.second != projects::Health::refused;
    };
    const QString counts =
        (checkJob_.isActive() ? tr("%1 of %2 kernels compile so far.") : tr("%1 of %2 kernels compile."))
            .arg(std::ranges::count_if(kernels_, compiles))
            .arg(kernels_.size());
    return isComplete_ ? counts
                       : counts + ' ' +
                             tr("Only the first %1 files and folders were read.").arg(most_project_entries);
}

}  // namespace warpglass::views
