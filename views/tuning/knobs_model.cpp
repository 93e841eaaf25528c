#include "views/tuning/knobs_model.h"

#include <algorithm>
#include <array>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {

KnobsModel::KnobsModel(Tuner& tuner, QObject* parent) : QAbstractTableModel(parent), tuner_(tuner) {
    connect(&tuner, &Tuner::planned, this, &KnobsModel::follow);
}

// A reset would close the field that the user may be typing in.
void KnobsModel::follow() {
    std::vector<tune::Knob> knobs = tuner_.space().knobs;
    std::erase_if(knobs, [](const tune::Knob& knob) { return knob.role == tune::Role::size; });
    if (!std::ranges::equal(knobs, knobs_, {}, &tune::Knob::name, &tune::Knob::name)) {
        beginResetModel();
        knobs_ = std::move(knobs);
        endResetModel();
    } else if (!knobs.empty()) {
        knobs_ = std::move(knobs);
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int KnobsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(knobs_.size());
}

int KnobsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

Qt::ItemFlags KnobsModel::flags(const QModelIndex& index) const {
    Qt::ItemFlags flags = QAbstractTableModel::flags(index);
    if (index.isValid()) {
        flags |= index.column() == ValuesColumn ? Qt::ItemIsEditable : Qt::ItemIsUserCheckable;
    }
    return flags;
}

QVariant KnobsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const tune::Knob& knob = knobs_.at(index.row());
    const bool isName = index.column() == NameColumn;
    const bool searched = knob.values.size() > 1;
    const std::array sources{
        tr("It is left alone. Type values to search them."), tr("These are the usual values."),
        tr("These are from the file's autotune configurations."), tr("These are your values.")};
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return toText(isName ? knob.name : join(knob.values, " "));
    case Qt::CheckStateRole:
        return isName ? QVariant(searched ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::FontRole:
        return Theme::codeFont(11);
    case Qt::ForegroundRole:
        return color(!searched
                         ? Token::Muted
                         : (!isName && knob.source == tune::ValueSource::user ? Token::Accent : Token::Text));
    case Qt::ToolTipRole:
        return toHtml(
            '`' + toText(knob.name) + "`: " + toText(describe(knob.role)) + '\n' +
            sources.at(static_cast<size_t>(knob.source)) + '\n' +
            tr("Clear the box to keep its present value. Clear the values to get the proposed ones back."));
    default:
        return {};
    }
}

QVariant KnobsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return section == NameColumn ? tr("Search") : tr("Values");
}

bool KnobsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::CheckStateRole && index.column() == NameColumn) {
        tuner_.setKept(knobs_.at(index.row()).name, value.toInt() != Qt::Checked);
        return true;
    }
    if (role == Qt::EditRole && index.column() == ValuesColumn) {
        if (value != data(index, role)) {
            tuner_.giveValues(knobs_.at(index.row()).name, value.toString().toStdString());
        }
        return true;
    }
    return false;
}

}  // namespace warpglass::views
