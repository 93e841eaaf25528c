#include "core/sim/simulator.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>

#include "core/sim/flat/simulation.h"
#include "core/sim/machine/interpreter.h"
#include "core/support/parallel.h"

namespace warpglass {
namespace {

using machine::Program;

// Ends a block whose result no longer matters.
class Abandoned : public std::exception {};

// Why a run of a launch must be undone.
enum class Setback : uint8_t {
    none,
    blocks_raced,  // on different host threads, so the result depends on the host's timing
    needs_values,  // or the history of a tensor
};

// Distributes the resident blocks of one launch over host threads, and keeps what one thread running them in
// order would find.
class LaunchRun {
public:
    LaunchRun(machine::LaunchState& state, std::function<void(int64_t)> blocks_done)
        : state_(state), blocks_done_(std::move(blocks_done)), end_(state.assignment.residents()) {}

    Setback run(int workers) {
        gives_up_on_races_ = workers > 1;
        in_parallel(workers, workers, [this](size_t /*worker*/) { work(); });
        return setback_;
    }

    bool found_races() const { return !races_.empty(); }

    void report(Simulation& simulation) {
        std::erase_if(races_, [&](const auto& entry) { return entry.second.resident > end_; });
        std::vector<const Found*> ordered;
        for (const auto& [lines, found] : races_) {
            ordered.push_back(&found);
        }
        std::sort(ordered.begin(), ordered.end(), [](const Found* left, const Found* right) {
            return std::pair(left->resident, left->order) < std::pair(right->resident, right->order);
        });
        for (const Found* found : ordered) {
            simulation.diagnostics.push_back(describe(found->race, state_.program, state_.blocks));
        }
        simulation.diagnostics.insert(simulation.diagnostics.end(), stop_.begin(), stop_.end());
        simulation.finished = stop_.empty();
        simulation.blocks_run += state_.assignment.chosen_before(end_);
        printed_.erase(printed_.upper_bound(end_), printed_.end());
        for (const auto& [resident, lines] : printed_) {
            simulation.printed.insert(simulation.printed.end(), lines.begin(), lines.end());
        }
    }

private:
    struct Found {
        int64_t resident = 0;
        int order = 0;  // within its block
        machine::Race race;
    };

    void work() {
        try {
            machine::Block block(state_);
            for (int64_t resident = next_++; resident < end_; resident = next_++) {
                block.reset(resident);
                try {
                    collect(block, run_block(block, [&] {
                                state_.options.progress.stop_if_cancelled();
                                if (resident >= end_) {
                                    throw Abandoned();
                                }
                            }));
                } catch (const Abandoned&) {
                    // What it has touched still counts: an earlier block may have seen it.
                    block.tensor_history.end_block();
                    return;
                }
                block.tensor_history.end_block();
            }
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            end_ = 0;
            throw;
        }
    }

    void collect(const machine::Block& block, std::vector<Diagnostic> stop) {
        const std::scoped_lock lock(mutex_);
        const bool lacks = block.needs_values || block.needs_history;
        if (lacks || (block.raced_with_another && gives_up_on_races_)) {
            setback_ = std::max(setback_, lacks ? Setback::needs_values : Setback::blocks_raced);
            end_ = 0;
        }
        int order = 0;
        for (const machine::Race& race : block.races.races()) {
            const Found found{.resident = block.resident, .order = order++, .race = race};
            Found& kept =
                races_.try_emplace(std::minmax(race.span.line, race.other_line), found).first->second;
            if (found.resident < kept.resident) {
                kept = found;
            }
        }
        if (!stop.empty() && block.resident < end_) {
            end_ = block.resident;
            stop_ = std::move(stop);
        }
        keep_printed(block);
        blocks_done_(state_.assignment.chosen_before(block.resident + 1) -
                     state_.assignment.chosen_before(block.resident));
    }

