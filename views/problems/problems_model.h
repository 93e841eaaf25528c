// Diagnostics as a list: a row for each, and below it rows that lead to its moment, to its other places and
// to each of its fixes.
#pragma once

#include <QAbstractListModel>

#include <vector>

#include "core/support/diagnostic.h"

namespace warpglass::views {

class ProblemsModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    // Only a kernel that can run has moments.
    void setDiagnostics(std::vector<Diagnostic> diagnostics, bool canRun = false);

    struct Row {
        enum Kind : uint8_t { Problem, Place, Moment, FixOffer };

        Kind kind = Problem;
        QString text;
        Span span;  // where a Problem or a Place leads
        const Diagnostic* diagnostic = nullptr;
        const Fix* fix = nullptr;
    };

    const Row& row(int index) const { return rows_.at(index); }
    QString captionAt(int index) const;  // "line 17 · gemm-k"; empty if it leads to no place

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void addPlaces(const Diagnostic& diagnostic);

    std::vector<Diagnostic> diagnostics_;
    std::vector<Row> rows_;
};

}  // namespace warpglass::views
