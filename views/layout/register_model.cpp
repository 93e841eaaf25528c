#include "views/layout/register_model.h"

#include <algorithm>

#include "core/inspect/buffer_facts.h"
#include "views/session/text.h"

namespace warpglass::views {

void RegisterModel::setThread(BufferViewPtr view, std::optional<int> thread) {
    if (view == view_ && thread == thread_) {
        return;
    }
    beginResetModel();
    view_ = std::move(view);
    thread_ = thread;
    registers_.clear();
    for (int element = 0; view_ && thread && element < std::ssize(view_->owners); ++element) {
        const int packed = std::max(1, 32 / view_->element_bits);
        for (const Owner& owner : view_->owners[element]) {
            if (owner.thread == *thread) {
                registers_.resize(ceil_div(view_->slot_count, packed),
                                  std::vector<int>(packed, PictureCell::none));
                registers_[owner.slot / packed][owner.slot % packed] = element;
            }
        }
    }
    endResetModel();
}

QModelIndex RegisterModel::indexOfElement(int64_t element) const {
    const auto found =
        std::find_if(registers_.begin(), registers_.end(), [&](const std::vector<int>& elements) {
            return std::find(elements.begin(), elements.end(), element) != elements.end();
        });
    return index(static_cast<int>(found - registers_.begin()));
}

int RegisterModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(registers_.size());
}

QVariant RegisterModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const std::vector<int>& elements = elementsAt(index.row());
    const int number = register_of(*view_, index.row() * static_cast<int>(elements.size())).index;
    QStringList parts = {toText(key_label(Colouring::register_index, number)).leftJustified(4)};
    QStringList lines;
    for (const int element : elements) {
        if (element == PictureCell::none) {
            parts += "[–]";
            continue;
        }
        const QString name = toText(element_text(*view_, element));
        parts += name.mid(name.lastIndexOf('['));
        lines += '`' + name + "`  " + toText(place_of(*view_, element));
    }
    return role == Qt::DisplayRole ? parts.join(' ') : toHtml(lines.join('\n'));
}

}  // namespace warpglass::views