    // Later blocks' lines go once the earlier ones have printed more than is kept.
    void keep_printed(const machine::Block& block) {
        if (block.printed.empty()) {
            return;
        }
        printed_[block.resident] = block.printed;
        printed_lines_ += block.printed.size();
        while (printed_lines_ - printed_.rbegin()->second.size() > most_printed_lines) {
            printed_lines_ -= printed_.rbegin()->second.size();
            printed_.erase(printed_.rbegin()->first);
        }
    }

    machine::LaunchState& state_;
    std::function<void(int64_t)> blocks_done_;
    bool gives_up_on_races_ = false;
    std::atomic<int64_t> next_ = 0;
    std::atomic<int64_t> end_;  // the first block that stopped, if one has

    std::mutex mutex_;  // guards what follows
    Setback setback_ = Setback::none;
    std::vector<Diagnostic> stop_;
    std::map<std::pair<int, int>, Found> races_;
    std::map<int64_t, std::vector<std::string>> printed_;
    size_t printed_lines_ = 0;
};

int64_t count_blocks(const BoundLaunch& launch, const SimulatorOptions& options) {
    const int64_t all = element_count({launch.grid.begin(), launch.grid.end()});
    if (!options.blocks) {
        return all;
    }
    for (const int64_t block : *options.blocks) {
        ensure(block >= 0 && block < all, "a block to simulate is outside the grid");
    }
    return std::ssize(*options.blocks);
}

// Atomics between blocks would make the result depend on the host's timing.
int worker_count(const machine::LaunchState& state) {
    const int64_t wanted = state.options.workers > 0 ? state.options.workers : usable_cores();
    return state.program.has_global_atomics()
               ? 1
               : static_cast<int>(std::max<int64_t>(std::min(wanted, state.assignment.residents()), 1));
}

class Simulator {
public:
    Simulator(std::vector<Tensor>& tensors, const SimulatorOptions& options, int64_t total_blocks)
        : tensors_(tensors), options_(options), total_blocks_(total_blocks), changed_(tensors.size()) {
        result_.writers.resize(options.record_writers ? tensors.size() : 0);
    }

    Simulation& result() { return result_; }

    // Blocks run side by side first. If two of them race, the launch is undone and run again in order. It is
    // also run again for as long as its history has pages that may hide a race.
    void run(const Program& program) {
        machine::LaunchState state(program, options_, tensors_);
        state.shortcut = options_.shortcut ? &*options_.shortcut : nullptr;
        int workers = worker_count(state);
        state.history.set_budgets(options_.history_bytes / 2, options_.history_bytes / 2 / workers);
        const std::map<size_t, std::vector<uint8_t>> kept = prepare_tensors(state);
        for (Message activity = say("Simulating");; activity = say("Simulating again, to look for races")) {
            LaunchRun launch(state, progress_of(activity));
            const Setback setback = launch.run(workers);
            if (setback == Setback::none &&
                (!state.history.is_unsettled() || (workers == 1 && launch.found_races()))) {
                launch.report(result_);
                break;
            }
            const bool again = setback != Setback::none || launch.found_races();
            if (setback == Setback::needs_values) {
                state.shortcut = nullptr;
            } else if (again) {
                workers = 1;
            }
            state.history.start_round(again);
            state.releases = {};
            undo(state, kept);
        }
        result_.companions = state.assignment.companions();
        result_.took_shortcut = state.shortcut != nullptr;
        for (size_t index = 0; index < tensors_.size(); ++index) {
            changed_[index] = changed_[index] || state.tensors[index].is_written;
        }
    }

private:
    // Returns the values that undoing the launch needs, and that the caller does not have.
    std::map<size_t, std::vector<uint8_t>> prepare_tensors(machine::LaunchState& state) {
        std::map<size_t, std::vector<uint8_t>> kept;
        for (size_t index = 0; index < tensors_.size(); ++index) {
            if (!state.tensors[index].is_written) {
                continue;
            }
            if (options_.record_writers) {
                result_.writers[index].resize(element_count(tensors_[index].shape));
                state.tensors[index].writers = &result_.writers[index];
            }
            if (options_.first_values == nullptr || changed_[index]) {
                kept[index] = tensors_[index].bytes;
            }
        }
        return kept;
    }

