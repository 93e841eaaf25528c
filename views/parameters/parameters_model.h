// A kernel's parameters as a table of name, value and where the value comes from.
#pragma once

#include <QAbstractTableModel>

#include <vector>

#include "core/eval/front_end.h"

namespace warpglass::views {

class ParametersModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : uint8_t { NameColumn, ValueColumn, SourceColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    // A setting that names no parameter gets a row too, so that it can be cleared.
    void setParameters(std::vector<Parameter> parameters, const Settings& settings);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    // An empty value gives the parameter back to the file.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void settingsEdited(const warpglass::Settings& settings);

private:
    static QString textOf(const Parameter& parameter, int column);

    std::vector<Parameter> parameters_;
    Settings settings_;
};

}  // namespace warpglass::views
