#include "core/estimate/tile_demand.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"
#include "core/estimate/instruction_costs.h"
#include "core/estimate/loop_nest.h"
#include "core/estimate/runners.h"
#include "core/estimate/sample_values.h"
#include "core/ir/thread_walk.h"
#include "core/layout/banks.h"

namespace warpglass::estimate {
namespace {

constexpr double schedulers = 4;
constexpr double special_cycles = 2;    // of a multiprocessor, for one warp
constexpr double dependent_cycles = 4;  // from an instruction to the next that needs it
constexpr double ptxas_unrolling = 4;
constexpr int64_t memory_granule = 64;  // in bytes

template <typename... Kinds>
bool has_any(const thread::Block& block) {
    bool found = false;
    thread::for_each_statement(
        block, [&](const thread::Statement& statement) { found = found || is_one_of<Kinds...>(statement); });
    return found;
}

bool orders_loads(const thread::Block& body) {
    return has_any<thread::Barrier, thread::NamedBarrier, thread::MbarrierWait, thread::Shuffle,
                   thread::Break>(body);
}

class Walk {
public:
    Walk(const thread::Kernel& kernel, const Gpu& gpu, SampleValues& values)
        : kernel_(kernel), gpu_(gpu), values_(values), runners_(runners_of({0, kernel.threads})) {}

    TileDemand demand() && {
        add(kernel_.body);
        add_waits_for_stages();
        result_.registers =
            std::min(static_cast<int>(most_register_bytes_ / 4) + address_registers, max_thread_registers);
        return std::move(result_);
    }

private:
    LineDemand& line() {
        LineDemand& found = result_.lines[span_.line];
        found.span = found.span.line == 0 ? span_ : found.span;
        return found;
    }

    bool is_persistent() const { return kernel_.tile_order && kernel_.tile_order->persistent; }
    double warps() const { return static_cast<double>(runners_.leaders.size()); }

    void delay(double cycles) {
        if (is_on_path_) {
            line()[Unit::path] += cycles;
            clock_ += cycles / loops_.rolled_runs();
            looped_path_ += loops_.rolled() != nullptr ? cycles : 0;
        }
    }

    // Unrolled iterations are independent of each other, and a loop's are not.
    void issue(const InstructionCost& cost, double times) {
        line()[Unit::issue] += cost.issued * times * warps() / schedulers;
        line()[Unit::special] += cost.special * times * warps() * special_cycles;
        line().instructions += cost.issued * times;
        const double gap = std::max(dependent_cycles * loops_.rolled_runs() / loops_.runs(), 1.0);
        delay(times * std::max(cost.issued * gap, cost.special * special_cycles * schedulers));
    }

    // Returns how often the value changes: 0 for one that unrolling makes a constant.
    double add_value(const Expr& expr) {
        if (expr->kind == ExprKind::variable) {
            const auto known = changes_.find(expr->variable.get());
            return known != changes_.end() ? known->second : 1;
        }
        if (expr->kind == ExprKind::load) {
            const double times =
                loops_.distinct_runs(values_.without_loads(expr->arguments[0]), runners_.lanes.front());
            add_access({expr->buffer, expr->arguments[0]}, {.bits = storage_bits(expr->dtype)}, false, times);
            return times;
        }
        double times = 0;
        for (const Expr& argument : expr->arguments) {
            times = std::max(times, add_value(argument));
        }
        if (expr->kind == ExprKind::operation) {
            issue(cost_of(*expr), times);
        }
        return times;
    }

    static double pieces(const Request& request, int64_t bytes) {
        std::set<int64_t> found;
        for (const LaneAddress& lane : request.lanes) {
            found.insert(lane.bit_offset / (bytes * 8));
        }
        return static_cast<double>(found.size());
    }

