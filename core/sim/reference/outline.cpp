#include "core/sim/reference/outline.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/effects.h"
#include "core/sim/reference/flaws.h"

namespace warpglass::reference {
namespace {

// About what running in full counts, for an element that is moved and for an operation on one.
constexpr int64_t element_work = 5;
constexpr int64_t operation_work = 3;

bool may_wrap(const Expr& expr) {
    bool wraps = false;
    for_each_node(expr, [&](const Expr& node) {
        const Interval whole = range_of(node->dtype);
        wraps = wraps || (node->kind == ExprKind::operation && can_wrap(node->op, node->dtype) &&
                          node->bounds.low == whole.low && node->bounds.high == whole.high);
    });
    return wraps;
}

bool is_safe(const BufferRef& buffer, const std::vector<Expr>& indices) {
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        const Interval bounds = indices[axis]->bounds;
        const bool stays_inside = bounds.low >= 0 && bounds.high < buffer->shape[axis]->bounds.low;
        if (may_wrap(indices[axis]) || (buffer->scope != Scope::global && !stays_inside)) {
            return false;
        }
    }
    return true;
}

int64_t work_of(const tile::Block& block) {
    int64_t work = 0;
    for (const tile::Statement& statement : block) {
        tile::for_each_expr(statement, [&](const Expr& expr) { work += operation_work * expr->size; });
        const auto* loop = std::get_if<tile::For>(&statement.node);
        const int64_t trips = loop != nullptr ? as_integer(loop->stop).value_or(1) : 1;
        for (const tile::Block* child : tile::child_blocks(statement)) {
            work = saturating_add(work, saturating_multiply(std::max<int64_t>(trips, 1), work_of(*child)));
        }
    }
    return work;
}

// Whether all lanes name the same box, surely, and on chip one that lies within its buffer.
bool is_plain(const tile::Region& region, const Evaluator& evaluator, const Lanes& lanes) {
    const View& view = evaluator.memory().view(region.buffer);
    for (size_t axis = 0; axis < region.offsets.size(); ++axis) {
        const Column offsets = evaluator.value(region.offsets[axis], lanes);
        const int64_t first = offsets.integer(0);
        const bool inside = first >= 0 && first <= view.shape[axis] - region.extents[axis];
        if (!offsets.doubts.empty() ||
            std::ranges::count(offsets.bits, offsets.at(0)) != std::ssize(offsets.bits) ||
            (region.buffer->scope != Scope::global && !inside)) {
            return false;
        }
    }
    return region.buffer->scope != Scope::local;
}

bool cannot_be_outlined(const tile::Kernel& kernel) {
    return tile::reaches_peers(kernel) ||
           tile::any_statement(kernel.body, [](const tile::Statement& statement) {
               return is_one_of<tile::WarpMultiply>(statement);
           });
}

}  // namespace

Outline::Outline(const tile::Program& program, const std::map<const Buffer*, Usage>& usages)
    : usages_(usages), deciding_(find_deciding_values(program)) {
    needs_results_ = std::ranges::any_of(program.tensors, [&](const BufferRef& tensor) {
        return is_result(tensor) && deciding_.contains(tensor.get());
    });
    needs_results_ = needs_results_ || std::ranges::any_of(program.kernels, cannot_be_outlined);
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) { plan(statement); });
    }
}

bool Outline::is_result(const BufferRef& buffer) const {
    return buffer->scope == Scope::global && usages_.at(storage_of(buffer).get()).written;
}

// A read of a tensor that is written shows how the blocks depend on each other.
bool Outline::can_leave_out(const Expr& value) const {
    bool can = true;
    for_each_node(value, [&](const Expr& node) {
        can = can && (node->kind != ExprKind::load ||
                      (!is_result(node->buffer) && is_safe(node->buffer, node->arguments)));
    });
    return can;
}

