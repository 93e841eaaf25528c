// What one thread holds: its variables, and under each array of registers its slots.
#pragma once

#include <QAbstractItemModel>

#include <vector>

#include "core/debug/snapshot.h"

namespace warpglass::views {

class ValuesModel : public QAbstractItemModel {
    Q_OBJECT

public:
    using QAbstractItemModel::QAbstractItemModel;

    // A variable counts as changed if it had another value before.
    void setValues(std::vector<debug::NamedValues> values);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<debug::NamedValues> values_;
};

}  // namespace warpglass::views
