#include "core/tune/cures.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/estimate/path_marks.h"
#include "core/support/parallel.h"
#include "core/support/source_edits.h"
#include "core/syntax/source.h"
#include "core/tune/changes.h"

namespace warpglass::tune {
namespace {

using estimate::Estimate;

constexpr double least_cure_gain = 1.05;
constexpr size_t most_cures = 2;
constexpr size_t most_trials = 8;  // for one finding

// Bounds the time of the trials by the size of the kernel, in bytes of CUDA.
constexpr size_t most_compiled_bytes = 320'000;

int64_t complaints_of(const Report& report) {
    return std::ranges::count_if(report.diagnostics,
                                 [](const Diagnostic& each) { return each.severity != Severity::note; });
}

// A tile that no longer divides its tensor may leave a part of it out, which shows in the bytes.
std::optional<double> seconds_after(const Fix& fix, const Estimate& before, const Report& report,
                                    CompileOptions options, const RunOptions& run) {
    constexpr double least_bytes = 0.999;
    options.kernel = report.kernel;
    options.arch = report.arch;
    options.keep_passes = false;
    options.progress.advanced = nullptr;
    for (const auto& [name, value] : fix.set) {
        options.settings[name] = value;
    }
    const Report changed = compile(encode_source(with_edits(report.text, fix.edits), {}), options);
    if (!changed.ok() || complaints_of(changed) > complaints_of(report) ||
        !keeps_the_meaning(report.program.value(), changed.program.value())) {
        return std::nullopt;
    }
    const std::optional<Estimate> after = try_estimate(changed, *before.gpu, estimate::Detail::time, run);
    return after && after->bytes >= least_bytes * before.bytes ? std::optional(after->seconds) : std::nullopt;
}

}  // namespace

void add_cures(Estimate& found, const Report& report, const CompileOptions& options, const RunOptions& run,
               size_t findings) {
    if (report.foreign) {
        return;
    }
    size_t trials_left = most_compiled_bytes / std::max<size_t>(report.cuda.text.size(), 1);
    std::map<std::string, std::optional<double>> tried;  // by title
    for (estimate::Finding& finding :
         std::span(found.findings).first(std::min(findings, found.findings.size()))) {
        std::vector<Fix> changes = changes_for(finding, report);
        changes.resize(std::min(changes.size(), most_trials));
        std::vector<std::pair<const Fix*, std::optional<double>*>> trials;
        for (const Fix& fix : changes) {
            if (const auto [place, is_new] = tried.try_emplace(render(fix.title));
                is_new && trials_left > 0) {
                trials.emplace_back(&fix, &place->second);
                --trials_left;
            }
        }
        in_parallel(trials.size(), usable_cores(), [&](size_t at) {
            *trials[at].second = seconds_after(*trials[at].first, found, report, options, run);
        });
        for (Fix& fix : changes) {
            if (const double after = tried.at(render(fix.title)).value_or(found.seconds);
                found.seconds >= least_cure_gain * after) {
                fix.title =
                    say("{0}: about {1} times as fast", fix.title,
                        fmt::format("{:.{}f}", found.seconds / after, found.seconds < 1.5 * after ? 2 : 1));
                finding.cures.push_back({std::move(fix), after});
            }
        }
        std::ranges::stable_sort(finding.cures, {}, &estimate::Cure::seconds);
        finding.cures.resize(std::min(finding.cures.size(), most_cures));
    }
}

std::optional<Estimate> add_advice(Report& report, const CompileOptions& options, estimate::Detail detail) {
    std::optional<Estimate> found = try_estimate(report, estimate::usual_gpu(report.arch), detail);
    if (found && !found->lines.empty()) {
        add_cures(*found, report, options, {}, bottleneck_of(*found) ? 1 : 0);
        mark_path(report.path, report.program.value().kernels.front().span, *found);
        if (const std::optional<Diagnostic> note = bottleneck_of(*found)) {
            report.diagnostics.push_back(*note);
        }
    }
    return found;
}

}  // namespace warpglass::tune
