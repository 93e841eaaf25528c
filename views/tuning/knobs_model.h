// The parameters of a search: whether each is searched, what it does, and its values.
#pragma once

#include <QAbstractTableModel>

#include "views/tuning/tuner.h"

namespace warpglass::views {

class KnobsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : uint8_t { NameColumn, ValuesColumn, ColumnCount };

    explicit KnobsModel(Tuner& tuner, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    void follow();

    Tuner& tuner_;
    std::vector<tune::Knob> knobs_;  // without the problem's sizes
};

}  // namespace warpglass::views
