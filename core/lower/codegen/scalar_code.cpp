#include "core/lower/codegen/scalar_code.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/codegen/wide_run.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

constexpr int64_t longest_run = 256;

[[noreturn]] void refuse_divergent(const tile::Statement& statement, Span span) {
    refuse(Code::unsupported, span,
           say("T.{0} is done by all threads together, but here it stands in a parallel loop or under a "
               "condition that differs between threads. Move it out.",
               statement.operation));
}

// A target that lacks the instruction has no such work in flight. Each gemm is waited for where it stands.
thread::Block directive_code(const tile::Directive& directive, const Site& site) {
    const Target& target = site.target();
    switch (directive.kind) {
    case tile::Directive::Kind::commit_copies:
        return site.when(boolean(target.has_cp_async), {site.at(thread::Commit{thread::Queue::cp_async})});
    case tile::Directive::Kind::wait_for_copies:
        return site.when(boolean(target.has_cp_async),
                         {site.at(thread::Wait{thread::Queue::cp_async, directive.pending})});
    case tile::Directive::Kind::proxy_fence:
        return site.when(boolean(target.has_tma), {site.at(thread::ProxyFence{})});
    case tile::Directive::Kind::wait_for_multiplies:
        break;
    }
    return {};
}

// As libcu++ does it, seq_cst is a fence.sc before the strongest order that the instruction takes.
thread::Block ordered(thread::Atomic atomic, const Site& site) {
    if (atomic.order != MemoryOrder::seq_cst) {
        return {site.at(std::move(atomic))};
    }
    atomic.order = atomic.op == AtomicOp::load    ? MemoryOrder::acquire
                   : atomic.op == AtomicOp::store ? MemoryOrder::release
                                                  : MemoryOrder::acq_rel;
    return {site.at(thread::MemoryFence{}), site.at(std::move(atomic))};
}

// Each number that it may have gets an instruction of its own.
thread::Block named_barrier_code(const tile::NamedBarrier& barrier, const Expr& number, const Site& site) {
    thread::Block code;
    for (int64_t each = barrier.number->bounds.low; each <= barrier.number->bounds.high; ++each) {
        const thread::NamedBarrier lowered{static_cast<int>(each), barrier.threads, barrier.waits};
        append(code, site.when(simplify(equal(number, each)), {site.at(lowered)}));
    }
    return code;
}

}  // namespace

bool is_one_run(const tile::Statement& statement) {
    const auto* loop = std::get_if<tile::For>(&statement.node);
    if (loop == nullptr || (statement.operation != "vectorized" && statement.operation != "Vectorized")) {
        return false;
    }
    const Interval values = loop->variable->bounds;
    const auto assigns = [](const tile::Statement& inner) {
        return is_one_of<tile::Let, tile::Store>(inner);
    };
    return loop->step == 1 && values.low == 0 && is_constant(loop->start, 0) &&
           is_constant(loop->stop, values.high + 1) && is_power_of_two(values.high + 1) &&
           values.high < longest_run && loop->variable->dtype == DType::int32 &&
           std::ranges::all_of(loop->body, assigns);
}

ScalarCode::ScalarCode(const Site& site, Iteration iteration, Expr performs_effects)
    : site_(site), iteration_(std::move(iteration)), performs_effects_(std::move(performs_effects)) {}

void ScalarCode::redirect(tile::Access element, thread::Address registers, bool is_masked) {
    redirections_.push_back({std::move(element), std::move(registers), is_masked});
}

const ScalarCode::Redirection* ScalarCode::redirection_of(const tile::Access& element) const {
    const auto found = std::ranges::find_if(
        redirections_, [&](const Redirection& known) { return same_element(known.element, element); });
    return found == redirections_.end() ? nullptr : &*found;
}

Expr ScalarCode::lower_loads(const Expr& expr) const {
    if (!expr->reads_memory) {
        return iteration_.bind(expr);
    }
    if (expr->kind == ExprKind::load) {
        const tile::Access element{expr->buffer, expr->arguments};
        const thread::Address place = address(element);
        return select(is_inside(element), load(place.buffer, {place.index}),
                      safe_value(site_.kernel(), expr->buffer));
    }
    std::vector<Expr> arguments;
    for (const Expr& argument : expr->arguments) {
        arguments.push_back(lower_loads(argument));
    }
    return with_arguments(expr, std::move(arguments));
}

