#include "core/estimate/tile_demand.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"
#include "core/estimate/instruction_costs.h"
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
constexpr int64_t most_tried_iterations = 128;

struct Loop {
    Var variable;
    int64_t start = 0;
    int64_t step = 1;
    int64_t trips = 1;
    bool unrolled = false;
    bool overlaps_loads = false;  // nothing keeps ptxas from issuing those of several iterations together
    bool waits_for_loads = false;
    double ahead = 0;  // the fewest stages that its asynchronous loads have

    int64_t middle() const { return start + (trips / 2 * step); }
};

// Those that run a statement.
struct Runners {
    std::vector<int> lanes;    // of one warp that stands for all
    std::vector<int> leaders;  // the first thread of each warp
};

Runners runners_of(ThreadRange threads) {
    Runners runners;
    for (int thread = threads.first; thread < threads.first + threads.count; ++thread) {
        if (thread / warp_size == threads.first / warp_size) {
            runners.lanes.push_back(thread);
        }
        if (thread == threads.first || thread % warp_size == 0) {
            runners.leaders.push_back(thread);
        }
    }
    return runners;
}

bool orders_loads(const thread::Block& body) {
    bool found = false;
    thread::for_each_statement(body, [&](const thread::Statement& statement) {
        found = found || is_one_of<thread::Barrier, thread::NamedBarrier, thread::MbarrierWait,
                                   thread::Shuffle, thread::Break>(statement);
    });
    return found;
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

    double warps() const { return static_cast<double>(runners_.leaders.size()); }

    // How often the loops up to this depth come round.
    double runs(size_t depth) const {
        double product = 1;
        for (size_t at = 0; at < depth; ++at) {
            product *= static_cast<double>(loops_[at].trips);
        }
        return product;
    }
    double runs() const { return runs(loops_.size()); }

    // Up to the innermost loop that stays a loop.
    size_t rolled_depth() const {
        return loops_.rend() -
               std::find_if(loops_.rbegin(), loops_.rend(), [](const Loop& loop) { return !loop.unrolled; });
    }

    void delay(double cycles) {
        if (is_on_path_) {
            line()[Unit::path] += cycles;
            clock_ += cycles / runs(rolled_depth());
            looped_path_ += rolled_depth() > 0 ? cycles : 0;
        }
    }

    // Unrolled iterations are independent of each other, and a loop's are not.
    void issue(const InstructionCost& cost, double times) {
        line()[Unit::issue] += cost.issued * times * warps() / schedulers;
        line()[Unit::special] += cost.special * times * warps() * special_cycles;
        line().instructions += cost.issued * times;
        const double gap = std::max(dependent_cycles * runs(rolled_depth()) / runs(), 1.0);
        delay(times * std::max(cost.issued * gap, cost.special * special_cycles * schedulers));
    }

    // ptxas computes a value once for each that it can take within the unrolled loops.
    double distinct_runs(const Expr& index) {
        const size_t outer = rolled_depth();
        const auto count = static_cast<int64_t>(runs() / runs(outer));
        if (count == 1 || count > most_tried_iterations) {
            return runs();
        }
        std::set<int64_t> found;
        for (int64_t number = 0; number < count; ++number) {
            int64_t rest = number;
            for (size_t at = outer; at < loops_.size(); rest /= loops_[at++].trips) {
                values_.set(loops_[at].variable,
                            loops_[at].start + (rest % loops_[at].trips * loops_[at].step));
            }
            found.insert(values_.at(index, runners_.lanes.front()));
        }
        for (size_t at = outer; at < loops_.size(); ++at) {
            values_.set(loops_[at].variable, loops_[at].middle());
        }
        return runs(outer) * static_cast<double>(found.size());
    }

    // Returns how often the value changes: 0 for one that unrolling makes a constant.
    double add_value(const Expr& expr) {
        if (expr->kind == ExprKind::variable) {
            const auto known = changes_.find(expr->variable.get());
            return known != changes_.end() ? known->second : 1;
        }
        if (expr->kind == ExprKind::load) {
            const double times = distinct_runs(values_.without_loads(expr->arguments[0]));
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

    // The share of a sector or a granule that is new, where the next iteration comes back to it.
    double novelty(const Expr& index, const Request& request, int bits, int64_t bytes) {
        const int thread = request.lanes.front().thread;
        const int64_t here = values_.at(index, thread);
        int64_t nearest = bytes * 8;
        for (const Loop& loop : loops_) {
            values_.set(loop.variable, loop.middle() + ((loop.middle() == loop.start ? 1 : -1) * loop.step));
            const int64_t apart = std::abs(values_.at(index, thread) - here) % (int64_t{1} << 40) * bits;
            values_.set(loop.variable, loop.middle());
            if (apart > 0 && loop.trips > 1) {
                nearest = std::min(nearest, std::max(apart, bytes * 8 / loop.trips));
            }
        }
        return static_cast<double>(nearest) / static_cast<double>(bytes * 8);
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
                                      novelty(index, request, storage_bits(address.buffer->dtype), bytes));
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
        const size_t depth = rolled_depth();
        const bool is_dependent = values_.is_from_data(address.index);
        if (!std::exchange(has_waited_, true) || is_dependent) {
            const bool overlaps = depth > 0 && loops_[depth - 1].overlaps_loads && !is_dependent;
            const double waits =
                runs(depth) /
                (overlaps ? std::min(ptxas_unrolling, static_cast<double>(loops_[depth - 1].trips)) : 1);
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
        delay(writes ? 0 : std::min(times, runs(rolled_depth())) * gpu_.latencies.shared);
    }

    void add_stage(const BufferRef& target) {
        const auto allocation = std::ranges::find(kernel_.shared, target, &thread::SharedAllocation::buffer);
        const double stages = allocation != kernel_.shared.end() ? allocation->stages : 1;
        if (const size_t depth = rolled_depth(); depth > 0) {
            Loop& loop = loops_[depth - 1];
            loop.ahead = std::exchange(loop.waits_for_loads, true) ? std::min(loop.ahead, stages) : stages;
        } else if (!std::exchange(has_waited_, true)) {
            line()[Unit::path] +=
                kernel_.tile_order && kernel_.tile_order->persistent ? 0 : gpu_.latencies.memory;
        }
    }

    // A stage is busy while it loads and while it is used, so the threads stall where all the stages together
    // cannot cover both.
    void add_waits_for_stages() {
        for (const auto& [span, trips, stages] : staged_loops_) {
            span_ = span;
            const double stall = ((trips * gpu_.latencies.memory) + looped_path_) / stages - looped_path_;
            const bool fills_anew = !kernel_.tile_order || !kernel_.tile_order->persistent;
            line()[Unit::path] +=
                std::max(stall, 0.0) + (fills_anew && stages > 1 ? gpu_.latencies.memory : 0);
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

    void add_loop(Loop loop, const thread::Block& body) {
        if (loop.trips <= 0) {
            return;
        }
        const Span span = span_;
        values_.set(loop.variable, loop.middle());
        loops_.push_back(loop);
        changes_[loop.variable.get()] = loop.unrolled ? 0 : runs();
        if (!loop.unrolled) {
            has_waited_ = false;
            issue({2 / (loop.overlaps_loads ? ptxas_unrolling : 1)}, runs());
        }
        add_scope(body);
        if (!loop.unrolled) {
            // A multiply that is still in flight holds up the next iteration's.
            span_ = span;
            delay(std::max(tensor_free_ - clock_, 0.0) * runs());
            clock_ = std::max(clock_, tensor_free_);
            groups_.clear();
        }
        if (loops_.back().waits_for_loads) {
            staged_loops_.emplace_back(span, runs(), loops_.back().ahead);
        }
        loops_.pop_back();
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

    Runners those_with(const Expr& condition, bool truth) {
        const auto differs = [&](int thread) { return (values_.at(condition, thread) != 0) != truth; };
        Runners chosen = runners_;
        std::erase_if(chosen.lanes, differs);
        std::erase_if(chosen.leaders, differs);
        if (chosen.lanes.empty() && !chosen.leaders.empty()) {
            const int first = chosen.leaders.front();
            chosen.lanes = runners_of({first, warp_size - (first % warp_size)}).lanes;
            std::erase_if(chosen.lanes, differs);
        } else if (!chosen.lanes.empty() && std::ranges::count(chosen.leaders, chosen.lanes.front()) == 0) {
            chosen.leaders.push_back(chosen.lanes.front());
        }
        return chosen;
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
            const bool is_helper = !branch.else_body.empty() ||
                                   (branch.role->count >= warp_size && !has_multiplies(branch.then_body) &&
                                    has_multiplies(kernel_.body));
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
            const Runners chosen = those_with(condition, truth);
            add_for(chosen, truth ? branch.then_body : branch.else_body,
                    !chosen.lanes.empty() && chosen.lanes.front() < first + warp_size);
        }
    }

    static bool has_multiplies(const thread::Block& block) {
        bool found = false;
        thread::for_each_statement(block, [&](const thread::Statement& statement) {
            found = found || is_one_of<thread::Multiply>(statement);
        });
        return found;
    }

    void add_node(const thread::Step& step) {
        const int64_t outside = register_bytes_;
        add(step.body);
        register_bytes_ = outside;
    }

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
            issue(cost_of(*store.value), times > 0 ? runs() - std::min(times, runs()) : 0);
        }
        add_access(store.target, {.bits = storage_bits(buffer->dtype), .atomic = store.atomic}, true, runs());
        if (is_scalar && !is_float(buffer->dtype)) {
            // The next iteration's address may need it.
            const bool was_from_data = values_.is_from_data(load(buffer, {integer(0)}));
            values_.assign(buffer, store.value);
            if (!was_from_data && rolled_depth() > 0 && feeds_its_own_address(store)) {
                const double waits = runs(rolled_depth()) * (1 - (1 / ptxas_unrolling));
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
        add_access(move.source, {.bits = move.bytes * 8}, false, runs());
        add_access(move.target, {.bits = move.bytes * 8}, true, runs());
    }

    void add_node(const thread::Atomic& atomic) {
        add_value(atomic.value);
        add_access(atomic.target, {.bits = storage_bits(atomic.value->dtype), .atomic = true}, true, runs());
    }

    void add_node(const thread::Shuffle& shuffle) {
        add_value(shuffle.value);
        issue({1}, runs());
        line()[Unit::shared] += runs() * warps();
        delay(runs(rolled_depth()) * gpu_.latencies.shared);
        changes_[shuffle.result.get()] = runs();
        values_.define(shuffle.result, shuffle.value);
    }

    void add_node(const thread::MatrixMove& move) {
        const Family family = move.instruction->family;
        if (family == Family::ldmatrix || family == Family::stmatrix) {
            add_access(move.row, {.bits = 128, .matrix = move.instruction}, family == Family::stmatrix,
                       runs());
        } else {
            issue({1}, runs());
        }
    }

    void add_node(const thread::AsyncCopy& copy) {
        add_access(copy.source, {.bits = copy.bytes * 8}, false, runs(), false);
        add_stage(copy.target.buffer);
    }

    void add_node(const thread::TensorCopy& copy) {
        const thread::TensorMap& map = kernel_.tensor_maps[copy.map];
        const double bytes = runs() * warps() * static_cast<double>(element_count(map.box)) *
                             storage_bits(map.tensor->dtype) / 8;
        line()[Unit::cache] += bytes;
        Traffic& traffic = result_.traffic[{map.tensor, !copy.barrier, span_.line}];
        traffic.used_bytes += bytes;
        traffic.moved_bytes += bytes;
        issue({2}, runs());
        if (copy.barrier) {
            add_stage(copy.shared.buffer);
        }
    }

    void add_node(const thread::Multiply& multiply) {
        const Instruction& row = *multiply.instruction;
        const double times = runs() * warps() / std::max(row.threads / warp_size, 1);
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
        issue({1}, runs());
        if (row.family == Family::mma) {
            delay(cycles * schedulers * runs());
        } else {
            tensor_free_ =
                std::max(tensor_free_, clock_) + (std::max(cycles, reading) * runs() / runs(rolled_depth()));
        }
    }

    void add_node(const thread::Commit& commit) {
        if (commit.queue == thread::Queue::wgmma) {
            groups_.push_back(tensor_free_ + multiply_drain_cycles);
        }
    }

    void add_node(const thread::Wait& wait) {
        while (wait.queue == thread::Queue::wgmma && std::ssize(groups_) > wait.pending) {
            delay(std::max(groups_.front() - clock_, 0.0) * runs(rolled_depth()));
            groups_.pop_front();
        }
    }

    template <typename Node>
    void add_node(const Node& /*node*/) {
        issue({1}, runs());
        if constexpr (std::is_same_v<Node, thread::Barrier> || std::is_same_v<Node, thread::NamedBarrier> ||
                      std::is_same_v<Node, thread::MbarrierWait> ||
                      std::is_same_v<Node, thread::ProxyFence>) {
            delay(runs() * gpu_.latencies.barrier);
            has_waited_ = false;
        }
    }

    const thread::Kernel& kernel_;
    const Gpu& gpu_;
    SampleValues& values_;
    Runners runners_;
    std::vector<Loop> loops_;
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
