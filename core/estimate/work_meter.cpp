#include "core/estimate/work_meter.h"

#include <algorithm>
#include <utility>

#include "core/estimate/block_course.h"
#include "core/ir/thread_walk.h"

namespace warpglass::estimate {
namespace {

constexpr double ptxas_unrolling = 4;

bool feeds_its_own_address(const thread::Store& store) {
    bool found = false;
    for_each_node(store.value, [&](const Expr& node) {
        if (node->buffer && node->buffer->scope == Scope::global) {
            for_each_node(node->arguments[0],
                          [&](const Expr& inner) { found = found || inner->buffer == store.target.buffer; });
        }
    });
    return found;
}

bool is_float_product(const Expr& expr) {
    return is_operation(expr, Op::multiply) && is_float(expr->dtype);
}

}  // namespace

std::vector<Work> WorkMeter::measure(const thread::Statement& statement, const Runners& runners,
                                     bool converts_layout) {
    runners_ = runners;
    stores_.clear();
    add(statement);
    std::vector<Work> found;
    for (auto& [line, work] : std::exchange(lines_, {})) {
        if (converts_layout && work.demand.amounts[Unit::shared] > 0) {
            work.wastes = {{Cause::conversion, nullptr,
                            say("Its values change threads here, in a layout conversion. Give the statements "
                                "that share them the same layout."),
                            work.demand}};
        }
        found.push_back(std::move(work));
    }
    return found;
}

void WorkMeter::end_batch() {
    waited_ = 0;
    values_.end_batch();
}

Work& WorkMeter::work() {
    Work& found = lines_[span_.line];
    found.span = found.span.line == 0 ? span_ : found.span;
    return found;
}

// Unrolled iterations are independent of each other, and a loop's are not.
void WorkMeter::issue(const InstructionCost& cost, double times) {
    Work& own = work();
    meter_issue(cost, times, warps(), own);
    own.demand.busy +=
        times * cost.issued * std::max(dependent_cycles * loops_.rolled_runs() / loops_.runs(), 1.0);
}

// Returns how often the value changes: 0 for one that unrolling makes a constant.
double WorkMeter::add_value(const Expr& expr) {
    if (expr->kind == ExprKind::variable) {
        const auto known = changes_.find(expr->variable.get());
        return known != changes_.end() ? known->second : 1;
    }
    if (expr->kind == ExprKind::load) {
        const double stores = std::min(stores_[storage_of(expr->buffer).get()], loops_.runs());
        double times = stores;
        for_each_node(expr, [&](const Expr& node) {
            if (node->buffer && times < loops_.runs()) {
                times = std::max(times, loops_.distinct_runs(values_.without_loads(node->arguments[0]),
                                                             runners_.lanes.front()));
            }
        });
        add_access({expr->buffer, expr->arguments[0]}, {.bits = storage_bits(expr->dtype)}, false, times);
        return times;
    }
    double times = 0;
    bool is_free = false;
    for (const Expr& argument : expr->arguments) {
        const double own = add_value(argument);
        times = std::max(times, own);
        is_free = is_free ||
                  (is_operation(expr, Op::select) && &argument == expr->arguments.data() && own == 0) ||
                  ((is_operation(expr, Op::add) || is_operation(expr, Op::subtract)) &&
                   is_float_product(argument) && own >= loops_.runs());
    }
    if (expr->kind == ExprKind::operation && !is_free) {
        issue(expr->dtype == DType::float64 ? in_float64(cost_of(*expr), gpu_.arch) : cost_of(*expr), times);
    }
    return times;
}

// An array whose index is not a constant lives in local memory, and so does a part of those that spill.
void WorkMeter::add_registers(const thread::Address& address, double words, bool writes, bool moves_whole) {
    const BufferRef& array = storage_of(address.buffer);
    const bool spills = pressure_.spilled() > 0 && std::ranges::count(pressure_.arrays, array) > 0;
    const Sources sources = as_integer(address.index) ? Sources{} : values_.sources_of(address.index);
    const bool is_indexed = sources.thread || sources.unknown;
    if (!spills && !is_indexed) {
        return;
    }
    const double times =
        words * (is_indexed || moves_whole ? 1 : static_cast<double>(pressure_.spilled()) / pressure_.needed);
    Waste waste{Cause::spills, spills ? nullptr : array,
                spills ? say("A thread needs about {0} registers and can have {1}, so the rest spill to "
                             "local memory. Use more threads or smaller tiles.",
                             pressure_.needed, pressure_.allowed)
                       : say("`{0}` has an index that is not a constant, so it lives in local memory. Unroll "
                             "the loop, or use shared memory.",
                             array->name),
                local_memory_demand(times, warps(), writes)};
    work().demand.add(waste.demand);
    add_waste(work(), std::move(waste));
}

double WorkMeter::overlapping_iterations() const {
    const Loop* loop = loops_.rolled();
    return loop != nullptr && loop->overlaps_loads
               ? std::min(ptxas_unrolling, static_cast<double>(loop->trips))
               : 1;
}

// Loads that follow one another are waited for once, unless one needs another's result.
void WorkMeter::wait_for_load(const thread::Address& address, double missing) {
    if (values_.sources_of(address.index).batch == values_.batch()) {
        end_batch();
    }
    const double share = std::min(missing * overlapping_iterations(), 1.0);
    if (share > waited_) {
        const double waits =
            (share - std::exchange(waited_, share)) * loops_.rolled_runs() / overlapping_iterations();
        const bool is_near = std::ranges::count(prefetched_, address.buffer) > 0;
        work().demand.waits += is_near ? 0 : waits;
        work().demand.stalled += is_near ? waits * gpu_.latencies.cache : 0;
    }
}

void WorkMeter::add_access(const thread::Address& address, Request request, bool writes, double times) {
    const Scope scope = address.buffer->scope;
    if (scope == Scope::local) {
        add_registers(address, times * request.bits / 32, writes);
        stores_[storage_of(address.buffer).get()] += writes ? times : 0;
    }
    if (scope != Scope::global && scope != Scope::shared) {
        return;
    }
    if (address.index->reads_memory) {
        add_value(address.index);
    }
    issue({scope == Scope::global ? 2.0 : 1.0}, times);
    if (scope == Scope::global) {
        const double missing =
            meter_global(place(), address, std::move(request), writes, times, work(), work().demand);
        if (!writes) {
            wait_for_load(address, missing);
        }
    } else {
        meter_shared(place(), address, std::move(request), times, work());
        work().demand.stalled +=
            writes ? 0
                   : std::min(times, loops_.rolled_runs()) * gpu_.latencies.shared / overlapping_iterations();
    }
}

void WorkMeter::add(const thread::Block& block) {
    for (const thread::Statement& statement : block) {
        add(statement);
    }
}

void WorkMeter::add(const thread::Statement& statement) {
    span_ = statement.span.line > 0 ? statement.span : kernel_.span;
    if (is_one_of<thread::For, thread::While>(statement)) {
        add_loop(statement);
        return;
    }
    std::visit([&](const auto& node) { add_node(node); }, statement.node);
    follow_values(statement, values_);
}

void WorkMeter::add_loop(const thread::Statement& statement) {
    Loop loop = loop_of(statement, values_, runners_.lanes.front());
    if (loop.is_guessed) {
        guessed_loops_.push_back(span_);
    }
    if (loop.trips <= 0) {
        return;
    }
    loop.overlaps_loads =
        !loop.unrolled && !thread::holds(statement, is_one_of<thread::While, thread::Shuffle, thread::Break>);
    loops_.enter(loop);
    changes_[loop.variable.get()] = loop.unrolled ? 0 : loops_.runs();
    if (!loop.unrolled) {
        end_batch();
        issue({2 / overlapping_iterations()}, loops_.runs());
    }
    if (const auto* tested = std::get_if<thread::While>(&statement.node)) {
        add_value(tested->condition);
    }
    add(*thread::child_blocks(statement).front());
    loops_.leave();
}

void WorkMeter::add_for(Runners runners, const thread::Block& block) {
    if (!runners.lanes.empty()) {
        std::swap(runners_, runners);
        add(block);
        runners_ = std::move(runners);
    }
}

// Where unknown data decides, both ways count.
void WorkMeter::add_node(const thread::If& branch) {
    add_value(branch.condition);
    const Sources sources = values_.sources_of(branch.condition);
    const Expr condition = values_.without_loads(branch.condition);
    if (sources.unknown || !sources.thread) {
        for (const bool truth : {true, false}) {
            if (sources.unknown || (values_.at(condition, 0) != 0) == truth) {
                add(truth ? branch.then_body : branch.else_body);
            }
        }
        return;
    }
    add_for(those_with(runners_, condition, true, values_), branch.then_body);
    if (!branch.else_body.empty()) {
        add_for(those_with(runners_, condition, false, values_), branch.else_body);
    }
}

void WorkMeter::add_node(const thread::Step& step) {
    add(step.body);
}

void WorkMeter::add_node(const thread::Let& let) {
    changes_[let.variable.get()] = add_value(let.value);
}

void WorkMeter::add_node(const thread::Store& store) {
    const BufferRef& buffer = store.target.buffer;
    const double times = add_value(store.value);
    if (store.value->kind == ExprKind::operation && buffer->scope == Scope::local) {
        issue(cost_of(*store.value), times > 0 ? loops_.runs() - std::min(times, loops_.runs()) : 0);
    }
    add_access(store.target, {.bits = storage_bits(buffer->dtype), .atomic = store.atomic}, true,
               loops_.runs());
    if (is_integer_scalar(*buffer) && feeds_its_own_address(store)) {
        work().demand.waits += loops_.rolled_runs() * (1 - (1 / overlapping_iterations()));
    }
}

void WorkMeter::add_node(const thread::Move& move) {
    add_access(move.source, {.bits = move.bytes * 8}, false, loops_.runs());
    add_access(move.target, {.bits = move.bytes * 8}, true, loops_.runs());
}

void WorkMeter::add_node(const thread::Atomic& atomic) {
    add_value(atomic.value);
    add_access(atomic.target, {.bits = storage_bits(atomic.value->dtype), .atomic = true}, true,
               loops_.runs());
    if (atomic.previous && atomic.target.buffer->scope == Scope::global) {
        wait_for_load(atomic.target, 1);
    }
}

void WorkMeter::add_node(const thread::Shuffle& shuffle) {
    add_value(shuffle.value);
    issue({1}, loops_.runs());
    work().demand.amounts[Unit::shared] += loops_.runs() * warps();
    work().demand.stalled += loops_.rolled_runs() * gpu_.latencies.shuffle;
    changes_[shuffle.result.get()] = loops_.runs();
}

void WorkMeter::add_node(const thread::MatrixMove& move) {
    const Family family = move.instruction->family;
    if (family == Family::ldmatrix || family == Family::stmatrix) {
        add_access(move.row, {.bits = 128, .matrix = move.instruction}, family == Family::stmatrix,
                   loops_.runs());
    } else {
        issue({1}, loops_.runs());
    }
}

void WorkMeter::add_node(const thread::AsyncCopy& copy) {
    issue({2}, loops_.runs());
    meter_global(place(), copy.source, {.bits = copy.bytes * 8}, false, loops_.runs(), work(),
                 work().in_flight);
}

void WorkMeter::add_node(const thread::TensorCopy& copy) {
    issue({2}, loops_.runs());
    work().demand.stalled += loops_.runs() * gpu_.latencies.tma_issue;
    meter_box(place(), copy, work());
}

void WorkMeter::add_node(const thread::Multiply& multiply) {
    const Instruction& row = *multiply.instruction;
    const double times =
        loops_.runs() *
        (row.family == Family::tcgen05_mma ? runners_.threads() : warps() * warp_size / row.threads);
    meter_multiply(row, times, gpu_, std::holds_alternative<thread::Descriptor>(multiply.a),
                   std::holds_alternative<thread::Descriptor>(multiply.b), work());
    issue({1}, loops_.runs());
    if (multiply.c.buffer->scope == Scope::local) {
        const double words = loops_.runs() * row.m * row.n / row.threads;
        // A wgmma needs all its accumulators in registers at once, so they take turns there.
        add_registers(multiply.c, words, false, row.family == Family::wgmma);
        add_registers(multiply.c, words, true, row.family == Family::wgmma);
    }
    if (row.family == Family::mma) {
        const double chained = loops_.runs() * loops_.rolled_runs() /
                               loops_.distinct_runs(multiply.c.index, runners_.lanes.front());
        work().demand.busy += chained * gpu_.latencies.mma_sync;
        return;
    }
    work().multiplies += loops_.runs();
}

void WorkMeter::add_node(const thread::ProxyFence& /*fence*/) {
    issue({1}, loops_.runs());
    work().demand.stalled += loops_.runs() * gpu_.latencies.proxy_fence;
}

void WorkMeter::add_node(const thread::Prefetch& prefetch) {
    issue({2}, loops_.runs());
    add_once(prefetched_, prefetch.tensor);
}

}  // namespace warpglass::estimate
