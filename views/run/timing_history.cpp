#include "views/run/timing_history.h"

#include <algorithm>

#include "views/session/text.h"

namespace warpglass::views {

void TimingHistory::record(const QString& path, const Outcome& outcome) {
    constexpr size_t mostKept = 200;
    if (path != path_ || (outcome.report && report_ && outcome.report->kernel != report_->kernel)) {
        *this = {};
        path_ = path;
    }
    whyNoGpu_ =
        outcome.run && outcome.run->why_not_gpu ? toText(*outcome.run->why_not_gpu).remove('`') : QString();
    if (!outcome.report || !outcome.run || !outcome.run->timing || outcome.run == run_.lock()) {
        return;
    }
    if (entries_.size() == mostKept) {
        entries_.erase(entries_.begin());
    }
    entries_.push_back({*outcome.run->timing, changeTo(*outcome.report)});
    report_ = outcome.report;
    run_ = outcome.run;
}

QString TimingHistory::changeTo(const Report& report) const {
    if (!report_) {
        return tr("first run");
    }
    QStringList changes;
    if (report.arch != report_->arch) {
        changes << toText(name_of(report.arch));
    }
    for (const Parameter& parameter : report.parameters) {
        const auto before = std::ranges::find(report_->parameters, parameter.name, &Parameter::name);
        if (before == report_->parameters.end() || before->value != parameter.value) {
            changes << toText(parameter.name + "=" + parameter.value);
        }
    }
    if (report.rules != report_->rules) {
        changes << tr("other rules");
    }
    if (!report.has_same_source(*report_)) {
        changes << tr("edited");
    }
    return changes.isEmpty() ? tr("no change") : changes.join(", ");
}

}  // namespace warpglass::views