    void add_global(const thread::Address& address, const Expr& index, const Request& request, bool writes,
                    double times) {
        const double all = times * warps();
        const auto used = static_cast<double>(sector_use(request).used_bytes);
        const auto moved = [&](int64_t bytes) {
            return std::max(used, pieces(request, bytes) * static_cast<double>(bytes) *
                                      loops_.novelty(index, request.lanes.front().thread,
                                                     storage_bits(address.buffer->dtype), bytes));
        };
        line()[Unit::shared] += all * pieces(request, bank_line_bytes);  // L1 has the same port
        line()[Unit::cache] +=
            all * (writes ? pieces(request, sector_bytes) * sector_bytes : moved(sector_bytes));
        Traffic& traffic = result_.traffic[{address.buffer, writes, span_.line}];
        traffic.used_bytes += all * used;
        traffic.moved_bytes += all * moved(writes ? sector_bytes : memory_granule);
    }

    // Loads that follow one another are waited for once, unless one needs another's result.
    void wait_for_load(const thread::Address& address) {
        const Loop* loop = loops_.rolled();
        const bool is_dependent = values_.is_from_data(address.index);
        if (!std::exchange(has_waited_, true) || is_dependent) {
            const bool overlaps = loop != nullptr && loop->overlaps_loads && !is_dependent;
            const double waits = loops_.rolled_runs() /
                                 (overlaps ? std::min(ptxas_unrolling, static_cast<double>(loop->trips)) : 1);
            line().waits += waits;
            delay(waits * gpu_.latencies.memory);
        }
    }

    void add_access(const thread::Address& address, Request request, bool writes, double times,
                    bool waits = true) {
        const Scope scope = address.buffer->scope;
        if (scope != Scope::global && scope != Scope::shared) {
            return;
        }
        const Expr index = values_.without_loads(address.index);
        for (const int thread : runners_.lanes) {
            request.lanes.push_back({thread, (values_.at(index, thread) & ((int64_t{1} << 40) - 1)) *
                                                 storage_bits(address.buffer->dtype)});
        }
        if (request.matrix != nullptr) {
            request.lanes.resize(
                std::min<size_t>(request.lanes.size(), size_t{8} * request.matrix->matrices));
        }
        if (address.index->reads_memory) {
            add_value(address.index);
        }
        issue({scope == Scope::global ? 2.0 : 1.0}, times);
        if (scope == Scope::global) {
            add_global(address, index, request, writes, times);
            if (!writes && waits) {
                wait_for_load(address);
            }
            return;
        }
        for (const BankPhase& phase : bank_phases(request, 0)) {
            line()[Unit::shared] += times * warps() * phase.ways;
            line().bank_ways = std::max(line().bank_ways, phase.ways);
            delay(times * phase.ways);
        }
        delay(writes ? 0 : std::min(times, loops_.rolled_runs()) * gpu_.latencies.shared);
    }

    void add_stage(const BufferRef& target) {
        const auto allocation = std::ranges::find(kernel_.shared, target, &thread::SharedAllocation::buffer);
        const double stages = allocation != kernel_.shared.end() ? allocation->stages : 1;
        if (Loop* loop = loops_.rolled()) {
            loop->ahead = loop->ahead > 0 ? std::min(loop->ahead, stages) : stages;
        } else if (!std::exchange(has_waited_, true)) {
            line()[Unit::path] += is_persistent() ? 0 : gpu_.latencies.memory;
        }
    }

    // A stage is busy while it loads and while it is used, so the threads stall where all the stages together
    // cannot cover both.
    void add_waits_for_stages() {
        for (const auto& [span, trips, stages] : staged_loops_) {
            span_ = span;
            const double stall = ((trips * gpu_.latencies.memory) + looped_path_) / stages - looped_path_;

            line()[Unit::path] +=
                std::max(stall, 0.0) + (!is_persistent() && stages > 1 ? gpu_.latencies.memory : 0);
            line().waits += std::max(stall, 0.0) / gpu_.latencies.memory;
        }
    }

    void add(const thread::Block& block) {
        for (const thread::Statement& statement : block) {
            span_ = statement.span.line > 0 ? statement.span : kernel_.span;
            std::visit([&](const auto& node) { add_node(node); }, statement.node);
        }
    }

    void add_scope(const thread::Block& block) {
        const int64_t outside = register_bytes_;
        add(block);
        register_bytes_ = outside;
    }

