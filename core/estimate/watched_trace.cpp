#include "core/estimate/watched_trace.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/estimate/dataflow.h"
#include "core/estimate/request_meter.h"
#include "core/sim/flat/operations.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/tensor_box.h"
#include "core/support/overloaded.h"

namespace warpglass::estimate {
namespace {

namespace op = machine::op;
using machine::Block;
using machine::Warp;
using thread::Queue;

constexpr int64_t computed_work = 1'000'000;  // later multiplies are taken not to steer the block
constexpr int64_t l1_bytes = 128 << 10;

// What was read lately, in pieces of one size.
class RecentReads {
public:
    explicit RecentReads(int64_t bytes) : bytes_(bytes), tags_(l1_bytes / bytes, -1) {}

    int new_bytes(const xray::Access& access) {
        constexpr uint64_t scatter = 0x9e3779b97f4a7c15;
        int count = 0;
        for (const LaneAddress& lane : access.request.lanes) {
            const int64_t tag =
                (int64_t{access.array} << flat::tensor_shift) + (lane.bit_offset / 8 / bytes_);
            count += std::exchange(tags_[((tag * scatter) >> 32) % tags_.size()], tag) != tag ? 1 : 0;
        }
        return count * static_cast<int>(bytes_);
    }

private:
    int64_t bytes_;
    std::vector<int64_t> tags_;
};

void add_work(Work& sum, const Work& part, double times) {
    sum.demand.add(part.demand, times);
    sum.in_flight.add(part.in_flight, times);
    sum.instructions += times * part.instructions;
    sum.multiplies += times * part.multiplies;
    sum.float16_flops += times * part.float16_flops;
    for (const Traffic& one : part.traffic) {
        sum.traffic.push_back({one.tensor, one.writes, times * one.used_bytes, times * one.cache_bytes,
                               times * one.moved_bytes});
    }
    for (const Waste& one : part.wastes) {
        Waste scaled{one.cause, one.buffer, one.message};
        scaled.demand.add(one.demand, times);
        add_waste(sum, std::move(scaled));
    }
}

// An execution is metered once for each form that it takes, as a piece. Between two points at which a warp
// may wait, its pieces are counted, and those of a line make one Work.
class WarpWatcher final : public machine::Observer {
public:
    WarpWatcher(const ForeignCode& code, const Gpu& gpu,
                const std::vector<std::optional<StatementCost>>& costs, const std::map<int, double>& shares)
        : program_(code.translation->program),
          gpu_(gpu),
          costs_(costs),
          shares_(shares),
          issues_(costs.size(), -1),
          warps_(program_.block_warps(), {Dataflow(code.module.symbols.size())}) {
        for (int warp = 0; warp < program_.block_warps(); ++warp) {
            trace_.streams.push_back({{warp * warp_size, warp_size}});
        }
    }

    void executes(const Block& block, const Warp& warp, int operation) override {
        if (warp.rank != 0 || operation == std::ssize(costs_)) {
            return;
        }
        warp_ = warp.number;
        at_ = operation;
        if (const std::optional<StatementCost>& cost = costs_[operation]) {
            add_statement(*cost);
        }
        const Overloaded add_own{
            [&](const op::Commit& commit) { emit({.kind = Operation::Kind::commit, .queue = commit.queue}); },
            [&](const op::Wait& wait) { drain(wait.queue, wait.pending); },
            [&](const op::ProxyFence&) { stall(line(), gpu_.latencies.proxy_fence); },
            [&](const op::Flat& action) {
                add_accesses(block, warp, *action.instruction);
                std::visit([&](const auto& one) { add_order(block, warp, one); }, action.instruction->action);
            },
            [](const auto&) {}};
        std::visit(add_own, program_.operations[operation].action);
    }

    void multiplies(const Block& /*block*/, const Warp& warp, const op::Multiply& multiply) override {
        if (warp.rank != 0) {
            return;
        }
        const Instruction& row = *multiply.tables->row;
        const auto* const whole =
            std::get_if<flat::TensorMultiply>(&xray::flat_instruction(program_, at_)->action);
        const double times = whole == nullptr ? 1.0 * warp_size / row.threads : whole->is_paired ? 0.5 : 1;
        use_queue(row.family != Family::mma ? Queue::wgmma : warps_[warp_].queue);
        count(piece({Form::multiply, at_, row.m, row.n}, [&](Work& work) {
            meter_multiply(row, times, gpu_, multiply.a.descriptor != nullptr,
                           multiply.b.descriptor != nullptr, work);
            work.multiplies = row.family != Family::mma ? times : 0;
        }));
    }