Expr ScalarCode::value(const Expr& expr) const {
    return simplify(lower_loads(expr));
}

thread::Address ScalarCode::address(const tile::Access& element) const {
    const Redirection* known = redirection_of(element);
    const thread::Address place =
        known != nullptr
            ? known->registers
            : site_.address(element.buffer, position_of(site_.kernel(), element.buffer, element.indices));
    return {place.buffer, value(place.index)};
}

Expr ScalarCode::is_inside(const tile::Access& element) const {
    const Redirection* known = redirection_of(element);
    return known != nullptr && !known->is_masked
               ? boolean(true)
               : value(in_range(site_.kernel(), element.buffer, element.indices));
}

Expr ScalarCode::may_change(const tile::Access& element) const {
    const bool is_effect = redirection_of(element) == nullptr && is_in_memory(site_.kernel(), element.buffer);
    return both(is_effect ? performs_effects_ : boolean(true), is_inside(element));
}

thread::Statement ScalarCode::store(const thread::Address& target, const Expr& value,
                                    const Site& site) const {
    const bool splits_a_byte = target.buffer->scope != Scope::local && is_sub_byte(target.buffer->dtype);
    return site.at(thread::Store{target, value, splits_a_byte && site.rules().byte_ownership});
}

thread::Address ScalarCode::barrier(const tile::BarrierSlot& slot) const {
    return {site_.lowered(slot.barriers), value(cast(slot.index, DType::int32))};
}

thread::Block ScalarCode::atomic(const tile::Atomic& atomic, const Site& site) const {
    const tile::Access element{atomic.buffer, atomic.indices};
    if (!is_in_memory(site.kernel(), atomic.buffer)) {
        refuse(
            Code::unsupported, site.span,
            say("`{0}` is private to each thread, so an atomic on it orders nothing. Use a plain assignment.",
                atomic.buffer->name));
    }
    const Expr happens = atomic.op == AtomicOp::load ? is_inside(element) : may_change(element);
    thread::Atomic update{atomic.op,       address(element), value(atomic.value),
                          atomic.previous, atomic.order,     site.kernel().fast_math};
    if (!atomic.previous || is_constant(happens, 1)) {
        return site.when(happens, ordered(update, site));
    }
    const DType dtype = atomic.buffer->dtype;
    const thread::Address kept{make_buffer(atomic.previous->name + "_if_done", dtype, Scope::local, {1}),
                               integer(0)};
    update.previous = make_variable("previous", dtype);
    thread::Block code{site.at(thread::Declare{kept.buffer}),
                       site.at(thread::Store{kept, safe_value(site.kernel(), atomic.buffer)})};
    thread::Block done = ordered(update, site);
    done.push_back(site.at(thread::Store{kept, use(update.previous)}));
    append(code, site.when(happens, std::move(done)));
    code.push_back(site.at(thread::Let{atomic.previous, load(kept.buffer, {kept.index})}));
    return code;
}

// A pointer is not masked: what the callee reaches through it is its own affair.
thread::Block ScalarCode::foreign_call(const ForeignCall& call, const Site& site) const {
    ForeignCall lowered = call;
    bool fills_registers = call.result != nullptr;
    for (ForeignArgument& argument : lowered.arguments) {
        if (argument.by_address) {
            const thread::Address place = address({argument.value->buffer, argument.value->arguments});
            fills_registers = fills_registers || (argument.writes && place.buffer->scope == Scope::local);
            argument.value = load(place.buffer, {place.index});
        } else {
            argument.value = value(argument.value);
        }
    }
    return site.when(fills_registers ? boolean(true) : performs_effects_, {site.at(std::move(lowered))});
}

