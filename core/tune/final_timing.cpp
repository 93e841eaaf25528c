#include "core/tune/final_timing.h"

#include <algorithm>

#include "core/run/plain_gemm.h"
#include "core/sim/reference/reference.h"
#include "core/support/parallel.h"

namespace warpglass::tune {
namespace {

constexpr size_t finalist_count = 6;
constexpr double seconds_for_each = 0.2;

// A gain below this is noise, and no reason to change the user's values.
constexpr double least_gain = 1.005;

void time_finalists(Search& search, WorkerLink& link, const std::vector<size_t>& finalists,
                    const std::vector<CompiledCandidate>& candidates) {
    std::vector<Job> jobs;
    std::map<uint64_t, std::vector<size_t>> by_problem;
    for (size_t index = 0; index < candidates.size(); ++index) {
        jobs.push_back(candidates[index].timed);
        by_problem[candidates[index].posed->name].push_back(index);
    }
    link.build(jobs);
    std::vector<CheckedRun> results(candidates.size());
    for (const auto& group : by_problem) {
        std::vector<const CompiledCandidate*> together;
        for (const size_t index : group.second) {
            together.push_back(&candidates[index]);
        }
        const double seconds = seconds_for_each * static_cast<double>(together.size());
        const std::vector<CheckedRun> examined =
            link.run(together, &CompiledCandidate::timed, seconds, search.checker);
        for (size_t place = 0; place < examined.size(); ++place) {
            results[group.second[place]] = examined[place];
        }
    }
    for (size_t index = 0; index < results.size(); ++index) {
        Candidate& candidate = search.tuning.candidates[finalists[index]];
        candidate.reason = results[index].finding.fault;
        candidate.standing = candidate.reason ? Standing::wrong : Standing::timed;
        candidate.final_seconds = candidate.reason ? 0 : results[index].seconds;
    }
}

void choose_winner(Tuning& tuning) {
    tuning.winner.reset();
    if (tuning.start && tuning.candidates[*tuning.start].standing != Standing::timed) {
        tuning.start.reset();
    }
    if (const std::vector<size_t> ranking = tuning.ranking(); !ranking.empty()) {
        tuning.winner = ranking[0];
    }
    if (tuning.start && tuning.speedup() < least_gain) {
        tuning.winner = tuning.start;
    }
}

void compare_with_library(Search& search, WorkerLink& link, const CompiledCandidate& winner) {
    Tuning& tuning = search.tuning;
    const Posed& posed = *winner.posed;
    tuning.flops = posed.reference.get()->flops();
    const std::optional<PlainGemm> gemm =
        find_plain_gemm(posed.program, posed.problem.bound.tensor_shapes, tuning.flops);
    if (gemm) {
        tuning.flops = flops_of(*gemm);
    }
    if (gemm && gemm->same_result && !link.machine().cublas.missing) {
        const GpuTiming timing = link.time_beside_library(winner, *gemm);
        tuning.baseline = timing.baseline;
        tuning.baseline_seconds = timing.baseline_seconds;
        tuning.baseline_ratio = timing.baseline_seconds / timing.seconds;
    }
}

}  // namespace

void run_final_timing(Search& search) {
    Tuning& tuning = search.tuning;
    std::vector<size_t> finalists = tuning.ranking();
    finalists.resize(std::min(finalists.size(), finalist_count));
    if (tuning.start && std::ranges::find(finalists, *tuning.start) == finalists.end()) {
        finalists.push_back(*tuning.start);
    }
    std::vector<CompiledCandidate> candidates(finalists.size());
    in_parallel(finalists.size(), usable_cores(), [&](size_t index) {
        candidates[index] = search.compile_at(tuning.candidates[finalists[index]].point);
    });

    for (size_t worker = 0; worker < search.links.size() && !tuning.final_worker; ++worker) {
        if (tuning.workers[worker].lost) {
            continue;
        }
        try {
            time_finalists(search, *search.links[worker], finalists, candidates);
            tuning.final_worker = worker;
            choose_winner(tuning);
            if (const auto place = std::ranges::find(finalists, tuning.winner); place != finalists.end()) {
                compare_with_library(search, *search.links[worker],
                                     *(candidates.begin() + (place - finalists.begin())));
            }
        } catch (const LinkLost& loss) {
            search.options.progress.stop_if_cancelled();
            tuning.workers[worker].lost = loss.why;
        } catch (const UserError& error) {
            tuning.diagnostics.push_back({Severity::warning, error.diagnostic().code, error.diagnostic().span,
                                          say("The final timing failed. {0}", error.diagnostic().message)});
        }
    }
}

}  // namespace warpglass::tune