    // A block gets from the others of its cluster what it sends them.
    void issues(const Block& block, const Warp& warp, const machine::PendingBox& box) override {
        if (warp.rank != 0) {
            return;
        }
        const op::TensorCopy& copy = *box.copy;
        const int64_t bytes = machine::box_bytes(copy);
        int64_t inside = 0;
        for (const machine::BoxChunk& chunk : chunks_of(block, box)) {
            inside += chunk.inside;
        }
        const bool is_own = block.array(copy.shared).rank == 0;
        const int barrier =
            copy.barrier ? barrier_at(block.value(warp, copy.barrier->index).integer(0), copy.barrier->array)
                         : -1;
        flush();
        warps_[warp_].queue = Queue::tensor_store;
        count(piece({Form::box, at_, bytes, inside, is_own ? 1 : 0, copy.tensor.array}, [&](Work& work) {
            meter_boxes({.tensor = block.array(copy.tensor).buffer,
                         .loads = copy.barrier.has_value(),
                         .bytes = static_cast<double>(bytes),
                         .rows = static_cast<double>(element_count(copy.map->box)) /
                                 static_cast<double>(copy.map->box.back()),
                         .inside = static_cast<double>(inside) / static_cast<double>(bytes),
                         .share = copy.barrier ? share_of(copy.tensor.array) : 1},
                        gpu_, work);
            work.demand.stalled = is_own ? gpu_.latencies.tma_issue : 0;
            if (!is_own) {
                work.traffic.clear();
                work.in_flight.amounts[Unit::cache] = 0;
            }
        }));
        flush();
        Operation& load = trace_.streams[warp_].operations.back();
        load.barrier = barrier;
        load.bytes = bytes;
        activities_[barrier] = Activity::memory;
    }

    Trace finish() && {
        for (warp_ = 0; warp_ < std::ssize(warps_); ++warp_) {
            flush();
            for (Operation& operation : trace_.streams[warp_].operations) {
                if (operation.kind == Operation::Kind::await) {
                    operation.activity =
                        activities_.try_emplace(operation.barrier, Activity::warps).first->second;
                }
            }
        }
        return std::move(trace_);
    }

private:
    enum Form : uint8_t { issue, stalled, wait, access, multiply, box };
    using Key = std::array<int64_t, 6>;
    using Counts = std::vector<std::pair<int, int64_t>>;  // by piece, in the order of their first executions

    struct WarpState {
        Dataflow flow;
        Counts counts;
        std::vector<int> places;  // of each piece among those, from 1
        Queue queue = Queue::cp_async;
        std::set<std::pair<int, int>> accessed;  // lines, with their arrays
    };

    int line() const { return program_.operations[at_].span.line; }
    double share_of(int array) const { return shares_.contains(array) ? shares_.at(array) : 1; }

    template <typename Meter>
    int piece(const Key& key, const Meter& meter) {
        const auto [found, is_new] = numbers_.try_emplace(key, pieces_.size());
        if (is_new) {
            meter(pieces_.emplace_back(Work{program_.operations[at_].span}));
        }
        return found->second;
    }

    void count(int number, int64_t times = 1) {
        WarpState& own = warps_[warp_];
        own.places.resize(pieces_.size());
        if (own.places[number] == 0) {
            own.counts.emplace_back(number, 0);
            own.places[number] = static_cast<int>(own.counts.size());
        }
        own.counts[own.places[number] - 1].second += times;
    }

    void stall(int on_line, double cycles) {
        if (cycles >= 1) {
            count(piece({Form::stalled, on_line},
                        [&](Work& work) { work = {{on_line, 1, on_line, 1}, {.stalled = 1}}; }),
                  std::llround(cycles));
        }
    }

    void end_window() {
        const auto [on_line, cycles] = warps_[warp_].flow.end_window();
        stall(on_line, cycles);
    }

    void add_statement(const StatementCost& statement) {
        if (const int loaded = warps_[warp_].flow.add(statement, line()); loaded > 0) {
            count(piece({Form::wait, loaded},
                        [&](Work& work) { work = {{loaded, 1, loaded, 1}, {.waits = 1}}; }));
        }
        if (statement.cost.issued > 0 && issues_[at_] < 0) {
            issues_[at_] = piece({Form::issue, at_}, [&](Work& work) {
                meter_issue(statement.cost, 1, 1, work);
                work.demand.busy = statement.cost.issued;
                work.demand.amounts[Unit::shared] = statement.is_shuffle ? 1 : 0;
                if (statement.is_local) {
                    work.demand = local_memory_demand(1, 1, statement.targets.empty());
                    work.wastes = {{Cause::spills, nullptr,
                                    say("It uses local memory, as an array does whose index is not a "
                                        "constant. Unroll the loop, or use shared memory."),
                                    work.demand}};
                }
            });
        }
        if (statement.cost.issued > 0) {
            count(issues_[at_]);
        }
        if (statement.ends_window) {
            end_window();
        }
    }