thread::Block ScalarCode::vector_loop(const tile::For& loop, const Site& site) const {
    WideRun run = lower_run(site, *this, loop.body, loop.variable, boolean(true));
    for (const BufferRef& buffer : run.narrow) {
        site.note(
            say("This loop moves `{0}` one value at a time: its values are not proven to be neighbours that "
                "start on an aligned address.",
                buffer->name));
    }
    return std::move(run.code);
}

thread::Block ScalarCode::serial_loop(const tile::For& loop, const Site& site) const {
    thread::Block code;
    Expr stop = value(loop.stop);
    if (stop->reads_memory) {
        const Var bound = make_variable(loop.variable->name + "_stop", stop->dtype);
        code.push_back(site.at(thread::Let{bound, stop}));
        stop = use(bound);
    }
    code.push_back(site.at(thread::For{loop.variable, value(loop.start), stop, loop.step, loop.unrolled,
                                       statements(loop.body)}));
    return code;
}

thread::Block ScalarCode::statements(const tile::Block& block) const {
    thread::Block code;
    for (const tile::Statement& each : block) {
        append(code, statement(each));
    }
    return code;
}

thread::Block ScalarCode::statement(const tile::Statement& statement) const {
    using thread::Block;
    const Site site = site_.at_statement(statement);

    return std::visit(
        Overloaded{
            [&](const tile::Let& let) { return Block{site.at(thread::Let{let.variable, value(let.value)})}; },
            [&](const tile::Store& node) {
                const tile::Access element{node.buffer, node.indices};
                return site.when(may_change(element), {store(address(element), value(node.value), site)});
            },
            [&](const tile::Atomic& node) { return atomic(node, site); },
            [&](const tile::Shuffle& node) {
                return Block{
                    site.at(thread::Shuffle{node.mode, node.result, value(node.value), value(node.lane),
                                            node.mask ? value(node.mask) : nullptr})};
            },
            [&](const tile::WarpMultiply& node) {
                const auto first_of = [&](const tile::Region& slots) {
                    return address({slots.buffer, slots.offsets});
                };
                return Block{site.at(thread::Multiply{node.instruction, first_of(node.a), first_of(node.b),
                                                      first_of(node.c)})};
            },
            [&](const SyncWarp& sync) {
                return Block{site.at(SyncWarp{sync.mask ? value(sync.mask) : nullptr})};
            },
            [&](const tile::NamedBarrier& named) {
                return named_barrier_code(named, value(named.number), site);
            },
            [&](const tile::For& loop) {
                return is_one_run(statement) ? vector_loop(loop, site) : serial_loop(loop, site);
            },
            [&](const tile::If& branch) {
                return site.when(value(branch.condition), statements(branch.then_body),
                                 statements(branch.else_body));
            },
            [&](const tile::While& loop) {
                return Block{site.at(thread::While{value(loop.condition), statements(loop.body)})};
            },
            [&](const tile::Break&) { return Block{site.at(thread::Break{})}; },

            [&](const tile::SyncThreads&) { return thread::barrier_for(site.threads, site.span); },
            [&](const tile::SyncCluster&) { return Block{site.at(thread::ClusterBarrier{})}; },
            [&](const tile::BarrierArrive& arrive) {
                return Block{site.at(thread::MbarrierArrive{
                    .barrier = barrier(arrive.barrier),
                    .peer = arrive.peer ? value(cast(arrive.peer, DType::int32)) : nullptr})};
            },
            [&](const tile::BarrierWait& wait) {
                return Block{site.at(
                    thread::MbarrierWait{barrier(wait.barrier), value(cast(wait.parity, DType::int32) % 2)})};
            },
            [&](Print print) {
                std::ranges::for_each(print.values, [&](Expr& each) { each = value(each); });
                return site.when(performs_effects_, {site.at(std::move(print))});
            },
            [&](const Assert& check) {
                return Block{site.at(Assert{value(check.condition), check.message})};
            },
            [&](const ForeignCall& call) { return foreign_call(call, site); },
            [&](const RegisterBudget& budget) { return Block{site.at(budget)}; },
            [&](const tile::Directive& directive) { return directive_code(directive, site); },
            [&](const auto&) -> Block { refuse_divergent(statement, site.span); },
        },
        statement.node);
}

}  // namespace warpglass
