#include "core/tune/tuning.h"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "core/device/launcher.h"
#include "core/device/stopwatch.h"
#include "core/support/parallel.h"
#include "core/tune/final_timing.h"
#include "core/tune/prediction.h"

namespace warpglass::tune {
namespace {

// In the order of Standing.
constexpr std::array<std::string_view, 5> standing_names{"timed", "pruned", "failed", "wrong", "estimated"};

void announce(const Search& search, const Message& activity, double fraction) {
    const TuneOptions& options = search.options;
    options.progress.stop_if_cancelled();
    if (options.changed) {
        options.changed(search.tuning);
    }
    if (options.progress.advanced) {
        options.progress.advanced(activity, fraction);
    }
}

bool has_workers(const Tuning& tuning) {
    return std::ranges::any_of(tuning.workers, [](const WorkerState& worker) { return !worker.lost; });
}

// The first GPU gives the target. One that cannot run it is left out.
void connect(Search& search) {
    Tuning& tuning = search.tuning;
    const TuneOptions& options = search.options;
    for (const auto& launcher :
         options.launchers.empty() ? decltype(options.launchers)(1) : options.launchers) {
        tuning.workers.push_back({launcher});
        search.links.push_back(std::make_unique<WorkerLink>(launcher, options.progress));
    }
    in_parallel(tuning.workers.size(), static_cast<int>(tuning.workers.size()),
                [&](size_t worker) { tuning.workers[worker].lost = search.links[worker]->connect(); });
    bool arch_is_open = options.arch_from_gpu;
    for (size_t index = 0; index < tuning.workers.size(); ++index) {
        WorkerState& worker = tuning.workers[index];
        const Machine& machine = search.links[index]->machine();
        if (machine.gpu && !worker.lost) {
            worker.device = machine.gpu->name;
            tuning.arch = std::exchange(arch_is_open, false) ? best_arch(*machine.gpu).value_or(tuning.arch)
                                                             : tuning.arch;
        }
        worker.lost = worker.lost ? worker.lost : why_cannot_run(machine, tuning.arch);
    }
}

// Returns what is expected of those that may be timed. Where none will be, they stay among the candidates.
std::map<Point, double> rank(Search& search) {
    Tuning& tuning = search.tuning;
    const auto working =
        std::ranges::find_if(tuning.workers, [](const WorkerState& worker) { return !worker.lost; });
    const estimate::Gpu& gpu =
        estimate::nearest_gpu(working != tuning.workers.end() ? working->device : "", tuning.arch);
    tuning.estimated_gpu = gpu.name;
    tuning.candidates = predict_candidates(search.source, search.options, tuning.space, tuning.arch, gpu);
    std::map<Point, double> expected;
    for (const Candidate& candidate : tuning.candidates) {
        if (!candidate.reason) {
            expected[candidate.point] = candidate.estimated_seconds;
        }
    }
    const size_t share = (expected.size() + usual_share - 1) / usual_share;
    tuning.budget = std::min(search.options.budget.value_or(std::clamp(share, fewest_timed, default_budget)),
                             expected.size());
    std::erase_if(tuning.candidates,
                  [&](const Candidate& candidate) { return has_workers(tuning) && !candidate.reason; });
    return expected;
}

void run_search(Search& search) {
    Tuning& tuning = search.tuning;
    if (!search.options.only_ranks) {
        announce(search, say("Looking for the GPU"), 0);
        connect(search);
    }
    announce(search, say("Finding what can be tuned"), 0);
    CompileOptions compile = search.options.compile;
    compile.arch = tuning.arch;
    compile.progress.cancelled = search.options.progress.cancelled;
    tuning.space = plan_space(search.source, compile, search.options.space);
    if (tuning.space.size() < 2) {
        refuse(Code::usage, {}, why_nothing_to_tune(tuning.space));
    }
    announce(search, say("Estimating the candidates"), 0);
    std::map<Point, double> expected = rank(search);
    if (!has_workers(tuning)) {
        return;
    }
    announce(search, say("Compiling the first candidates"), 0);
    screen_candidates(search, std::move(expected));
    if (tuning.winner) {
        announce(search, say("Final timing of the fastest candidates"), 1);
        run_final_timing(search);
    }
}

void report_workers(Tuning& tuning) {
    const Severity severity =
        has_workers(tuning) || tuning.final_worker ? Severity::warning : Severity::error;
    for (const WorkerState& worker : tuning.workers) {
        if (!worker.lost) {
            continue;
        }
        const bool never_worked =
            worker.device.empty() ||
            tuning.candidates.size() == tuning.count(Standing::pruned) + tuning.count(Standing::estimated);
        tuning.diagnostics.push_back(
            {severity,
             Code::missing_tool,
             {},
             tuning.workers.size() == 1 && never_worked ? say("Tuning runs on a GPU. {0}", *worker.lost)
             : never_worked ? say("The worker on {0} took no part. {1}", name_of(worker), *worker.lost)
                            : say("The worker on {0} was lost. {1}", name_of(worker), *worker.lost)});
    }
}

// Values that change the result are just no candidates. A fault that a reference or the GPU found is news.
void report_candidates(Tuning& tuning) {
    const auto first = [&](const auto& test) { return std::ranges::find_if(tuning.candidates, test); };
    const auto is_start = [&](const Candidate& candidate) { return candidate.point == tuning.space.start(); };
    const auto is_news = [&](const Candidate& candidate) {
        return candidate.reason && candidate.standing != Standing::pruned &&
               candidate.reason->code != Code::evaluation && candidate.reason->code != Code::resources &&
               !is_start(candidate);
    };
    const bool fruitless = !tuning.winner && !tuning.stopped && has_workers(tuning);
    for (const auto& found : {first(is_start), first(is_news)}) {
        if (found != tuning.candidates.end() && found->reason) {
            const Diagnostic& reason = *found->reason;
            tuning.diagnostics.push_back(
                {fruitless ? Severity::error : Severity::warning, reason.code, reason.span,
                 say("With {0}: {1}", settings_text(tuning.space, found->values), reason.message)});
        }
    }
    if (tuning.winner && tuning.candidates[*tuning.winner].verdict == Verdict::unjudged) {
        tuning.diagnostics.push_back({Severity::warning,
                                      Code::limit,
                                      {},
                                      say("The reference could not judge this problem, so the candidates "
                                          "were only compared with each other. "
                                          "Run the winner on a smaller one.")});
    }
}

}  // namespace

std::string_view name_of(Standing standing) {
    return standing_names.at(static_cast<size_t>(standing));
}

Message name_of(const WorkerState& worker) {
    return worker.launcher.empty() ? say("this machine")
                                   : verbatim("`" + launcher_text(worker.launcher) + "`");
}

size_t Tuning::count(Standing standing) const {
    return static_cast<size_t>(std::ranges::count(candidates, standing, &Candidate::standing));
}

std::vector<size_t> Tuning::ranking() const {
    std::vector<size_t> timed;
    for (size_t index = 0; index < candidates.size(); ++index) {
        if (candidates[index].standing == Standing::timed ||
            candidates[index].standing == Standing::estimated) {
            timed.push_back(index);
        }
    }
    std::ranges::sort(timed, {}, [&](size_t index) {
        return std::tuple(index != winner, candidates[index].final_seconds == 0, candidates[index].seconds(),
                          index);
    });
    return timed;
}

double Tuning::speedup() const {
    return start && winner ? candidates[*start].seconds() / candidates[*winner].seconds() : 0;
}

Tuning tune_kernel(const std::string& source, const TuneOptions& options) {
    const Stopwatch stopwatch;
    Tuning tuning{.arch = options.compile.arch};
    try {
        Search search{
            source, options, tuning,
            ResultChecker({.inputs = options.inputs, .seed = options.seed, .progress = options.progress})};
        run_search(search);
    } catch (const Cancelled&) {
        tuning.stopped = true;
    } catch (const UserError& error) {
        tuning.diagnostics.push_back(error.diagnostic());
    } catch (const std::bad_alloc&) {
        tuning.diagnostics.push_back(
            {.code = Code::limit, .message = say("The search is out of memory. Use smaller sizes.")});
    } catch (const std::exception& error) {
        tuning.diagnostics.push_back(
            {.message =
                 say("The search failed through a fault of warpglass: {0}. Please report it with this file.",
                     error.what())});
    }
    if (!tuning.stopped) {
        report_workers(tuning);
    }
    report_candidates(tuning);
    tuning.wall_seconds = stopwatch.seconds();
    return tuning;
}

}  // namespace warpglass::tune