    void add_accesses(const Block& block, const Warp& warp, const flat::Instruction& instruction) {
        const bool is_async = std::holds_alternative<flat::AsyncCopy>(instruction.action);
        for (const xray::Access& one : xray::accesses_of(block, warp, instruction)) {
            const machine::Array& array = program_.arrays[one.array];
            const bool is_global = array.tensor >= 0;
            const bool writes = one.kind != AccessKind::read;
            if (is_async && !is_global) {
                continue;
            }
            WarpState& own = warps_[warp_];
            const bool is_repeated = !own.accessed.emplace(line(), one.array).second;
            const int cached = is_global && !writes ? sectors_.new_bytes(one) : 0;
            const int fetched = is_global && !writes ? granules_.new_bytes(one) : 0;
            use_queue(is_async ? Queue::cp_async : own.queue);
            count(piece(
                {Form::access, at_, warp.active, (one.array * 2) + (is_repeated ? 1 : 0), cached, fetched},
                [&](Work& work) {
                    const Requests made{array.buffer, one.request};
                    const double stored = pieces(one.request, sector_bytes) * sector_bytes;
                    if (is_global) {
                        meter_sectors(made, writes,
                                      writes ? Reach{stored, stored}
                                             : Reach{1.0 * cached, 1.0 * fetched, share_of(one.array)},
                                      work, is_async ? work.in_flight : work.demand);
                    } else {
                        meter_banks(made, array.base_byte, work);
                    }
                    meter_width(made, is_repeated ? warp_size : 1, work);
                }));
            if (is_global && !is_async && (cached > 0 || one.kind == AccessKind::atomic)) {
                own.flow.miss(line());
            } else if (is_global && writes) {
                own.flow.fence_loads();
            }
        }
    }

    // What one Work starts is of one queue.
    void use_queue(Queue queue) {
        if (warps_[warp_].queue != queue) {
            flush();
            warps_[warp_].queue = queue;
        }
    }

    void flush() {
        end_window();
        WarpState& own = warps_[warp_];
        const auto [known, is_new] = works_.try_emplace(own.counts);
        std::vector<Work*>& works = known->second;
        std::map<int, Work*> of_lines;
        for (const auto& [number, times] : std::exchange(own.counts, {})) {
            own.places[number] = 0;
            if (is_new) {
                Work*& sum = of_lines[pieces_[number].span.line];
                sum = sum != nullptr
                          ? sum
                          : works.emplace_back(&trace_.works.emplace_back(Work{pieces_[number].span}));
                add_work(*sum, pieces_[number], static_cast<double>(times));
            }
        }
        for (Work* work : works) {
            ++work->runs;
            trace_.streams[warp_].operations.push_back(
                {.queue = own.queue, .line = work->span.line, .work = work});
        }
    }

    void emit(Operation operation) {
        flush();
        operation.line = line();
        trace_.streams[warp_].operations.push_back(operation);
    }

    void drain(Queue queue, int pending) {
        emit({.kind = Operation::Kind::drain,
              .queue = queue,
              .activity = queue == Queue::wgmma ? Activity::multiplies : Activity::memory,
              .number = pending});
    }

    int barrier_at(int64_t byte, int number) {
        const machine::Array& array = program_.arrays[number];
        const auto found =
            barriers_.try_emplace(array.base_byte - program_.shared_base(array.rank) + byte, barriers_.size())
                .first;
        trace_.arrival_counts.resize(barriers_.size(), 1);
        return found->second;
    }

    void add_order(const Block& block, const Warp& warp, const flat::BlockBarrier& barrier) {
        emit({.kind = barrier.waits ? Operation::Kind::meet : Operation::Kind::pass,
              .activity = Activity::warps,
              .barrier = static_cast<int>(flat::word_of(block, warp, barrier.number) % named_barrier_count),
              .number = warp_size,
              .count = barrier.threads ? static_cast<int>(flat::word_of(block, warp, *barrier.threads))
                                       : program_.first_thread(1)});
    }

