#include "core/tune/screening.h"

#include <algorithm>

#include "core/driver/listing.h"
#include "core/support/parallel.h"
#include "core/tune/ledger.h"

namespace warpglass::tune {
namespace {

constexpr double quick_timing_seconds = 0.015;
constexpr int smallest_batch = 4;
constexpr size_t fewest_batches = 4;  // so that the first timings can correct the order
constexpr int most_drops_in_a_row = 3;

// Each result that is being examined takes a few times its size in memory.
constexpr int64_t checked_bytes = int64_t{1} << 30;

int checkers_for(const Posed& posed) {
    int64_t bytes = 1;
    for (const size_t index : posed.written) {
        bytes += std::ssize(posed.problem.tensors[index].bytes);
    }
    return static_cast<int>(std::clamp<int64_t>(checked_bytes / bytes, 1, usable_cores()));
}

void note_resources(Candidate& candidate, const Report& report, const std::string& log) {
    for (const Launch& launch : report.plan.value().launches) {
        for (const Variant& variant : launch.variants) {
            const KernelResources used = resources_of(variant.kernel, target_of(report.arch), log);
            candidate.shared_bytes = std::max(candidate.shared_bytes, used.shared_bytes);
            candidate.registers = std::max(candidate.registers, used.registers);
            candidate.spill_bytes = std::max(candidate.spill_bytes, used.spill_bytes);
        }
    }
}

class Screening {
public:
    Screening(Search& search, Ledger& ledger, size_t worker)
        : search_(search), ledger_(ledger), worker_(worker), link_(*search.links.at(worker)) {}

    // False if it ends because its worker is lost.
    bool run() {
        while (const size_t places = ledger_.open_batch(
                   static_cast<size_t>(std::clamp(static_cast<int>(search_.tuning.budget / fewest_batches), 1,
                                                  std::max(link_.cores(), smallest_batch))))) {
            decided_ = 0;
            dropped_ = false;
            run_batch(admit(places));
            ledger_.close_batch(places - decided_);
            if (dropped_ && !reconnect()) {
                return false;
            }
        }
        return true;
    }

private:
    struct Pending {
        CompiledCandidate compiled;
        Candidate candidate;
    };

    std::vector<Pending> admit(size_t places) {
        std::vector<Pending> batch;
        for (std::vector<Point> points; !(points = ledger_.take(places - batch.size())).empty();) {
            std::vector<CompiledCandidate> candidates(points.size());
            in_parallel(points.size(), usable_cores(),
                        [&](size_t index) { candidates[index] = search_.compile_at(points[index]); });
            for (CompiledCandidate& compiled : candidates) {
                Candidate candidate{.point = compiled.point, .reason = compiled.pruned, .worker = worker_};
                if (compiled.pruned) {
                    ledger_.record(std::move(candidate));
                } else {
                    batch.push_back({std::move(compiled), std::move(candidate)});
                }
            }
        }
        return batch;
    }

    void run_batch(std::vector<Pending> batch) {
        if (batch.empty()) {
            return;
        }
        try {
            build(batch);
            calibrate();
        } catch (const LinkLost& loss) {
            note_drop(loss);
        }
        // The first right result is the standard for all the others.
        size_t first = 0;
        for (; first < batch.size() && !ledger_.standard(); ++first) {
            decide(batch[first]);
        }
        in_parallel(batch.size() - first, checkers_for(*batch[0].compiled.posed),
                    [&](size_t index) { decide(batch[first + index]); });
    }

    void build(std::vector<Pending>& batch) {
        std::vector<Job> jobs;
        std::vector<Pending*> owners;
        for (Pending& pending : batch) {
            const CompiledCandidate& compiled = pending.compiled;
            if (compiled.checked.cuda != compiled.timed.cuda) {
                jobs.push_back(compiled.checked);
            }
            jobs.push_back(compiled.timed);
            owners.resize(jobs.size(), &pending);
        }
        const std::vector<JobBuild> builds = link_.build(jobs);
        for (size_t index = 0; index < jobs.size(); ++index) {
            Pending& pending = *owners[index];
            const JobBuild& build = builds.at(index);
            if (build.failure) {
                pending.candidate.reason = build.failure;
            } else if (jobs[index].cuda == pending.compiled.timed.cuda) {
                note_resources(pending.candidate, pending.compiled.report, build.log);
            }
        }
    }