    void undo(const machine::LaunchState& state, const std::map<size_t, std::vector<uint8_t>>& kept) {
        for (size_t index = 0; index < tensors_.size(); ++index) {
            if (state.tensors[index].is_written) {
                tensors_[index].bytes =
                    kept.contains(index) ? kept.at(index) : options_.first_values->at(index).bytes;
            }
        }
    }

    std::function<void(int64_t)> progress_of(const Message& activity) const {
        return [this, activity, done = result_.blocks_run](int64_t blocks) mutable {
            done += blocks;
            if (done % ceil_div(total_blocks_, progress_reports) < blocks && options_.progress.advanced) {
                options_.progress.advanced(activity,
                                           static_cast<double>(done) / static_cast<double>(total_blocks_));
            }
        };
    }

    static constexpr int progress_reports = 200;

    std::vector<Tensor>& tensors_;
    const SimulatorOptions& options_;
    int64_t total_blocks_;
    std::vector<bool> changed_;  // for each tensor: by an earlier launch
    Simulation result_;
};

Simulation with_few_printed_lines(Simulation result) {
    if (result.printed.size() > most_printed_lines) {
        result.printed.resize(most_printed_lines);
        result.diagnostics.push_back(
            {.severity = Severity::note,
             .code = Code::limit,
             .message = say("Only the first {0} printed lines are kept. Print under a condition.",
                            most_printed_lines)});
    }
    return result;
}

Simulation with_workspaces(const LaunchPlan& plan, const BoundPlan& bound, std::vector<Tensor>& tensors,
                           SimulatorOptions options) {
    const size_t given = tensors.size();
    const std::shared_ptr<void> dropping(nullptr, [&](void*) { tensors.resize(given); });
    for (size_t index = given; index < plan.tensors.size(); ++index) {
        tensors.push_back(zeros(plan.tensors[index]->dtype, bound.tensor_shapes[index]));
    }
    options.first_values = nullptr;
    Simulation result = simulate(plan, bound, tensors, options);
    result.writers.resize(std::min(result.writers.size(), given));
    return result;
}

}  // namespace

Simulation simulate(const LaunchPlan& plan, const BoundPlan& bound, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options) {
    if (plan.workspaces > 0 && tensors.size() + plan.workspaces == plan.tensors.size()) {
        return with_workspaces(plan, bound, tensors, options);
    }
    ensure(tensors.size() == plan.tensors.size(), "the tensors to simulate are not the plan's");
    for (size_t index = 0; index < tensors.size(); ++index) {
        const int64_t bytes =
            padded_bytes(plan.tensors[index]->dtype, element_count(bound.tensor_shapes.at(index)));
        ensure(static_cast<int64_t>(tensors[index].bytes.size()) >= bytes,
               "a tensor is smaller than its shape");
    }
    ensure(!options.shortcut || bound.launches.size() <= 1, "a shortcut is for a single launch");
    SimulatorOptions of_launch = options;
    const auto choose_for = [&](const BoundLaunch& launch) {
        of_launch.blocks = &launch == &bound.launches.back() ? options.blocks : std::nullopt;
    };
    int64_t total_blocks = 0;
    for (const BoundLaunch& launch : bound.launches) {
        choose_for(launch);
        total_blocks = saturating_add(total_blocks, count_blocks(launch, of_launch));
    }
    Simulator simulator(tensors, of_launch, total_blocks);
    for (const BoundLaunch& launch : bound.launches) {
        choose_for(launch);
        if (simulator.result().finished) {
            simulator.run(machine::translate(plan, bound, launch));
        }
    }
    return with_few_printed_lines(std::move(simulator.result()));
}

Simulation flat::simulate(const Program& program, std::vector<Tensor>& tensors, SimulatorOptions options) {
    const std::vector<Tensor> first_values = tensors;
    options.first_values = &first_values;
    Simulator simulator(tensors, options, count_blocks({.grid = program.grid}, options));
    simulator.run(program);
    return with_few_printed_lines(std::move(simulator.result()));
}

}  // namespace warpglass
