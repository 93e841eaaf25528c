#include "views/parameters/parameters_model.h"

#include <algorithm>
#include <array>

#include "views/session/text.h"
#include "views/theme/theme.h"

namespace warpglass::views {
namespace {

Token tokenOf(const Parameter& parameter, int column) {
    if (parameter.source == ParameterSource::missing) {
        return parameter.binds_at_launch ? Token::Warning : Token::Error;
    }
    if (parameter.source == ParameterSource::assumed && column != ParametersModel::NameColumn) {
        return Token::Warning;
    }
    if (parameter.source == ParameterSource::set && column != ParametersModel::NameColumn) {
        return Token::Accent;
    }
    return column == ParametersModel::SourceColumn ? Token::Muted : Token::Text;
}

}  // namespace

void ParametersModel::setParameters(std::vector<Parameter> parameters, const Settings& settings) {
    for (const auto& setting : settings) {
        if (std::none_of(parameters.begin(), parameters.end(),
                         [&](const Parameter& parameter) { return parameter.name == setting.first; })) {
            parameters.push_back({setting.first, setting.second, ParameterSource::set});
        }
    }
    settings_ = settings;
    // A reset would close the field that the user may be typing in.
    const bool sameRows =
        std::equal(parameters.begin(), parameters.end(), parameters_.begin(), parameters_.end(),
                   [](const Parameter& left, const Parameter& right) { return left.name == right.name; });
    if (!sameRows) {
        beginResetModel();
        parameters_ = std::move(parameters);
        endResetModel();
    } else if (!parameters.empty()) {
        parameters_ = std::move(parameters);
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
    }
}

int ParametersModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(parameters_.size());
}

int ParametersModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

Qt::ItemFlags ParametersModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == ValueColumn);
}

QString ParametersModel::textOf(const Parameter& parameter, int column) {
    if (column != SourceColumn) {
        return toText(column == NameColumn ? parameter.name : parameter.value);
    }
    const std::array sources{tr("you"),     tr("comment"), tr("call"),     tr("default"),
                             tr("missing"), tr("project"), tr("recorded"), tr("assumed")};
    return sources.at(static_cast<size_t>(parameter.source));
}

QVariant ParametersModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Parameter& parameter = parameters_.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return textOf(parameter, index.column());
    case Qt::FontRole:
        return index.column() == SourceColumn ? Theme::uiFont(11) : Theme::codeFont(11);
    case Qt::ForegroundRole:
        return color(tokenOf(parameter, index.column()));
    case Qt::ToolTipRole:
        return toHtml('`' + toText(parameter.name + " = " + parameter.value) + "`\n" +
                      (parameter.binds_at_launch
                           ? tr("It binds at launch, so the code does not depend on it.") + '\n'
                           : QString()) +
                      tr("Click the value to change it; clear it to use the file's own."));
    default:
        return {};
    }
}

QVariant ParametersModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return std::array{tr("Name"), tr("Value"), tr("From")}.at(section);
}

bool ParametersModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || index.column() != ValueColumn) {
        return false;
    }
    Parameter& parameter = parameters_.at(index.row());
    const std::string literal = value.toString().trimmed().toStdString();
    if (literal == parameter.value) {
        return true;
    }
    if (literal.empty()) {
        settings_.erase(parameter.name);
    } else {
        settings_[parameter.name] = literal;
        parameter.value = literal;
        parameter.source = ParameterSource::set;
        Q_EMIT dataChanged(index, index.siblingAtColumn(SourceColumn));
    }
    Q_EMIT settingsEdited(settings_);
    return true;
}

}  // namespace warpglass::views
