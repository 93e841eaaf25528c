#include "views/path/path_model.h"

#include <algorithm>
#include <utility>

#include "core/driver/caveats.h"
#include "core/estimate/path_marks.h"
#include "views/path/tiling_diagram.h"
#include "views/session/text.h"

namespace warpglass::views {
namespace {

bool covers(const Span& span, int line) {
    return line >= span.line && line <= std::max(span.line, span.end_line);
}

PathNote::Kind kindOf(Severity severity) {
    if (severity == Severity::error) {
        return PathNote::Error;
    }
    return severity == Severity::warning ? PathNote::Warning : PathNote::Note;
}

int firstWarpOf(const Report& report, const std::string& fragment) {
    for (const Placement& placement : report.placements) {
        if (placement.registers && placement.buffer->name == fragment) {
            return placement.registers->first_thread / warp_size;
        }
    }
    return 0;
}

PathRow headingOf(const PathStep& step) {
    return {{}, step.span, "T." + toText(step.operation), toText(step.operands).replace("->", "→")};
}

}  // namespace

bool hasRefusedGemm(const Report& report) {
    return std::any_of(report.path.begin(), report.path.end(),
                       [](const PathStep& step) { return step.tiling && step.tiling->left_over_k > 0; });
}

void PathModel::setReport(ReportPtr report, bool offersFixes, const estimate::Estimate* found) {
    beginResetModel();
    report_ = std::move(report);
    offersFixes_ = offersFixes;
    marked_ = report_ ? report_->path : std::vector<PathStep>();
    if (found != nullptr && report_ && report_->program && !report_->program->kernels.empty()) {
        mark_path(marked_, report_->program->kernels.front().span, *found);
    }
    rebuild();
    endResetModel();
}

void PathModel::setVariant(const std::string& name) {
    if (name != variant_) {
        beginResetModel();
        variant_ = name;
        rebuild();
        endResetModel();
    }
}

void PathModel::rebuild() {
    rows_.clear();
    variants_.clear();
    if (!report_) {
        return;
    }
    const auto isListed = [&](const std::string& name) {
        return std::any_of(variants_.begin(), variants_.end(),
                           [&](const auto& known) { return known.name == name; });
    };
    for (const PathStep& step : report_->path) {
        if (!step.variant.empty() && !isListed(step.variant)) {
            variants_.push_back({step.variant, step.guard});
        }
    }
    if (!variants_.empty() && !isListed(variant_)) {
        variant_ = variants_.front().name;
    }
    for (size_t step = 0; step < marked_.size(); ++step) {
        const std::string& variant = marked_[step].variant;
        if (variant.empty() || variant == variant_) {
            rows_.push_back(makeRow(step));
        }
    }
    // The path is in the order of execution, which the compiler and macros change.
    std::ranges::stable_sort(rows_, {}, [](const PathRow& row) { return row.span.line; });
    for (size_t rule = 0; ledger_ != nullptr && rule < rule_names.size(); ++rule) {
        addSwitches(rule_names.at(rule));
    }
}

// A rule that is off stays on the cards that it would shape. Where such a card has gone with the rule, an
// empty one stands in.
void PathModel::addSwitches(const RuleName& rule) {
    const bool isOn = ledger_->isOn(rule);
    const std::vector<PathStep> places = ledger_->stepsOf(rule);
    const int switched = switchedOn_.contains(&rule) ? switchedOn_.at(&rule) : 0;
    const bool hasPlace =
        std::ranges::any_of(places, [&](const PathStep& place) { return place.span.line == switched; });
    QString worth = ledger_->worthOf(rule);
    bool isShown = false;
    const auto add = [&](PathRow& row) {
        if (row.switches.empty() || row.switches.back().rule != &rule) {
            row.switches.push_back(
                {&rule, isOn, !hasPlace || row.span.line == switched ? std::exchange(worth, {}) : QString()});
        }
        isShown = true;
    };
    for (const PathStep& place : places) {
        if (!place.variant.empty() && !variants_.empty() && place.variant != variant_) {
            continue;
        }
        const PathRow wanted = headingOf(place);
        auto found = std::find_if(rows_.begin(), rows_.end(), [&](const PathRow& row) {
            return row.span == wanted.span && row.operation == wanted.operation;
        });
        if (found == rows_.end() && !isOn) {
            found = rows_.insert(
                std::find_if(rows_.begin(), rows_.end(),
                             [&](const PathRow& row) { return row.span.line > wanted.span.line; }),
                wanted);
        }
        if (found != rows_.end()) {
            add(*found);
        }
    }
    if (!isOn && !isShown && !rows_.empty()) {
        const auto kernel = std::ranges::find(rows_, QString("T.Kernel"), &PathRow::operation);
        add(kernel != rows_.end() ? *kernel
                                  : *rows_.insert(rows_.begin(), headingOf({.operation = "Kernel"})));
    }
}

PathRow PathModel::makeRow(size_t marked) const {
    const PathStep& source = marked_[marked];
    PathRow row = headingOf(source);
    if (report_->foreign) {
        row.operation = toText(source.operation);
    }
    if (const size_t gained = marked_.size() - report_->path.size(); marked >= gained) {
        row.step = marked - gained;
    }
    for (const std::string& opcode : source.instructions) {
        row.notes.push_back(
            {estimate::is_at_its_best(source) ? PathNote::Chosen : PathNote::Improvable, toText(opcode)});
    }
    if (const auto caveat = hardware_caveat(source)) {
        row.notes.push_back({PathNote::Untested, toText(*caveat)});
    }
    for (const PassedOver& better : source.passed_over) {
        // Instructions that fail for one reason share it.
        if (&better != &source.passed_over.front() && row.notes.back().text == toText(better.reason)) {
            row.notes.pop_back();
        }
        row.notes.push_back({PathNote::PassedOver, toText(better.instruction)});
        row.notes.push_back({PathNote::Reason, toText(better.reason)});
    }
    row.tiling = source.tiling ? &*source.tiling : nullptr;
    row.firstWarp = source.tiling ? firstWarpOf(*report_, source.tiling->c) : 0;
    row.tilingPosition = row.notes.size();
    addDiagnostics(row);
    for (const Message& shortfall : source.shortfalls) {
        row.notes.push_back({PathNote::Note, toText(shortfall)});
    }
    QStringList details;
    for (const Message& detail : source.details) {
        const QString text = toText(detail);
        if (std::none_of(row.notes.begin(), row.notes.end(),
                         [&](const PathNote& note) { return note.text.contains(text); })) {
            details += text;
        }
    }
    if (!details.isEmpty()) {
        row.notes.push_back({PathNote::Detail, details.join(' ')});
    }
    return row;
}

void PathModel::addDiagnostics(PathRow& row) const {
    for (const Diagnostic& diagnostic : report_->diagnostics) {
        // A note of a slow path repeats the reasons above it, and adds only its fixes.
        const bool isRepeat = diagnostic.code == Code::slow_path && diagnostic.severity == Severity::note &&
                              diagnostic.fixes.empty() && row.step &&
                              !report_->path[*row.step].passed_over.empty();
        // The step of the kernel as a whole may span the others.
        const bool isOwn = row.operation == "T.Kernel" ? diagnostic.span.line == row.span.line
                                                       : covers(row.span, diagnostic.span.line);
        if (isRepeat || !isOwn) {
            continue;
        }
        row.notes.push_back({kindOf(diagnostic.severity), toText(diagnostic.message)});
        for (size_t fix = 0; offersFixes_ && fix < diagnostic.fixes.size(); ++fix) {
            row.notes.push_back(
                {PathNote::FixOffer, toText(diagnostic.fixes[fix].title), &diagnostic.fixes[fix]});
        }
    }
}

QModelIndex PathModel::indexOfStep(size_t step) const {
    const auto found =
        std::find_if(rows_.begin(), rows_.end(), [&](const PathRow& row) { return row.step == step; });
    return index(static_cast<int>(found - rows_.begin()));
}

QModelIndex PathModel::indexOfLine(int line) const {
    auto found =
        std::find_if(rows_.begin(), rows_.end(), [&](const PathRow& row) { return row.span.line == line; });
    if (found == rows_.end()) {
        found = std::find_if(rows_.begin(), rows_.end(),
                             [&](const PathRow& row) { return covers(row.span, line); });
    }
    return index(static_cast<int>(found - rows_.begin()));
}

int PathModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant PathModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleTextRole)) {
        return {};
    }
    const PathRow& shown = row(index.row());
    QStringList lines = {
        tr("Line %1: %2 %3").arg(QString::number(shown.span.line), shown.operation, shown.operands)};
    if (role == Qt::DisplayRole) {
        return lines.front();
    }
    for (const PathNote& note : shown.notes) {
        lines += note.kind == PathNote::PassedOver ? tr("Passed over: %1").arg(note.text) : note.text;
    }
    if (shown.tiling != nullptr) {
        lines += TilingDiagram(*shown.tiling).equations();
    }
    for (const PathSwitch& each : shown.switches) {
        lines += (each.isOn ? tr("Rule %1: on. %2") : tr("Rule %1: off. %2"))
                     .arg(toText(each.rule->name), each.worth)
                     .trimmed();
    }
    return lines.join('\n');
}

}  // namespace warpglass::views
