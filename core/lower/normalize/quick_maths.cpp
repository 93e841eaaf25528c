#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/ir/tile_walk.h"
#include "core/lower/normalize/passes.h"

namespace warpglass {
namespace {

// Only where the file asks for it: x * s - x * s is then not 0, and for x = -1e30 it is far from 0.
Expr fused(const Expr& argument) {
    const bool subtracts = is_operation(argument, Op::subtract);
    if ((!subtracts && !is_operation(argument, Op::add)) ||
        !is_operation(argument->arguments[0], Op::multiply)) {
        return argument;
    }
    const std::vector<Expr>& factors = argument->arguments[0]->arguments;
    const Expr& term = argument->arguments[1];
    return operation(Op::multiply_add,
                     {factors[0], factors[1], subtracts ? operation(Op::negate, {term}) : term});
}

// `x += a * b`, where some loop around it comes back to the same x.
void fuse_sums(tile::Block& block, std::vector<Var>& loops, Remarks& remarks) {
    for (tile::Statement& statement : block) {
        auto* store = std::get_if<tile::Store>(&statement.node);
        const auto comes_back = [&](const Var& counter) {
            return std::ranges::none_of(store->indices,
                                        [&](const Expr& index) { return depends_on(index, counter); });
        };
        if (store != nullptr && store->value->dtype == DType::float32 &&
            store->buffer->scope != Scope::global && is_operation(store->value, Op::add) &&
            is_operation(store->value->arguments[1], Op::multiply) &&
            same(store->value->arguments[0], load(store->buffer, store->indices)) &&
            std::ranges::any_of(loops, comes_back)) {
            const std::vector<Expr>& factors = store->value->arguments[1]->arguments;
            store->value = operation(Op::multiply_add, {factors[0], factors[1], store->value->arguments[0]});
            remarks.explain_kernel(
                say("On line {0}, each product is added to its sum with one rounding.", statement.span.line),
                &Rules::quick_maths);
        }
        const size_t depth = loops.size();
        if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
            loops.push_back(loop->variable);
        }
        for (tile::Block* child : tile::child_blocks(statement)) {
            fuse_sums(*child, loops, remarks);
        }
        loops.resize(depth);
    }
}

}  // namespace

tile::Kernel fuse_sums(tile::Kernel kernel, const Context& context) {
    if (context.rules.quick_maths) {
        std::vector<Var> loops;
        fuse_sums(kernel.body, loops, context.remarks);
    }
    return kernel;
}

// Between two gemms, exp2 and its argument are most of the threads' work. As one multiply-add and one ex2
// they are two instructions, where separate roundings and subnormal results take six.
tile::Kernel quicken_exponents(tile::Kernel kernel, const Context& context) {
    if (!kernel.fast_math || !context.rules.quick_maths) {
        return kernel;
    }
    tile::change_each_statement(kernel.body, [&](tile::Statement& outer) {
        auto* loop = std::get_if<tile::Parallel>(&outer.node);
        if (loop == nullptr) {
            return;
        }
        bool has_changed = false;
        bool has_fused = false;
        const auto quicken = [&](const Expr& node) {
            if (!is_operation(node, Op::exp2) || node->dtype != DType::float32) {
                return node;
            }
            has_changed = true;
            const Expr argument = fused(node->arguments[0]);
            has_fused = has_fused || argument != node->arguments[0];
            return operation(Op::flushed_exp2, {argument});
        };
        tile::change_each_statement(loop->body, [&](tile::Statement& statement) {
            tile::for_each_expr(statement, [&](Expr& expr) { expr = rewrite(expr, quicken); });
        });
        if (has_changed) {
            context.remarks.explain(
                outer.span,
                say("The file asks for fast maths, so exp2 is one instruction, which gives 0 below 2^-126."),
                &Rules::quick_maths);
        }
        if (has_fused) {
            context.remarks.explain(
                outer.span, say("The file asks for fast maths, so the argument a * b + c is rounded once."),
                &Rules::quick_maths);
        }
    });
    return kernel;
}

// An exact division is a dozen instructions and a branch. A row that has one divisor needs only one.
tile::Kernel quicken_divisions(tile::Kernel kernel, const Context& context) {
    constexpr int64_t shortest_row = 16;
    tile::change_each_statement(kernel.body, [&](tile::Statement& outer) {
        auto* loop = std::get_if<tile::Parallel>(&outer.node);
        if (!kernel.fast_math || !context.rules.quick_maths || loop == nullptr || loop->variables.empty() ||
            loop->extents.back() < shortest_row) {
            return;
        }
        std::vector<Var> along_row = variables_bound_in(loop->body);
        along_row.push_back(loop->variables.back());
        const auto quicken = [&](const Expr& node) {
            if (!is_operation(node, Op::divide) || node->dtype != DType::float32 ||
                depends_on_any(node->arguments[1], along_row)) {
                return node;
            }
            context.remarks.explain(
                outer.span,
                say("The file asks for fast maths, so a row is multiplied by its divisor's reciprocal."),
                &Rules::quick_maths);
            return operation(
                Op::multiply,
                {node->arguments[0], operation(Op::divide, {integer(1, node->dtype), node->arguments[1]})});
        };
        tile::change_each_statement(loop->body, [&](tile::Statement& statement) {
            tile::for_each_expr(statement, [&](Expr& expr) { expr = rewrite(expr, quicken); });
        });
    });
    return kernel;
}

}  // namespace warpglass
