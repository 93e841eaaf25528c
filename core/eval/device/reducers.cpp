#include "core/eval/device/reducers.h"

#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/ir/enum_facts.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

constexpr const char* update_marker = "reducer_update";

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

class LateCombination {
public:
    explicit LateCombination(Builder& builder)
        : builder_(builder), room_(most_kept_slots * builder.kernel.threads) {}

    void visit(tile::Block& block) {
        tile::Block result;
        for (tile::Statement& statement : block) {
            tile::Block after;
            if (auto* loop = std::get_if<tile::For>(&statement.node)) {
                const tile::Block original = tile::holds(statement, is_update) ? loop->body : tile::Block{};
                keep_parts(*loop, original, false, result, after);
                visit(loop->body);
            }
            result.push_back(std::move(statement));
            append(result, std::move(after));
        }
        block = std::move(result);
    }

private:
    static constexpr int64_t most_kept_slots = 64;

    static bool is_update(const tile::Statement& statement) {
        const auto* reduce = std::get_if<tile::Reduce>(&statement.node);
        return reduce != nullptr && !reduce->clear && !reduce->source.buffer->alias_of &&
               statement.operation == update_marker;
    }

    void keep_parts(tile::For& loop, const tile::Block& outermost, bool repeats, tile::Block& before,
                    tile::Block& after) {
        repeats = repeats || simplify(loop.stop - loop.start)->bounds.high > loop.step;
        for (tile::Statement& statement : loop.body) {
            if (auto* inner = std::get_if<tile::For>(&statement.node)) {
                keep_parts(*inner, outermost, repeats, before, after);
            } else if (repeats && is_update(statement)) {
                const BufferRef reducer = std::get<tile::Reduce>(statement.node).target.buffer;
                if (tile::count_accesses(outermost, reducer) == tile::count_accesses({statement}, reducer)) {
                    keep(statement, before, after);
                }
            }
        }
    }

    // The parts have the reducer's leading axes, which an update picks from, and then the update's own.
    void keep(tile::Statement& statement, tile::Block& before, tile::Block& after) {
        const auto reduce = std::get<tile::Reduce>(statement.node);
        const Shape extents = static_shape(*reduce.source.buffer);
        Shape shape = static_shape(*reduce.target.buffer);
        const ptrdiff_t leading = std::ssize(shape) - std::ssize(extents) + 1;
        Shape kept = extents;
        kept.erase(kept.begin() + reduce.axis);
        if (leading < 0 || !std::equal(kept.begin(), kept.end(), shape.begin() + leading) ||
            !std::equal(kept.begin(), kept.end(), reduce.target.extents.begin() + leading) ||
            reduce.target.buffer->alias_of ||
            std::ranges::any_of(
                reduce.target.offsets, [](const Expr& offset) { return offset->reads_memory; })) {
            return;
        }
        shape.resize(leading);
        append(shape, extents);
        if (element_count(shape) > room_) {
            return;
        }
        room_ -= element_count(shape);
        const DType dtype = reduce.source.buffer->dtype;
        const BufferRef parts =
            builder_.scratch(reduce.target.buffer->name + "_kept", dtype, Scope::fragment, shape);
        tile::Parallel loop{.extents = extents};
        std::vector<Expr> own;
        for (const int64_t extent : extents) {
            own.push_back(use(loop.variables.emplace_back(make_index("part", extent))));
        }
        std::vector<Expr> place(reduce.target.offsets.begin(), reduce.target.offsets.begin() + leading);
        append(place, own);
        const Expr value =
            binary(operation_of(reduce.op), load(parts, place), load(reduce.source.buffer, own));
        loop.body = {{tile::Store{parts, place, value}, statement.span}};
        before.push_back({tile::Fill{tile::whole(parts), constant(identity_of(reduce.op, dtype), dtype)},
                          statement.span, "fill"});
        after.push_back({tile::Reduce{reduce.op, tile::whole(parts), tile::whole(reduce.target.buffer),
                                      reduce.axis + static_cast<int>(leading), false},
                         statement.span, "finalize_reducer"});
        statement = {std::move(loop), statement.span, "Parallel"};
    }

    Builder& builder_;
    int64_t room_;  // in elements
};

}  // namespace

void combine_after_serial_loops(Interpreter& in) {
    LateCombination(*in.builder).visit(in.builder->kernel.body);
}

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
                         update_marker);
        source = next;
    }
}

}  // namespace warpglass::eval
