#include "views/debugger/values_model.h"

#include <algorithm>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

constexpr size_t previewed = 6;

QString textOf(const debug::LiveValue& value, DType dtype, int digits) {
    return value.presence == debug::Presence::written ? toText(debug::value_text(value.bits, dtype, digits))
                                                      : "–";
}

QString previewOf(const debug::NamedValues& named) {
    QStringList parts;
    for (size_t slot = 0; slot < std::min(named.values.size(), previewed); ++slot) {
        parts << textOf(named.values[slot], named.dtype, named.values.size() == 1 ? 7 : 3);
    }
    return parts.join(", ") + (named.values.size() > previewed ? ", …" : "");
}

// An author's element by its coordinates, and any other by its slot.
QString slotName(const debug::NamedValues& named, int slot) {
    if (named.positions.empty() || named.positions[slot] < 0) {
        return '#' + QString::number(slot);
    }
    QStringList coordinates;
    for (const int64_t coordinate : unflatten(named.positions[slot], named.shape)) {
        coordinates << QString::number(coordinate);
    }
    return '[' + coordinates.join(", ") + ']';
}

}  // namespace

void ValuesModel::setValues(std::vector<debug::NamedValues> values) {
    for (debug::NamedValues& named : values) {
        const auto before = std::ranges::find(values_, named.name, &debug::NamedValues::name);
        if (!named.is_array && before != values_.end() && !before->is_array) {
            named.values.front().changed = before->values.front().bits != named.values.front().bits;
        }
    }
    beginResetModel();
    values_ = std::move(values);
    endResetModel();
}

// The id of a slot is its array's row plus one.
QModelIndex ValuesModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, static_cast<quintptr>(parent.row() + 1))
                                         : QModelIndex();
}

QModelIndex ValuesModel::parent(const QModelIndex& child) const {
    return child.internalId() == 0 ? QModelIndex() : index(static_cast<int>(child.internalId()) - 1, 0);
}

int ValuesModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid()) {
        return static_cast<int>(values_.size());
    }
    const size_t slots =
        parent.internalId() == 0 && parent.column() == 0 ? values_.at(parent.row()).values.size() : 0;
    return slots > 1 ? static_cast<int>(slots) : 0;
}

int ValuesModel::columnCount(const QModelIndex& /*parent*/) const {
    return 2;
}

QVariant ValuesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const bool isSlot = index.internalId() != 0;
    const debug::NamedValues& named = values_.at(isSlot ? index.internalId() - 1 : index.row());
    const bool changed = isSlot ? named.values[index.row()].changed
                                : std::ranges::any_of(named.values, &debug::LiveValue::changed);
    switch (role) {
    case Qt::DisplayRole:
        if (index.column() == 0) {
            return isSlot ? slotName(named, index.row()) : toText(named.name);
        }
        return isSlot ? textOf(named.values[index.row()], named.dtype, 7) : previewOf(named);
    case Qt::ToolTipRole:
        return toText(name_of(named.dtype)) + (named.is_authors ? "" : " · " + tr("made by the compiler"));
    case Qt::ForegroundRole:
        return changed && index.column() == 1 ? color(Token::Warning)
                                              : color(named.is_authors ? Token::Text : Token::Muted);
    case Qt::FontRole:
        return Theme::codeFont(11, changed && index.column() == 1);
    default:
        return {};
    }
}

}  // namespace warpglass::views