    // Times from a GPU of another kind are scaled by what it takes for the standard.
    void calibrate() {
        const std::optional<Candidate> standard = ledger_.standard();
        const std::vector<WorkerState>& workers = search_.tuning.workers;
        if (!scale_ && standard && workers[standard->worker].device != workers[worker_].device) {
            const CompiledCandidate compiled = search_.compile_at(standard->point);
            try {
                scale_ = standard->quick_seconds / link_
                                                       .run({&compiled}, &CompiledCandidate::timed,
                                                            quick_timing_seconds, search_.checker)[0]
                                                       .seconds;
            } catch (const UserError&) {
                scale_ = 1;  // it cannot run that one
            }
        }
    }

    void check_and_time(const CompiledCandidate& compiled, Candidate& candidate) {
        CheckedRun result = link_.run({&compiled}, &CompiledCandidate::checked, 0, search_.checker)[0];
        if (!result.finding.fault) {
            result =
                link_.run({&compiled}, &CompiledCandidate::timed, quick_timing_seconds, search_.checker)[0];
        }
        candidate.verdict = result.finding.verdict;
        candidate.reason = result.finding.fault;
        candidate.standing = candidate.reason ? Standing::wrong : Standing::timed;
        candidate.quick_seconds = candidate.reason ? 0 : result.seconds * scale_.value_or(1);
        drops_ = 0;
    }

    void decide(Pending& pending) {
        Candidate& candidate = pending.candidate;
        candidate.standing = Standing::failed;
        try {
            if (!candidate.reason) {
                check_and_time(pending.compiled, candidate);
            }
        } catch (const UserError& error) {
            candidate.reason = error.diagnostic();
        } catch (const LinkLost& loss) {
            search_.options.progress.stop_if_cancelled();
            note_drop(loss);
            if (ledger_.give_back(candidate.point, loss.was_running)) {
                return;
            }
            candidate.reason = {.code = Code::device_fault,
                                .message = say("The worker was lost twice on it. {0}", loss.why)};
        }
        ++decided_;
        ledger_.record(std::move(candidate));
    }

    // Only one request can be running, so only one thread gets here.
    void note_drop(const LinkLost& loss) {
        if (loss.was_running) {
            last_drop_ = loss.why;
            dropped_ = true;
        }
    }

    bool reconnect() {
        search_.options.progress.stop_if_cancelled();
        if (++drops_ < most_drops_in_a_row && !link_.connect()) {
            return true;
        }
        ledger_.lose(worker_, last_drop_);
        return false;
    }

    Search& search_;
    Ledger& ledger_;
    size_t worker_;
    WorkerLink& link_;
    std::optional<double> scale_;
    std::atomic<size_t> decided_ = 0;  // of this batch
    std::atomic<int> drops_ = 0;
    bool dropped_ = false;
    Message last_drop_;
};

}  // namespace

CompiledCandidate Search::compile_at(const Point& point) {
    CompileOptions compile = options.compile;
    compile.arch = tuning.arch;
    compile.progress = options.progress;
    return compile_candidate(source, compile, tuning.space, point, checker);
}

void screen_candidates(Search& search, std::map<Point, double> expected_seconds) {
    Ledger ledger(search.tuning, search.options, std::move(expected_seconds));
    std::vector<size_t> working;
    for (size_t worker = 0; worker < search.links.size(); ++worker) {
        if (!search.tuning.workers[worker].lost) {
            working.push_back(worker);
        }
    }
    const auto end = [&] {
        ledger.end();
        std::ranges::for_each(search.links, &WorkerLink::abandon_if_connecting);
    };
    in_parallel(working.size(), static_cast<int>(working.size()), [&](size_t index) {
        try {
            if (Screening(search, ledger, working[index]).run()) {
                end();
            }
        } catch (...) {
            end();
            throw;
        }
    });
}

}  // namespace warpglass::tune