    void add_loop(const Loop& loop, const thread::Block& body) {
        if (loop.trips <= 0) {
            return;
        }
        const Span span = span_;
        loops_.enter(loop);
        changes_[loop.variable.get()] = loop.unrolled ? 0 : loops_.runs();
        if (!loop.unrolled) {
            has_waited_ = false;
            issue({2 / (loop.overlaps_loads ? ptxas_unrolling : 1)}, loops_.runs());
        }
        add_scope(body);
        if (!loop.unrolled) {
            // A multiply that is still in flight holds up the next iteration's.
            span_ = span;
            delay(std::max(tensor_free_ - clock_, 0.0) * loops_.runs());
            clock_ = std::max(clock_, tensor_free_);
            groups_.clear();
        }
        const double all = loops_.runs();
        if (const double stages = loops_.leave().ahead; stages > 0) {
            staged_loops_.emplace_back(span, all, stages);
        }
    }

    void add_node(const thread::For& loop) {
        const auto value = [&](const Expr& bound) {
            return values_.at(values_.without_loads(bound), runners_.lanes.front());
        };
        const bool is_guessed = values_.is_from_data(loop.start) || values_.is_from_data(loop.stop);
        const int64_t start = value(loop.start);
        const int64_t length = (value(loop.stop) - start) * (loop.step > 0 ? 1 : -1);
        if (is_guessed) {
            result_.guessed_loops.push_back(span_);
        }
        add_loop({loop.variable, start, loop.step,
                  is_guessed ? guessed_trips : ceil_div(std::max<int64_t>(length, 0), std::abs(loop.step)),
                  loop.unrolled, !loop.unrolled && !orders_loads(loop.body)},
                 loop.body);
    }

    void add_node(const thread::While& loop) {
        result_.guessed_loops.push_back(span_);
        add_value(loop.condition);
        add_loop({.variable = counter_, .trips = guessed_trips}, loop.body);
    }

    void add_for(Runners runners, const thread::Block& block, bool is_on_path) {
        if (!runners.lanes.empty() && !block.empty()) {
            std::swap(runners_, runners);
            const bool was_on_path = std::exchange(is_on_path_, is_on_path_ && is_on_path);
            add_scope(block);
            is_on_path_ = was_on_path;
            runners_ = std::move(runners);
        }
    }

    // A role that does not multiply runs beside the others. Where data decides, the condition holds.
    void add_node(const thread::If& branch) {
        if (branch.role) {
            const bool is_helper =
                !branch.else_body.empty() ||
                (branch.role->count >= warp_size && !has_any<thread::Multiply>(branch.then_body) &&
                 has_any<thread::Multiply>(kernel_.body));
            add_for(runners_of(*branch.role), branch.then_body, !is_helper);
            add_for(runners_of({0, branch.role->first}), branch.else_body, true);
            return;
        }
        add_value(branch.condition);
        if (values_.is_from_data(branch.condition)) {
            add_scope(branch.then_body);
            return;
        }
        const Expr condition = values_.without_loads(branch.condition);
        if (!values_.varies_by_thread(condition)) {
            add_scope(values_.at(condition, 0) != 0 ? branch.then_body : branch.else_body);
            return;
        }
        const int first = runners_.lanes.front();
        for (const bool truth : {true, false}) {
            const Runners chosen = those_with(runners_, condition, truth, values_);
            add_for(chosen, truth ? branch.then_body : branch.else_body,
                    !chosen.lanes.empty() && chosen.lanes.front() < first + warp_size);
        }
    }

    void add_node(const thread::Step& step) { add_scope(step.body); }
    void add_node(const thread::ForEachTile& loop) { add_scope(loop.body); }

    void add_node(const thread::Declare& declare) {
        register_bytes_ +=
            element_count(static_shape(*declare.registers)) * storage_bits(declare.registers->dtype) / 8;
        most_register_bytes_ = std::max(most_register_bytes_, register_bytes_);
    }

    void add_node(const thread::Let& let) {
        changes_[let.variable.get()] = add_value(let.value);
        values_.define(let.variable, let.value);
    }