    void add_order(const Block& /*block*/, const Warp& /*warp*/, const flat::ClusterBarrier& barrier) {
        if (barrier.waits) {
            emit({.kind = Operation::Kind::meet,
                  .activity = Activity::warps,
                  .is_remote = true,
                  .barrier = named_barrier_count,
                  .number = warp_size,
                  .count = program_.first_thread(1)});
        }
    }

    void add_order(const Block& block, const Warp& warp, const flat::MbarrierUpdate& update) {
        using Update = flat::MbarrierUpdate::Kind;
        std::map<int, Operation> arrivals;
        machine::for_each_lane(warp.active, [&](int lane) {
            const auto word = [&](machine::Slot slot) {
                return static_cast<uint32_t>(block.value(warp, slot).lanes[lane]);
            };
            const auto [array, byte] = flat::find_spot(block, warp, update.barrier, lane);
            const int barrier = barrier_at(byte, array);
            if (update.kind == Update::init) {
                trace_.arrival_counts[barrier] = static_cast<int>(word(update.count));
            } else if (update.kind != Update::invalidate) {
                Operation& sum =
                    arrivals
                        .try_emplace(barrier, Operation{.kind = Operation::Kind::arrive, .barrier = barrier})
                        .first->second;
                sum.is_remote = sum.is_remote || program_.arrays[array].rank != 0;
                sum.number += static_cast<int>(word(update.count)) *
                              (update.ranks ? std::popcount(word(*update.ranks) & 0xffff) : 1);
                sum.bytes += (update.kind == Update::complete_bytes ? -1 : 1) * int64_t{word(update.bytes)};
            }
        });
        for (auto& [barrier, arrival] : arrivals) {
            if (const bool copies = update.kind == Update::after_copies;
                copies || update.kind == Update::after_multiplies) {
                arrival.kind = Operation::Kind::signal;
                arrival.queue = copies ? Queue::cp_async : Queue::wgmma;
                activities_[barrier] = copies ? Activity::memory : Activity::multiplies;
            }
            emit(arrival);
        }
    }

    void add_order(const Block& block, const Warp& warp, const flat::MbarrierTest& test) {
        const auto [array, byte] =
            flat::find_spot(block, warp, test.barrier, machine::first_lane(warp.active));
        emit({.kind = Operation::Kind::await,
              .barrier = barrier_at(byte, array),
              .number = static_cast<int>(flat::word_of(block, warp, test.parity) & 1)});
    }

    void add_order(const Block& /*block*/, const Warp& /*warp*/, const flat::WgmmaCommit& /*commit*/) {
        emit({.kind = Operation::Kind::commit, .queue = Queue::wgmma});
    }

    void add_order(const Block& /*block*/, const Warp& /*warp*/, const flat::WgmmaWait& awaited) {
        drain(Queue::wgmma, awaited.pending);
    }

    template <typename Action>
    void add_order(const Block& /*block*/, const Warp& /*warp*/, const Action& /*action*/) {}

    const machine::Program& program_;
    const Gpu& gpu_;
    const std::vector<std::optional<StatementCost>>& costs_;
    const std::map<int, double>& shares_;
    Trace trace_;
    std::deque<Work> pieces_;
    std::map<Key, int> numbers_;
    std::vector<int> issues_;  // the piece of each statement
    std::map<Counts, std::vector<Work*>> works_;
    std::vector<WarpState> warps_;
    RecentReads sectors_{sector_bytes};
    RecentReads granules_{memory_granule};
    std::map<int64_t, int> barriers_;  // by their bytes
    std::map<int, Activity> activities_;
    int warp_ = 0;  // these two are being executed
    int at_ = 0;
};

}  // namespace

WatchedTrace watch_block(xray::WatchedRun& run, const ForeignCode& code, const Indices& block, const Gpu& gpu,
                         const std::vector<std::optional<StatementCost>>& costs,
                         const std::map<int, double>& shares) {
    WarpWatcher watcher(code, gpu, costs, shares);
    const xray::WatchedBlock outcome = run.run(block, watcher, most_watched_work, computed_work);
    if (outcome.fault) {
        throw UserError(*outcome.fault);
    }
    if (outcome.is_cut) {
        refuse(Code::limit, code.translation->kernel.span,
               say("A block runs for too long to be traced, so there is no estimate. Give the launch smaller "
                   "sizes."));
    }
    return {std::move(watcher).finish(), static_cast<double>(outcome.work)};
}

}  // namespace warpglass::estimate
