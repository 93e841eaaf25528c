#include "core/eval/device/reducers.h"

#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/ir/enum_facts.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

bool is_element(const Expr& expr, const BufferRef& buffer, const std::vector<Expr>& indices) {
    return expr->kind == ExprKind::load && expr->buffer == buffer &&
           std::equal(indices.begin(), indices.end(), expr->arguments.begin(), expr->arguments.end(), same);
}

bool is_use_of(const Expr& index, const Var& variable) {
    return index->kind == ExprKind::variable && index->variable == variable;
}

// Whether all iterations, and all threads, give the index one value.
bool is_invariant(const Expr& index, const tile::Parallel& loop, const Var& thread) {
    const auto is_used = [&](const Var& variable) { return variable && depends_on(index, variable); };
    bool varies = index->reads_memory || is_used(thread) || std::ranges::any_of(loop.variables, is_used);
    tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
        varies = varies || is_used(tile::variable_bound_by(statement));
    });
    return !varies;
}

bool follows_the_loop(const std::vector<Expr>& indices, const tile::Parallel& loop, const Var& thread) {
    const std::vector<Var>& variables = loop.variables;
    auto next = variables.begin();
    for (const Expr& index : indices) {
        if (!is_invariant(index, loop, thread)) {
            next = std::find_if(next, variables.end(),
                                [&](const Var& variable) { return is_use_of(index, variable); });
            if (next == variables.end()) {
                return false;
            }
            ++next;
        }
    }
    return true;
}

Expr uncast(const Expr& expr) {
    return expr->kind == ExprKind::operation && expr->op == Op::cast ? expr->arguments[0] : expr;
}

// `r[i] = r[i] + x`, perhaps computed in a wider dtype.
bool is_update(const tile::Store& store, tile::ReduceOp op) {
    const Expr value = uncast(store.value);
    if (value->kind != ExprKind::operation || value->arguments.size() != 2) {
        return false;
    }
    const bool first = is_element(uncast(value->arguments[0]), store.buffer, store.indices);
    const bool second = is_element(uncast(value->arguments[1]), store.buffer, store.indices);
    return value->op == operation_of(op)
               ? first != second
               : op == tile::ReduceOp::sum && value->op == Op::subtract && first && !second;
}

tile::Atomic as_atomic(const tile::Store& update, tile::ReduceOp op, Span span) {
    constexpr auto atomics = std::to_array<std::pair<Op, AtomicOp>>({{Op::add, AtomicOp::add},
                                                                     {Op::maximum, AtomicOp::maximum},
                                                                     {Op::minimum, AtomicOp::minimum},
                                                                     {Op::bit_and, AtomicOp::bit_and},
                                                                     {Op::bit_or, AtomicOp::bit_or}});
    const auto* atomic = std::ranges::find(atomics, operation_of(op), &std::pair<Op, AtomicOp>::first);
    if (atomic == atomics.end()) {
        refuse(Code::unsupported, span,
               say("The reducer `{0}` can be indexed only by constants and by the loop's own variables, "
                   "in their order.",
                   update.buffer->name));
    }
    const Expr value = uncast(update.value);
    const bool is_first = is_element(uncast(value->arguments[0]), update.buffer, update.indices);
    const Expr& given = value->arguments[is_first ? 1 : 0];
    return {atomic->second, update.buffer, update.indices,
            cast(value->op == Op::subtract ? operation(Op::negate, {given}) : given, update.buffer->dtype)};
}

