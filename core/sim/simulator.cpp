#include "core/sim/simulator.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <thread>

#include "core/sim/machine/interpreter.h"

namespace warpglass {
namespace {

using machine::Program;

// Ends a block whose result no longer matters.
class Abandoned : public std::exception {};

// Deals the resident blocks of one launch to host threads, and keeps what one thread running them in order
// would find.
class LaunchRun {
public:
    LaunchRun(const Program& program, std::vector<Tensor>& tensors, Simulation& simulation,
              const SimulatorOptions& options, std::function<void(int64_t)> blocks_done)
        : state_(program, options, tensors), blocks_done_(std::move(blocks_done)), end_(residents()) {
        for (size_t index = 0; index < simulation.writers.size(); ++index) {
            state_.tensors[index].writers =
                state_.tensors[index].shadow ? &simulation.writers[index] : nullptr;
        }
    }

    int64_t residents() const { return state_.deal.residents(); }

    // Returns false if blocks on different host threads raced: the result then depends on the host's timing.
    bool run(int workers) {
        workers = static_cast<int>(std::min<int64_t>(workers, residents()));
        gives_up_on_races_ = workers > 1;
        {
            std::vector<std::jthread> others;
            for (int worker = 1; worker < workers; ++worker) {
                others.emplace_back([this] { work(); });
            }
            work();
        }
        if (error_) {
            std::rethrow_exception(error_);
        }
        return !gave_up_;
    }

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
        simulation.blocks_run += state_.deal.chosen_before(end_);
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
                collect(block, run_block(block, [&] {
                            state_.options.progress.stop_if_cancelled();
                            if (resident >= end_) {
                                throw Abandoned();
                            }
                        }));
            }
        } catch (const Abandoned&) {
            return;
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            error_ = std::current_exception();
            end_ = 0;
        }
    }

    void collect(const machine::Block& block, std::vector<Diagnostic> stop) {
        const std::scoped_lock lock(mutex_);
        if (block.raced_with_another && gives_up_on_races_) {
            gave_up_ = true;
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
        blocks_done_(state_.deal.chosen_before(block.resident + 1) -
                     state_.deal.chosen_before(block.resident));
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

    machine::LaunchState state_;
    std::function<void(int64_t)> blocks_done_;
    bool gives_up_on_races_ = false;
    std::atomic<int64_t> next_ = 0;
    std::atomic<int64_t> end_;  // the first block that stopped, if one has

    std::mutex mutex_;  // guards what follows
    bool gave_up_ = false;
    std::exception_ptr error_;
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
int worker_count(const Program& program, int64_t blocks, const SimulatorOptions& options) {
    const int64_t wanted = options.workers > 0 ? options.workers : std::thread::hardware_concurrency();
    return program.has_global_atomics() ? 1
                                        : static_cast<int>(std::max<int64_t>(std::min(wanted, blocks), 1));
}

class Simulator {
public:
    Simulator(std::vector<Tensor>& tensors, const SimulatorOptions& options, int64_t total_blocks)
        : tensors_(tensors), options_(options), total_blocks_(total_blocks) {
        result_.writers.resize(options.record_writers ? tensors.size() : 0);
    }

    Simulation& result() { return result_; }

    // Blocks run side by side first. If two of them race, the launch is undone and run again in order.
    void run(const Program& program, int64_t blocks) {
        const int workers = worker_count(program, blocks, options_);
        std::map<size_t, std::vector<uint8_t>> before;
        for (size_t index = 0; index < tensors_.size(); ++index) {
            if (!program.writes_tensor(static_cast<int>(index))) {
                continue;
            }
            if (options_.record_writers) {
                result_.writers[index].resize(element_count(tensors_[index].shape));
            }
            if (workers > 1) {
                before[index] = tensors_[index].bytes;
            }
        }
        if (!attempt(program, workers)) {
            for (auto& [index, bytes] : before) {
                tensors_[index].bytes = std::move(bytes);
            }
            attempt(program, 1);
        }
    }

private:
    bool attempt(const Program& program, int workers) {
        int64_t done = result_.blocks_run;
        const int64_t blocks_per_report = ceil_div(total_blocks_, progress_reports);
        LaunchRun launch(program, tensors_, result_, options_, [&](int64_t blocks) {
            done += blocks;
            if (done % blocks_per_report < blocks && options_.progress.advanced) {
                options_.progress.advanced(say("Simulating"),
                                           static_cast<double>(done) / static_cast<double>(total_blocks_));
            }
        });
        if (!launch.run(workers)) {
            return false;
        }
        launch.report(result_);
        return true;
    }

    static constexpr int progress_reports = 200;

    std::vector<Tensor>& tensors_;
    const SimulatorOptions& options_;
    int64_t total_blocks_;
    Simulation result_;
};

}  // namespace

Simulation simulate(const LaunchPlan& plan, const BoundPlan& bound, std::vector<Tensor>& tensors,
                    const SimulatorOptions& options) {
    ensure(tensors.size() == plan.tensors.size(), "the tensors to simulate are not the plan's");
    for (size_t index = 0; index < tensors.size(); ++index) {
        const int64_t bytes =
            padded_bytes(plan.tensors[index]->dtype, element_count(bound.tensor_shapes.at(index)));
        ensure(static_cast<int64_t>(tensors[index].bytes.size()) >= bytes,
               "a tensor is smaller than its shape");
    }
    ensure(!options.blocks || bound.launches.size() <= 1, "blocks can be chosen only in a single launch");
    int64_t total_blocks = 0;
    for (const BoundLaunch& launch : bound.launches) {
        total_blocks = saturating_add(total_blocks, count_blocks(launch, options));
    }
    Simulator simulator(tensors, options, total_blocks);
    for (const BoundLaunch& launch : bound.launches) {
        if (simulator.result().finished) {
            simulator.run(machine::translate(plan, bound, launch), count_blocks(launch, options));
        }
    }
    Simulation& result = simulator.result();
    if (result.printed.size() > most_printed_lines) {
        result.printed.resize(most_printed_lines);
        result.diagnostics.push_back(
            {.severity = Severity::note,
             .code = Code::limit,
             .message = say("Only the first {0} printed lines are kept. Print under a condition.",
                            most_printed_lines)});
    }
    return std::move(result);
}

}  // namespace warpglass
