#include "core/run/run.h"

#include <algorithm>
#include <chrono>
#include <new>

#include "core/driver/embedded_c.h"
#include "core/driver/foreign.h"
#include "core/run/attempt.h"
#include "core/run/foreign_run.h"

namespace warpglass {
namespace {

// A solver or a recurrence is chaotic on random values of about 1, and contracts on smaller ones. Those can
// show that it is wrong, but say nothing of the usual ones.
std::optional<Message> try_smaller_inputs(const Report& report, const RunOptions& options,
                                          RunReport& result) {
    constexpr int shrinking = 32;
    RunOptions quiet = options;
    quiet.on = result.on;
    quiet.timed = false;
    quiet.first_result = nullptr;
    RunReport second{.why_not_gpu = result.why_not_gpu};
    Attempt(report, quiet, second).carry_out(1.0 / shrinking);
    if (second.judgement.verdict == Verdict::mismatch) {
        second.diagnostics.push_back({.severity = Severity::note,
                                      .code = Code::limit,
                                      .message = say("The seeded floats are {0} times smaller than usual, "
                                                     "since the usual ones could not be judged: {1}",
                                                     shrinking, result.judgement.reason)});
        result = std::move(second);
    } else if (second.judgement.verdict != Verdict::unjudged) {
        return say(
            "On floats {0} times smaller it matches. If yours are that small, give their range in a `# "
            "warpglass:` comment, or give your own.",
            shrinking);
    }
    return std::nullopt;
}

void run_and_judge(const Report& report, RunOptions options, RunReport& result) {
    const std::optional<RunOptions> seeded = options.inputs.empty() ? std::optional(options) : std::nullopt;
    const bool is_small = Attempt(report, std::move(options), result).carry_out(1);
    const auto is_unjudged = [&] {
        return result.ok() && result.judgement.verdict == Verdict::unjudged && result.on != Place::reference;
    };
    std::optional<Message> advice;
    if (is_unjudged() && seeded && is_small && !result.judgement.tensors.empty() && !has_embedded_c(report)) {
        advice = try_smaller_inputs(report, *seeded, result);
    }
    if (is_unjudged()) {
        const Message warning = say("The result is not judged. {0}", result.judgement.reason);
        result.diagnostics.push_back({Severity::warning, Code::partial,
                                      report.program.value().kernels.front().span,
                                      advice ? say("{0} {1}", warning, *advice) : warning});
    }
}

bool has_a_fault(const RunReport& result) {
    return std::ranges::any_of(result.diagnostics, [](const Diagnostic& found) {
        return found.severity == Severity::error && found.code != Code::mismatch &&
               found.code != Code::limit && found.code != Code::timeout;
    });
}

}  // namespace

bool RunReport::is_clean() const {
    const bool agrees = judgement.verdict == Verdict::exact || judgement.verdict == Verdict::within_tolerance;
    return agrees && !provisional && judgement.blocks_judged == blocks &&
           std::ranges::all_of(diagnostics,
                               [](const Diagnostic& found) { return found.severity == Severity::note; });
}

RunReport run_kernel(const Report& report, RunOptions options) {
    if (report.foreign && report.ok()) {
        return run_foreign(report.foreign->code->kernel, options).run;
    }
    const auto start = std::chrono::steady_clock::now();
    RunReport result{.on = options.on.value_or(Place::sim)};
    result.judgement.reason = say("The run did not finish.");
    try {
        if (!report.program || !report.plan) {
            refuse(Code::usage, {},
                   say("The kernel did not compile, so it cannot run. Fix its errors first."));
        }
        if (options.blocks && report.plan->has_own_grid && options.on != Place::gpu) {
            run_and_judge(with_source_grid(report), std::move(options), result);
            result.diagnostics.push_back(
                {.severity = Severity::note,
                 .code = Code::limit,
                 .message = say("To run only some of the source's blocks, the kernel was compiled without "
                                "`split-k` and `even-tiles`.")});
        } else {
            run_and_judge(report, options, result);
            if (report.plan->has_own_grid && result.on != Place::gpu && has_a_fault(result)) {
                // Told in the author's blocks, if it is the author's.
                RunReport again{.on = result.on};
                run_and_judge(with_source_grid(report), std::move(options), again);
                if (has_a_fault(again)) {
                    result = std::move(again);
                }
            }
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const UserError& error) {
        Diagnostic& found = result.diagnostics.emplace_back(error.diagnostic());
        if (found.code == Code::unsupported && found.span.line == 0 && has_embedded_c(report)) {
            found.span = report.program.value().foreign_sources.back().span;  // NVRTC rejected it
        }
    } catch (const std::bad_alloc&) {
        result.diagnostics.push_back(
            {.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    } catch (const std::exception& error) {
        result.diagnostics.push_back(
            {.code = Code::internal,
             .message =
                 say("The run failed through a fault of warpglass: {0}. Please report it with this file.",
                     error.what())});
    }
    if (result.tensors.empty()) {
        result.tensor_names.clear();
        result.judgement.tensors.clear();
    }
    result.wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

}  // namespace warpglass