void divert_in(Interpreter& in, tile::Block& block, const tile::Parallel& loop, const Reducers& reducers,
               std::vector<PartialResults>& partials) {
    for (tile::Statement& statement : block) {
        for (tile::Block* inner : tile::child_blocks(statement)) {
            divert_in(in, *inner, loop, reducers, partials);
        }
        auto* store = std::get_if<tile::Store>(&statement.node);
        const auto reducer = store != nullptr ? reducers.find(store->buffer.get()) : reducers.end();
        if (reducer == reducers.end() || !is_update(*store, reducer->second)) {
            continue;
        }
        if (!follows_the_loop(store->indices, loop, in.builder->kernel.thread_index)) {
            statement.node = as_atomic(*store, reducer->second, statement.span);
            continue;
        }
        const BufferRef scratch = in.builder->scratch(store->buffer->name + "_parts", store->buffer->dtype,
                                                      Scope::fragment, loop.extents);
        in.builder->emit(tile::Fill{tile::whole(scratch),
                                    constant(identity_of(reducer->second, scratch->dtype), scratch->dtype)},
                         "fill");
        partials.push_back({reducer->second, store->buffer, scratch, store->indices, loop.variables});
        std::vector<Expr> own;
        std::transform(loop.variables.begin(), loop.variables.end(), std::back_inserter(own), use);
        const Expr value = rewrite(store->value, [&](const Expr& node) {
            return is_element(node, store->buffer, store->indices) ? load(scratch, own) : node;
        });
        *store = {scratch, own, value};
    }
}

}  // namespace

std::optional<tile::ReduceOp> reduction_into(const BufferRef& fragment, const tile::Parallel& loop,
                                             const Var& thread) {
    using enum tile::ReduceOp;
    const auto accesses = std::ranges::count(tile::all_accesses(loop.body), fragment, &tile::Access::buffer);
    for (const tile::ReduceOp op : {sum, maximum, minimum, bit_and, bit_or, bit_xor}) {
        int updates = 0;
        tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
            const auto* store = std::get_if<tile::Store>(&statement.node);
            const bool is_own =
                store != nullptr && store->buffer == fragment && store->value == uncast(store->value);
            updates +=
                is_own && is_update(*store, op) && follows_the_loop(store->indices, loop, thread) ? 1 : 0;
        });
        if (2 * updates == accesses) {
            return op;
        }
    }
    return std::nullopt;
}

std::vector<PartialResults> divert_reducer_updates(Interpreter& in, tile::Parallel& loop,
                                                   const Reducers& reducers) {
    std::vector<PartialResults> partials;
    if (!reducers.empty()) {
        divert_in(in, loop.body, loop, reducers, partials);
    }
    return partials;
}

void combine_partial_results(Interpreter& in, const PartialResults& partial) {
    const tile::ReduceOp op = partial.op;
    const Shape extents = static_shape(*partial.scratch);
    tile::Region target{.buffer = partial.reducer, .span = in.statement};
    std::vector<bool> kept(extents.size());
    for (const Expr& index : partial.indices) {
        const auto place = std::find_if(partial.variables.begin(), partial.variables.end(),
                                        [&](const Var& variable) { return is_use_of(index, variable); });
        const auto axis = static_cast<size_t>(place - partial.variables.begin());
        target.offsets.push_back(axis < kept.size() ? integer(0) : index);
        target.extents.push_back(axis < kept.size() ? extents[axis] : 1);
        if (axis < kept.size()) {
            kept[axis] = true;
        }
    }
    BufferRef source = partial.scratch;
    if (std::find(kept.begin(), kept.end(), false) == kept.end()) {
        // Nothing is reduced, so an axis of 1 stands in.
        Buffer padded = *source;
        padded.shape.push_back(integer(1));
        padded.alias_of = source;
        source = in.builder->allocate(std::move(padded));
        kept.push_back(false);
    }
    for (size_t axis = kept.size(); axis-- > 0;) {
        if (kept[axis]) {
            continue;
        }
        const bool is_last =
            std::find(kept.begin(), kept.end(), false) == kept.begin() + static_cast<ptrdiff_t>(axis);
        Shape rest = static_shape(*source);
        rest.erase(rest.begin() + static_cast<ptrdiff_t>(axis));
        const BufferRef next =
            is_last ? nullptr : in.builder->scratch(source->name, source->dtype, Scope::fragment, rest);
        in.builder->emit(tile::Reduce{op, tile::whole(source), is_last ? target : tile::whole(next),
                                      static_cast<int>(axis), !is_last},
                         "reducer_update");
        source = next;
    }
}

}  // namespace warpglass::eval