    void add_node(const thread::Store& store) {
        const BufferRef& buffer = store.target.buffer;
        const bool is_scalar = buffer->scope == Scope::local && element_count(static_shape(*buffer)) == 1;
        const double times = add_value(store.value);
        if (store.value->kind == ExprKind::operation && buffer->scope == Scope::local) {
            issue(cost_of(*store.value), times > 0 ? loops_.runs() - std::min(times, loops_.runs()) : 0);
        }
        add_access(store.target, {.bits = storage_bits(buffer->dtype), .atomic = store.atomic}, true,
                   loops_.runs());
        if (is_scalar && !is_float(buffer->dtype)) {
            // The next iteration's address may need it.
            const bool was_from_data = values_.is_from_data(load(buffer, {integer(0)}));
            values_.assign(buffer, store.value);
            if (!was_from_data && loops_.rolled() != nullptr && feeds_its_own_address(store)) {
                const double waits = loops_.rolled_runs() * (1 - (1 / ptxas_unrolling));
                line().waits += waits;
                delay(waits * gpu_.latencies.memory);
            }
        }
    }

    static bool feeds_its_own_address(const thread::Store& store) {
        bool found = false;
        for_each_node(store.value, [&](const Expr& node) {
            if (node->buffer && node->buffer->scope == Scope::global) {
                for_each_node(node->arguments[0], [&](const Expr& inner) {
                    found = found || inner->buffer == store.target.buffer;
                });
            }
        });
        return found;
    }

    void add_node(const thread::Move& move) {
        add_access(move.source, {.bits = move.bytes * 8}, false, loops_.runs());
        add_access(move.target, {.bits = move.bytes * 8}, true, loops_.runs());
    }

    void add_node(const thread::Atomic& atomic) {
        add_value(atomic.value);
        add_access(atomic.target, {.bits = storage_bits(atomic.value->dtype), .atomic = true}, true,
                   loops_.runs());
    }

    void add_node(const thread::Shuffle& shuffle) {
        add_value(shuffle.value);
        issue({1}, loops_.runs());
        line()[Unit::shared] += loops_.runs() * warps();
        delay(loops_.rolled_runs() * gpu_.latencies.shared);
        changes_[shuffle.result.get()] = loops_.runs();
        values_.define(shuffle.result, shuffle.value);
    }

    void add_node(const thread::MatrixMove& move) {
        const Family family = move.instruction->family;
        if (family == Family::ldmatrix || family == Family::stmatrix) {
            add_access(move.row, {.bits = 128, .matrix = move.instruction}, family == Family::stmatrix,
                       loops_.runs());
        } else {
            issue({1}, loops_.runs());
        }
    }

    void add_node(const thread::AsyncCopy& copy) {
        add_access(copy.source, {.bits = copy.bytes * 8}, false, loops_.runs(), false);
        add_stage(copy.target.buffer);
    }

    void add_node(const thread::TensorCopy& copy) {
        const thread::TensorMap& map = kernel_.tensor_maps[copy.map];
        const double bytes = loops_.runs() * warps() * static_cast<double>(element_count(map.box)) *
                             storage_bits(map.tensor->dtype) / 8;
        line()[Unit::cache] += bytes;
        Traffic& traffic = result_.traffic[{map.tensor, !copy.barrier, span_.line}];
        traffic.used_bytes += bytes;
        traffic.moved_bytes += bytes;
        issue({2}, loops_.runs());
        if (copy.barrier) {
            add_stage(copy.shared.buffer);
        }
    }

