#include "core/analysis/iterations.h"

#include <algorithm>

#include "core/analysis/ranges.h"
#include "core/ir/bounds.h"
#include "core/ir/index.h"

namespace warpglass {
namespace {

// A bound on the value over all iterations. Null unless it only rises or falls with each index.
Expr extreme(const tile::Parallel& loop, const Expr& expr, bool highest) {
    if (!depends_on_any(expr, loop.variables)) {
        return expr;
    }
    if (expr->kind == ExprKind::variable) {
        const auto axis = std::ranges::find(loop.variables, expr->variable) - loop.variables.begin();
        return integer(highest ? loop.extents[axis] - 1 : 0, expr->dtype);
    }
    const Interval range = range_of(expr->dtype);
    if (expr->kind != ExprKind::operation || !is_integer(expr->dtype) ||
        (expr->bounds.low == range.low && expr->bounds.high == range.high)) {
        return nullptr;
    }
    const Op op = expr->op;
    const bool scales = (op == Op::multiply || op == Op::floor_divide) && as_integer(expr->arguments[1]) > 0;
    const bool widens = op == Op::cast && is_integer(expr->arguments[0]->dtype) &&
                        fits(expr->arguments[0]->bounds, expr->dtype);
    if (!scales && !widens && op != Op::add && op != Op::subtract && op != Op::minimum && op != Op::maximum) {
        return nullptr;
    }
    std::vector<Expr> operands;
    for (const Expr& operand : expr->arguments) {
        operands.push_back(
            extreme(loop, operand, op == Op::subtract && !operands.empty() ? !highest : highest));
    }
    return std::ranges::count(operands, nullptr) > 0 ? nullptr : with_arguments(expr, std::move(operands));
}

bool stores_every_element(const tile::Parallel& loop, const BufferRef& buffer) {
    return std::ranges::any_of(loop.body, [&](const tile::Statement& statement) {
        const auto* store = std::get_if<tile::Store>(&statement.node);
        if (store == nullptr || store->buffer != buffer) {
            return false;
        }
        const std::optional<WalkedBox> box = box_of({}, loop, {buffer, store->indices});
        return box && is_whole(box->region);
    });
}

// Nothing if the block may end without having needed the old values or replaced them.
std::optional<bool> first_use_reads(const tile::Block& block, const BufferRef& buffer) {
    const auto is_it = [&](const tile::Access& access) {
        return storage_of(access.buffer) == storage_of(buffer);
    };
    for (const tile::Statement& statement : block) {
        if (overwrites(statement, buffer)) {
            return false;
        }
        if (std::ranges::any_of(tile::own_accesses(statement), is_it)) {
            return true;
        }
        for (const tile::Block* child : tile::child_blocks(statement)) {
            const std::optional<bool> reads = first_use_reads(*child, buffer);
            if (reads && (*reads || is_one_of<tile::Sequence>(statement))) {
                return reads;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

void Definitions::add(const tile::Statement& statement) {
    constexpr int largest = 128;
    const auto* let = std::get_if<tile::Let>(&statement.node);
    if (const Expr value = let != nullptr && let->value->size <= largest ? written_out(let->value) : nullptr;
        value && value->size <= largest) {
        values_[let->variable] = value;
    }
}

Expr Definitions::written_out(const Expr& expr) const {
    return rewrite(expr, [&](const Expr& node) {
        const auto found = values_.find(node->variable);
        return found == values_.end() ? node : found->second;
    });
}

bool depends_on_any(const Expr& expr, const std::vector<Var>& variables) {
    return std::ranges::any_of(variables, [&](const Var& variable) { return depends_on(expr, variable); });
}

std::vector<Var> variables_bound_in(const tile::Block& block) {
    std::vector<Var> variables;
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
            append(variables, loop->variables);
        } else if (const Var bound = tile::variable_bound_by(statement)) {
            variables.push_back(bound);
        }
    });
    return variables;
}

bool reads_only_inputs(const Expr& expr, const std::set<BufferRef>& written_tensors) {
    bool only = true;
    for_each_node(expr, [&](const Expr& node) {
        only = only && (!node->buffer || (node->buffer->scope == Scope::global &&
                                          !written_tensors.contains(storage_of(node->buffer))));
    });
    return only;
}

bool overwrites(const tile::Statement& statement, const BufferRef& buffer) {
    bool covers = false;
    if (const auto* loop = std::get_if<tile::Parallel>(&statement.node)) {
        return stores_every_element(*loop, buffer) && !tile::reads(loop->body, buffer);
    }
    tile::for_each_region(statement, [&](const tile::Region& region) {
        covers = covers || (region.buffer == buffer && is_whole(region));
    });
    return covers && !is_one_of<tile::PeerCopy>(statement) &&
           std::ranges::none_of(tile::own_accesses(statement), [&](const tile::Access& access) {
               return access.reads && storage_of(access.buffer) == storage_of(buffer);
           });
}

std::set<BufferRef> changing_tensors(const tile::Kernel& kernel) {
    std::set<BufferRef> changing = tile::written_tensors(kernel);
    if (std::ranges::any_of(changing, &Buffer::may_overlap)) {
        for (const tile::Access& access : tile::all_accesses(kernel.body)) {
            if (storage_of(access.buffer)->may_overlap) {
                changing.insert(storage_of(access.buffer));
            }
        }
    }
    return changing;
}

bool needs_old_values(const tile::Block& block, const BufferRef& buffer) {
    return first_use_reads(block, buffer).value_or(false);
}

Expr in_every_iteration(const tile::Parallel& loop, const Expr& condition, bool wanted) {
    if (!depends_on_any(condition, loop.variables)) {
        return wanted ? condition : operation(Op::logical_not, {condition});
    }
    if (is_operation(condition, Op::logical_not)) {
        return in_every_iteration(loop, condition->arguments[0], !wanted);
    }
    const bool is_logical =
        is_operation(condition, Op::logical_and) || is_operation(condition, Op::logical_or);
    const bool compares = (is_operation(condition, Op::less) || is_operation(condition, Op::less_equal)) &&
                          is_integer(condition->arguments[0]->dtype);
    if (!is_logical && !compares) {
        return nullptr;
    }
    const Expr left = is_logical ? in_every_iteration(loop, condition->arguments[0], wanted)
                                 : extreme(loop, condition->arguments[0], wanted);
    const Expr right = is_logical ? in_every_iteration(loop, condition->arguments[1], wanted)
                                  : extreme(loop, condition->arguments[1], !wanted);
    if (!left || !right) {
        return nullptr;
    }
    if (is_logical) {
        return operation((condition->op == Op::logical_and) == wanted ? Op::logical_and : Op::logical_or,
                         {left, right});
    }
    return in_every_iteration(loop, operation(condition->op, {left, right}), wanted);
}

std::optional<WalkedBox> box_of(const Uniformity& uniformity, const tile::Parallel& loop,
                                const tile::Access& access) {
    WalkedBox box{{.buffer = access.buffer}};
    for (const Expr& index : access.indices) {
        const auto variable =
            std::ranges::find_if(loop.variables, [&](const Var& each) { return depends_on(index, each); });
        const bool steps = variable != loop.variables.end();
        const auto number = static_cast<int>(variable - loop.variables.begin());
        const Expr offset = simplify(steps ? index - use(*variable) : index);
        if (offset->dtype != DType::int32 || offset->reads_memory || !uniformity.is_uniform(offset) ||
            depends_on_any(offset, loop.variables) || std::ranges::count(box.order, number) > 0) {
            return std::nullopt;
        }
        box.region.offsets.push_back(offset);
        box.region.extents.push_back(steps ? loop.extents[number] : 1);
        append(box.order, std::vector<int>(steps ? 1 : 0, number));
    }
    return box.order.size() == loop.variables.size() ? std::optional(box) : std::nullopt;
}

}  // namespace warpglass
