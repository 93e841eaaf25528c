// The instruction path as a list: each operation, what was chosen for it, and what was passed over and why.
#pragma once

#include <QAbstractListModel>

#include "views/path/rule_ledger.h"
#include "views/session/session.h"

namespace warpglass::views {

struct PathNote {
    enum Kind : uint8_t {
        Chosen,
        Improvable,  // chosen, in a step that could be better
        Untested,
        PassedOver,
        Reason,
        Detail,
        Note,
        Warning,
        Error,
        FixOffer,
        Worth
    };

    Kind kind = Detail;
    QString text;
    const Fix* fix = nullptr;  // of a FixOffer; it lives in the report
};

struct PathSwitch {
    const RuleName* rule = nullptr;
    bool isOn = true;
    QString worth;  // on one of the rule's cards only
};

struct PathRow {
    std::optional<size_t>
        step;  // index into Report::path; absent for a step that only a rule that is off has
    Span span;
    QString operation;
    QString operands;
    std::vector<PathNote> notes;
    const GemmTiling* tiling = nullptr;
    size_t tilingPosition = 0;  // the notes that come before its drawing
    int firstWarp = 0;          // of those that hold the gemm's accumulator
    std::vector<PathSwitch> switches;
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
    void setReport(ReportPtr report, bool offersFixes, const estimate::Estimate* found = nullptr);
    const ReportPtr& report() const { return report_; }

    // Gives the cards their switches, from the next report on.
    void setLedger(const RuleLedger* ledger) { ledger_ = ledger; }

    // A rule's worth is told on the card where it was last switched, else on its first.
    void noteSwitch(const RuleName& rule, int line) { switchedOn_[&rule] = line; }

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
    PathRow makeRow(size_t marked) const;
    void addDiagnostics(PathRow& row) const;
    void addSwitches(const RuleName& rule);

    ReportPtr report_;
    std::vector<PathStep> marked_;  // its path with the shortfalls, for which it may have gained a first step
    const RuleLedger* ledger_ = nullptr;
    std::map<const RuleName*, int> switchedOn_;
    bool offersFixes_ = false;
    std::vector<PathVariant> variants_;
    std::string variant_;
    std::vector<PathRow> rows_;
};

}  // namespace warpglass::views