bool Outline::can_leave_out(const tile::Parallel& loop) const {
    return !tile::any_statement(loop.body, [&](const tile::Statement& statement) {
        const auto* store = std::get_if<tile::Store>(&statement.node);
        const bool only_computes = carried_value(statement) && !deciding_.contains(&statement);
        bool can = store != nullptr ? only_computes && store->buffer->scope != Scope::global &&
                                          is_safe(store->buffer, store->indices)
                                    : std::holds_alternative<tile::Let>(statement.node) ||
                                          std::holds_alternative<tile::If>(statement.node) ||
                                          std::holds_alternative<tile::For>(statement.node);
        tile::for_each_expr(statement, [&](const Expr& expr) {
            can = can && can_leave_out(expr) && (only_computes || !may_wrap(expr));
        });
        return !can;
    });
}

void Outline::plan(const tile::Statement& statement) {
    const auto* loop = std::get_if<tile::Parallel>(&statement.node);
    const bool is_own = std::holds_alternative<tile::Let>(statement.node) ||
                        std::holds_alternative<tile::Store>(statement.node);
    if (deciding_.contains(&statement) || (!is_own && !tile::is_collective(statement)) ||
        (loop != nullptr && !can_leave_out(*loop))) {
        return;
    }
    Plan plan;
    tile::Block alone{statement};
    std::vector<Expr> evaluated;
    tile::for_each_region(alone.front(), [&](const tile::Region& region) {
        plan.regions.push_back(region);
        plan.work += element_work * element_count(region.extents);
        evaluated.insert(evaluated.end(), region.offsets.begin(), region.offsets.end());
    });
    if (const auto* store = std::get_if<tile::Store>(&statement.node)) {
        evaluated = store->indices;
    }
    bool can = true;
    tile::for_each_expr(statement, [&](const Expr& expr) {
        can = can && (std::ranges::count(evaluated, expr) > 0 || can_leave_out(expr));
    });
    for (const tile::Access& access : tile::all_accesses(alone)) {
        can = can && !(access.reads && is_result(access.buffer));
        if (access.buffer->scope != Scope::global && (access.reads || loop != nullptr) &&
            std::ranges::count(plan.buffers, access.buffer) == 0) {
            plan.buffers.push_back(access.buffer);
        }
    }
    tile::for_each_statement(alone, [&](const tile::Statement& part) {
        tile::for_each_expr(part, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                if (node->kind == ExprKind::variable &&
                    std::ranges::count(plan.variables, node->variable.get()) == 0) {
                    plan.variables.push_back(node->variable.get());
                }
            });
        });
    });
    if (loop != nullptr) {
        plan.work = saturating_multiply(element_count(loop->extents), work_of(loop->body));
    } else if (is_own) {
        plan.work = operation_work * carried_value(statement)->size;
    }
    if (can) {
        plans_.emplace(&statement, std::move(plan));
    }
}

bool Outline::run(const tile::Statement& statement, const Evaluator& evaluator, const Lanes& lanes) const {
    const auto found = plans_.find(&statement);
    if (found == plans_.end() || evaluator.mode().uncertain) {
        return false;
    }
    const Plan& plan = found->second;
    BlockMemory& memory = evaluator.memory();
    const auto is_sound = [&](const BufferRef& buffer) { return memory.view(buffer).storage->is_sound(); };
    if (!std::ranges::all_of(plan.buffers, is_sound) ||
        !std::ranges::all_of(plan.variables, [&](const Variable* one) { return evaluator.is_sound(*one); }) ||
        !std::ranges::all_of(
            plan.regions, [&](const tile::Region& region) { return is_plain(region, evaluator, lanes); })) {
        return false;
    }
    int64_t spared = plan.work;
    if (const auto* let = std::get_if<tile::Let>(&statement.node)) {
        evaluator.bind(let->variable, Column::of(0), lanes);
        spared *= std::ssize(lanes);
    } else if (const auto* store = std::get_if<tile::Store>(&statement.node)) {
        execute(tile::Store{store->buffer, store->indices, constant(0, store->buffer->dtype)}, evaluator,
                lanes);
        spared *= std::ssize(lanes);
    } else if (!plan.regions.empty()) {
        const tile::Region& target = plan.regions.back();
        if (target.buffer->scope == Scope::global || !is_sound(target.buffer)) {
            Box(target, evaluator, lanes.front()).write(Column::of(0));
        }
    }
    if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
        spared += count_gemm(*gemm, memory.tally());
    }
    memory.tally().spared_work = saturating_add(memory.tally().spared_work, spared);
    return true;
}

}  // namespace warpglass::reference
