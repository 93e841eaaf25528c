// A search's candidates: the timed ones from the fastest down, then the others with their reasons.
#pragma once

#include <QAbstractTableModel>

#include "views/tuning/tuner.h"

namespace warpglass::views {

// The columns are the time, each parameter that is searched, and a note.
class RankingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTuning(TuningPtr tuning);  // may be null
    size_t candidateAt(int row) const { return rows_.at(row); }
    int rowOf(size_t candidate) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(size_t index, int column) const;
    QString noteOf(size_t index) const;
    QString tipOf(const tune::Candidate& candidate) const;

    TuningPtr tuning_;
    std::vector<size_t> rows_;
    std::vector<std::string> names_;
};

}  // namespace warpglass::views
