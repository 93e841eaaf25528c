// The instruction path as a list: each operation, what was chosen for it, and what was passed over and why.
#pragma once

#include <QAbstractListModel>

#include "views/session/session.h"

namespace warpglass::views {

struct PathNote {
    enum Kind : uint8_t { Chosen, Untested, PassedOver, Reason, Detail, Note, Warning, Error, FixOffer };

    Kind kind = Detail;
    QString text;
    const Fix* fix = nullptr;  // of a FixOffer; it lives in the report
};

struct PathRow {
    size_t step = 0;  // index into Report::path
    Span span;
    QString operation;
    QString operands;
    std::vector<PathNote> notes;
    const GemmTiling* tiling = nullptr;
    size_t tilingPosition = 0;  // the notes that come before its drawing
    int firstWarp = 0;          // of those that hold the gemm's accumulator
};

struct PathVariant {
    std::string name;
    std::string guard;
};

// Whether a compile stopped at a gemm whose depth no instructions cover.
bool hasRefusedGemm(const Report& report);

class PathModel : public QAbstractListModel {
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    // Fixes are offered only for the report of the text that is in the editor.
    void setReport(ReportPtr report, bool offersFixes);
    const ReportPtr& report() const { return report_; }

    // The rows are those of one variant, and those that belong to none.
    const std::vector<PathVariant>& variants() const { return variants_; }
    const std::string& variant() const { return variant_; }
    void setVariant(const std::string& name);

    const PathRow& row(int index) const { return rows_.at(index); }
    QModelIndex indexOfStep(size_t step) const;
    QModelIndex indexOfLine(int line) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void rebuild();
    PathRow makeRow(size_t step) const;
    void addDiagnostics(PathRow& row) const;

    ReportPtr report_;
    bool offersFixes_ = false;
    std::vector<PathVariant> variants_;
    std::string variant_;
    std::vector<PathRow> rows_;
};

}  // namespace warpglass::views