    void add_node(const thread::Multiply& multiply) {
        const Instruction& row = *multiply.instruction;
        const double times = loops_.runs() * warps() / std::max(row.threads / warp_size, 1);
        const int bits = storage_bits(row.a.dtype);
        const double depth = row.k / (row.metadata ? 2.0 : 1.0);
        const double products = row.m * row.n * depth * bits / 16;  // as many of float16 take as long
        const double share = row.family == Family::mma ? gpu_.mma_sync_share : 1;
        const double cycles = products / target_of(gpu_.arch).float16_products / share;
        result_.float16_flops += 2 * products * times;
        result_.rated_flops += 2 * products * times / share;
        line()[Unit::tensor] += cycles * times;
        const double rows = (std::holds_alternative<thread::Descriptor>(multiply.a) ? row.m * depth : 0) +
                            (std::holds_alternative<thread::Descriptor>(multiply.b) ? row.n * row.k : 0);
        const double reading = rows * bits / 8 / bank_line_bytes;
        line()[Unit::shared] += reading * times;
        issue({1}, loops_.runs());
        if (row.family == Family::mma) {
            delay(cycles * schedulers * loops_.runs());
        } else {
            tensor_free_ = std::max(tensor_free_, clock_) +
                           (std::max(cycles, reading) * loops_.runs() / loops_.rolled_runs());
        }
    }

    void add_node(const thread::Commit& commit) {
        if (commit.queue == thread::Queue::wgmma) {
            groups_.push_back(tensor_free_ + multiply_drain_cycles);
        }
    }

    void add_node(const thread::Wait& wait) {
        while (wait.queue == thread::Queue::wgmma && std::ssize(groups_) > wait.pending) {
            delay(std::max(groups_.front() - clock_, 0.0) * loops_.rolled_runs());
            groups_.pop_front();
        }
    }

    template <typename Node>
    void add_node(const Node& /*node*/) {
        issue({1}, loops_.runs());
        if constexpr (std::is_same_v<Node, thread::Barrier> || std::is_same_v<Node, thread::NamedBarrier> ||
                      std::is_same_v<Node, thread::MbarrierWait> ||
                      std::is_same_v<Node, thread::ProxyFence>) {
            delay(loops_.runs() * gpu_.latencies.barrier);
            has_waited_ = false;
        }
    }

    const thread::Kernel& kernel_;
    const Gpu& gpu_;
    SampleValues& values_;
    Runners runners_;
    LoopNest loops_{values_};
    std::unordered_map<const Variable*, double> changes_;  // how often each does
    Var counter_ = make_index("trip", guessed_trips);
    Span span_;
    bool is_on_path_ = true;
    bool has_waited_ = false;
    int64_t register_bytes_ = 0;
    int64_t most_register_bytes_ = 0;

    // In cycles, with each loop counted once.
    double clock_ = 0;
    double tensor_free_ = 0;
    std::deque<double> groups_;  // when each group of multiplies in flight ends

    double looped_path_ = 0;
    std::vector<std::tuple<Span, double, double>> staged_loops_;  // with their iterations and stages
    TileDemand result_;
};

// With an order of tiles, the grid's extents are not known here, so they are taken from some tiles.
void choose_block(const thread::Kernel& kernel, const std::array<int64_t, 3>& grid, SampleValues& values) {
    constexpr int64_t samples = 61;
    constexpr int64_t scattering = 2654435761;
    const int64_t tiles =
        kernel.tile_order ? std::max<int64_t>(values.at(kernel.tile_order->tiles, 0), 1) : 0;
    for (size_t axis = 0; axis < grid.size(); ++axis) {
        std::vector<int64_t> indices{(grid.at(axis) - 1) / 2};
        for (int64_t sample = 0; tiles > 0 && sample < samples; ++sample) {
            indices.resize(sample);
            values.set(kernel.tile_order->tile, sample * scattering % tiles);
            indices.push_back(values.at(kernel.tile_order->indices.at(axis), 0));
        }
        const auto [least, most] = std::ranges::minmax(indices);
        values.set(kernel.block_indices.at(axis), (least + most) / 2);
    }
}

}  // namespace

TileDemand demand_of(const thread::Kernel& kernel, const Gpu& gpu, const ScalarValues& scalars,
                     const std::array<int64_t, 3>& grid) {
    SampleValues values(kernel.thread_index);
    for (const Var& scalar : kernel.scalars) {
        if (const auto given = scalars.find(scalar->name); given != scalars.end()) {
            values.set(scalar, static_cast<int64_t>(given->second));
        }
    }
    choose_block(kernel, grid, values);
    return Walk(kernel, gpu, values).demand();
}

}  // namespace warpglass::estimate
