#include "core/debug/repair.h"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/debug/usual_mistakes.h"
#include "core/support/parallel.h"
#include "core/support/source_edits.h"

namespace warpglass::debug {
namespace {

constexpr std::chrono::seconds patience{5};

bool is_repairable(const Diagnostic& found) {
    return found.severity == Severity::error &&
           (found.code == Code::race || found.code == Code::deadlock || found.code == Code::uninitialized ||
            found.code == Code::timeout);
}

class Repairer {
public:
    Repairer(const Report& report, const CompileOptions& compiled_with, const RunOptions& options)
        : report_(report),
          compiling_(compiled_with),
          wanted_(options.progress),
          running_{
              .on = Place::sim, .inputs = options.inputs, .seed = options.seed, .blocks = options.blocks} {
        compiling_.kernel = report.kernel;
        compiling_.arch = report.arch;
        compiling_.strict = compiling_.keep_passes = false;
        for (const Parameter& parameter : report.parameters) {
            if (parameter.source == ParameterSource::assumed) {
                compiling_.settings[parameter.name] = parameter.value;
            }
        }
        const auto deadline = std::chrono::steady_clock::now() + patience;
        compiling_.progress = running_.progress = {.cancelled = [this, deadline] {
            return std::chrono::steady_clock::now() > deadline || (wanted_.cancelled && wanted_.cancelled());
        }};
    }

    // The first that works, whichever thread finds it.
    const Remedy* find(const std::vector<Remedy>& guesses) const {
        std::vector<std::atomic<bool>> works(guesses.size());
        std::atomic<bool> is_found = false;
        try {
            in_parallel(guesses.size(), usable_cores(), [&](size_t index) {
                if (!is_found && runs_clean(guesses[index].fix)) {
                    works[index] = is_found = true;
                }
            });
        } catch (const Cancelled&) {
            wanted_.stop_if_cancelled();
        }
        const auto first =
            std::ranges::find_if(works, [](const std::atomic<bool>& one) { return one.load(); });
        return first == works.end() ? nullptr : &guesses[first - works.begin()];
    }

private:
    // Most guesses fail in the first block.
    bool runs_clean(const Fix& fix) const {
        const Report mended = compile(with_edits(report_.text, fix.edits), compiling_);
        if (!mended.ok()) {
            return false;
        }
        RunOptions first = running_;
        first.blocks = 1;
        const RunReport quick = run_kernel(mended, std::move(first));
        return quick.ok() && (quick.blocks_run == quick.blocks || run_kernel(mended, running_).ok());
    }

    const Report& report_;
    CompileOptions compiling_;
    Progress wanted_;
    RunOptions running_;
};

}  // namespace

void add_repair(std::vector<Diagnostic>& diagnostics, const Report& report,
                const CompileOptions& compiled_with, const RunOptions& options) {
    const auto fault = std::ranges::find_if(diagnostics, is_repairable);
    if (fault == diagnostics.end() || !fault->fixes.empty() || !report.program || report.foreign) {
        return;
    }
    if (options.progress.advanced) {
        options.progress.advanced(say("Looking for a fix"), 0);
    }
    const std::vector<Remedy> guesses = guess_mistakes(report, *fault);
    const Remedy* found = Repairer(report, compiled_with, options).find(guesses);
    if (found == nullptr) {
        return;
    }
    Diagnostic one = *fault;
    // The last part of a race's message is general advice.
    const bool ends_in_advice =
        one.code == Code::race && !one.message.arguments.empty() && one.message.id.ends_with(". {5}");
    if (ends_in_advice) {
        one.message.arguments.back() = found->cause;
    } else if (!found->cause.id.empty()) {
        one.message = say("{0} {1}", one.message, found->cause);
    }
    one.fixes = {found->fix};
    const auto follows = [](const Diagnostic& other) {
        return is_repairable(other) || other.code == Code::deadlock ||
               (other.severity == Severity::error && other.code == Code::mismatch);
    };
    for (const Diagnostic& other : diagnostics) {
        if (follows(other) && other.span.line != one.span.line &&
            std::ranges::none_of(one.related,
                                 [&](const Related& known) { return known.span.line == other.span.line; })) {
            one.related.push_back({other.span, other.message});
        }
    }
    const auto place = std::ranges::find_if(diagnostics, follows) - diagnostics.begin();
    std::erase_if(diagnostics, follows);
    diagnostics.insert(diagnostics.begin() + place, std::move(one));
}

}  // namespace warpglass::debug
