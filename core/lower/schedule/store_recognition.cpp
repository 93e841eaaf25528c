#include "core/lower/schedule/store_recognition.h"

#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/analysis/ranges.h"
#include "core/ir/index.h"
#include "core/layout/partition.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

// What a body of names, conditions and one write comes to.
struct Write {
    tile::Access element;
    Expr value;
    Expr condition = boolean(true);
    bool adds = false;
};

std::optional<Write> only_write(const tile::Block& body, Definitions names, const Expr& condition) {
    if (body.empty() || !std::all_of(body.begin(), body.end() - 1, is_one_of<tile::Let>)) {
        return std::nullopt;
    }
    std::ranges::for_each(body, [&](const tile::Statement& statement) { names.add(statement); });
    tile::Statement last = body.back();
    tile::for_each_expr(last, [&](Expr& expr) { expr = names.written_out(expr); });
    if (const auto* branch = std::get_if<tile::If>(&last.node);
        branch != nullptr && branch->else_body.empty()) {
        return only_write(branch->then_body, names, both(condition, branch->condition));
    }
    if (const auto* store = std::get_if<tile::Store>(&last.node)) {
        return Write{{store->buffer, store->indices}, store->value, condition};
    }
    const auto* atomic = std::get_if<tile::Atomic>(&last.node);
    if (atomic != nullptr && atomic->op == AtomicOp::add && !atomic->previous &&
        atomic->order == MemoryOrder::relaxed) {
        return Write{{atomic->buffer, atomic->indices}, atomic->value, condition, true};
    }
    return std::nullopt;
}

// The loop's variables by the fragment's axes, if it has an iteration for each element.
std::optional<std::vector<int>> order_in(const tile::Parallel& loop, const BufferRef& fragment) {
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        const std::optional<WalkedBox> box =
            access.buffer == fragment ? box_of({}, loop, access) : std::nullopt;
        if (box && is_whole(box->region) && box->region.extents.size() == 2) {
            return box->order;
        }
    }
    return std::nullopt;
}

// TMA takes no box that starts before the tensor, and a condition is bounded only where its index cannot
// wrap. So a start that comes from data is tested, and is then known to be in range.
Expr bound_the_start(tile::Region& box, const tile::Access& element, Expr& condition) {
    Expr is_in_range = boolean(true);
    for (size_t axis = 0; axis < box.offsets.size(); ++axis) {
        Expr& start = box.offsets[axis];
        if (start->bounds.low < 0 || start->bounds.high > max_dynamic_size) {
            const Expr bounded =
                binary(Op::minimum, binary(Op::maximum, start, integer(0)), integer(max_dynamic_size));
            const Expr index = element.indices[axis];
            const Expr safe_index = bounded + simplify(index - start);
            condition = rewrite(condition, [&](const Expr& node) {
                return node->dtype == index->dtype && provably_equal(node, index) ? safe_index : node;
            });
            is_in_range = both(is_in_range, binary(Op::equal, std::exchange(start, bounded), bounded));
        }
    }
    return is_in_range;
}

}  // namespace

std::optional<RecognisedStore> recognise_store(tile::Kernel& kernel, const Uniformity& uniformity,
                                               const tile::Statement& statement) {
    const auto& loop = std::get<tile::Parallel>(statement.node);
    const BufferRef& anchor = loop.distribution.follows;
    std::optional<Write> write =
        anchor && loop.variables.size() == 2 ? only_write(loop.body, {}, boolean(true)) : std::nullopt;
    if (!write || write->element.buffer->scope != Scope::global ||
        is_replicated(kernel.storage.at(anchor).registers.value())) {
        return std::nullopt;
    }
    const std::vector<Var> names = variables_bound_in(loop.body);
    const auto has_names = [&](const Expr& expr) { return depends_on_any(expr, names); };
    const std::optional<std::vector<int>> held = order_in(loop, anchor);
    std::optional<WalkedBox> box = box_of(uniformity, loop, write->element);
    if (!held || !box || has_names(write->value) || has_names(write->condition) ||
        std::ranges::any_of(write->element.indices, has_names) ||
        !reads_only_inputs(write->condition, changing_tensors(kernel))) {
        return std::nullopt;
    }
    const Expr is_in_range = bound_the_start(box->region, write->element, write->condition);
    const Expr hides_nothing = in_every_iteration(loop, write->condition, true);
    if (!hides_nothing || !uniformity.is_uniform(hides_nothing) || is_constant(simplify(hides_nothing), 0)) {
        return std::nullopt;
    }
    RecognisedStore store{.condition = simplify(both(is_in_range, hides_nothing)),
                          .copy = {tile::whole(anchor), box->region},
                          .adds = write->adds};
    const std::vector indices{use(loop.variables[box->order[0]]), use(loop.variables[box->order[1]])};
    const DType dtype = write->value->dtype;
    if (same(write->value, cast(load(anchor, indices), dtype))) {
        return store;
    }
    const RegisterLayout layout = project(*kernel.storage.at(anchor).registers,
                                          *held == box->order ? std::vector{0, 1} : std::vector{1, 0},
                                          {loop.extents[box->order[0]], loop.extents[box->order[1]]});
    const BufferRef values = new_fragment(kernel, write->element.buffer->name + "_values", dtype, layout);
    const tile::Parallel computing{loop.variables,
                                   loop.extents,
                                   {part_of(statement, tile::Store{values, indices, write->value})},
                                   {.follows = values}};
    store.values = {part_of(statement, tile::Declare{values}), part_of(statement, computing)};
    store.copy.source = tile::whole(values);
    return store;
}

}  // namespace warpglass
