// Diagnostics as a list: a row for each, and below it a row for each of its fixes, and one that leads to its
// moment.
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

    const Diagnostic& diagnosticAt(int row) const;
    const Fix* fixAt(int row) const;  // null on a diagnostic's own row
    bool leadsToMoment(int row) const { return rows_.at(row).leadsToMoment; }
    bool leadsToCall(int row) const { return rows_.at(row).leadsToCall; }  // of the imported code at fault
    QString captionAt(int row) const;                                      // "line 17 · gemm-k"

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Row {
        const Diagnostic* diagnostic = nullptr;
        const Fix* fix = nullptr;
        bool leadsToMoment = false;
        bool leadsToCall = false;
    };

    std::vector<Diagnostic> diagnostics_;
    std::vector<Row> rows_;
};

}  // namespace warpglass::views
