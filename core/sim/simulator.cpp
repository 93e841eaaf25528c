#include "core/sim/simulator.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <map>
#include <thread>

#include "core/sim/machine/interpreter.h"

namespace warpglass {
namespace {

using machine::BlockList;
using machine::Program;

// Ends a block whose result no longer matters.
class Abandoned : public std::exception {};

// Deals the blocks of one launch to host threads, and keeps what one thread running them in order would find.
class LaunchRun {
public:
    LaunchRun(const Program& program, const BlockList& blocks, std::vector<Tensor>& tensors,
              Simulation& simulation, const SimulatorOptions& options, std::function<void()> block_done)
        : state_{.program = program, .options = options, .blocks = blocks},
          block_done_(std::move(block_done)),
          end_(blocks.count) {
        for (size_t index = 0; index < tensors.size(); ++index) {
            machine::GlobalMemory& memory = state_.tensors.emplace_back();
            memory.tensor = &tensors[index];
            if (program.writes_tensor(static_cast<int>(index))) {
                memory.shadow.emplace(static_cast<int64_t>(tensors[index].bytes.size()), program.sites);
                memory.writers = options.record_writers ? &simulation.writers[index] : nullptr;
            }
        }
    }

    // Returns false if blocks on different host threads raced: the result then depends on the host's timing.
    bool run(int workers) {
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
        std::erase_if(races_, [&](const auto& entry) { return entry.second.position > end_; });
        std::vector<const Found*> ordered;
        for (const auto& [lines, found] : races_) {
            ordered.push_back(&found);
        }
        std::sort(ordered.begin(), ordered.end(), [](const Found* left, const Found* right) {
            return std::pair(left->position, left->order) < std::pair(right->position, right->order);
        });
        for (const Found* found : ordered) {
            simulation.diagnostics.push_back(describe(found->race, state_.program, state_.blocks));
        }
        simulation.diagnostics.insert(simulation.diagnostics.end(), stop_.begin(), stop_.end());
        simulation.finished = stop_.empty();
        simulation.blocks_run += end_;
    }

private:
    struct Found {
        int64_t position = 0;
        int order = 0;  // within its block
        machine::Race race;
    };

    void work() {
        try {
            machine::Block block(state_);
            for (int64_t position = next_++; position < end_; position = next_++) {
                block.reset(position);
                collect(block, run_block(block, [&] {
                            state_.options.progress.stop_if_cancelled();
                            if (position >= end_) {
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
            const Found found{.position = block.position, .order = order++, .race = race};
            Found& kept =
                races_.try_emplace(std::minmax(race.span.line, race.other_line), found).first->second;
            if (found.position < kept.position) {
                kept = found;
            }
        }
        if (!stop.empty() && block.position < end_) {
            end_ = block.position;
            stop_ = std::move(stop);
        }
        block_done_();
    }

    machine::LaunchState state_;
    std::function<void()> block_done_;
    bool gives_up_on_races_ = false;
    std::atomic<int64_t> next_ = 0;
    std::atomic<int64_t> end_;  // the first block that stopped, if one has

    std::mutex mutex_;  // guards what follows
    bool gave_up_ = false;
    std::exception_ptr error_;
    std::vector<Diagnostic> stop_;
    std::map<std::pair<int, int>, Found> races_;
};

BlockList blocks_of(const BoundLaunch& launch, const SimulatorOptions& options) {
    const int64_t all = element_count({launch.grid.begin(), launch.grid.end()});
    if (!options.blocks) {
        return {.count = all};
    }
    for (const int64_t block : *options.blocks) {
        ensure(block >= 0 && block < all, "a block to simulate is outside the grid");
    }
    return {.chosen = &*options.blocks, .count = static_cast<int64_t>(options.blocks->size())};
}

// Atomics between blocks would make the result depend on the host's timing.
int worker_count(const Program& program, const BlockList& blocks, const SimulatorOptions& options) {
    const int64_t wanted = options.workers > 0 ? options.workers : std::thread::hardware_concurrency();
    return program.has_global_atomics()
               ? 1
               : static_cast<int>(std::max<int64_t>(std::min(wanted, blocks.count), 1));
}

class Simulator {
public:
    Simulator(std::vector<Tensor>& tensors, const SimulatorOptions& options, int64_t total_blocks)
        : tensors_(tensors), options_(options), total_blocks_(total_blocks) {
        result_.writers.resize(options.record_writers ? tensors.size() : 0);
    }

    Simulation& result() { return result_; }

    // Blocks run side by side first. If two of them race, the launch is undone and run again in order.
    void run(const Program& program, const BlockList& blocks) {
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
        if (!attempt(program, blocks, workers)) {
            for (auto& [index, bytes] : before) {
                tensors_[index].bytes = std::move(bytes);
            }
            attempt(program, blocks, 1);
        }
    }

private:
    bool attempt(const Program& program, const BlockList& blocks, int workers) {
        int64_t done = result_.blocks_run;
        const int64_t blocks_per_report = ceil_div(total_blocks_, progress_reports);
        LaunchRun launch(program, blocks, tensors_, result_, options_, [&] {
            if (++done % blocks_per_report == 0 && options_.progress.advanced) {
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
        total_blocks = saturating_add(total_blocks, blocks_of(launch, options).count);
    }
    Simulator simulator(tensors, options, total_blocks);
    for (const BoundLaunch& launch : bound.launches) {
        if (simulator.result().finished) {
            simulator.run(machine::translate(plan, bound, launch), blocks_of(launch, options));
        }
    }
    return std::move(simulator.result());
}

}  // namespace warpglass
