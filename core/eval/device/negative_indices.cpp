#include "core/eval/device/negative_indices.h"

#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// left + gap <= right
struct Fact {
    Expr left;
    Expr right;
    int64_t gap = 0;
};

void add_facts(const Expr& condition, bool holds, std::vector<Fact>& facts) {
    if (condition->kind != ExprKind::operation) {
        return;
    }
    const Op op = condition->op;
    const Expr& left = condition->arguments.front();
    const Expr& right = condition->arguments.back();
    if (op == Op::logical_not) {
        add_facts(left, !holds, facts);
    } else if (op == (holds ? Op::logical_and : Op::logical_or)) {
        add_facts(left, holds, facts);
        add_facts(right, holds, facts);
    } else if (condition->reads_memory || info(left->dtype).kind != NumberKind::signed_integer) {
        return;
    } else if (op == Op::less || op == Op::less_equal) {
        const int64_t gap = (op == Op::less) == holds ? 1 : 0;
        facts.push_back(holds ? Fact{left, right, gap} : Fact{right, left, gap});
    } else if (op == (holds ? Op::equal : Op::not_equal)) {
        facts.insert(facts.end(), {{left, right}, {right, left}});
    }
}

Expr narrowed(const Expr& index, const Expr& side, Interval within) {
    if (side->kind != ExprKind::variable) {
        return index;
    }
    Variable variable = *side->variable;
    variable.bounds = {std::max(variable.bounds.low, within.low),
                       std::min(variable.bounds.high, within.high)};
    return variable.bounds.low > variable.bounds.high
               ? index
               : substitute(index, side->variable,
                            use(std::make_shared<const Variable>(std::move(variable))));
}

}  // namespace

bool is_proven_negative(const Interpreter& in, const Expr& index) {
    if (index->bounds.low >= 0 || index->bounds.high < 0) {
        return index->bounds.high < 0;
    }
    std::vector<Fact> facts;
    for (const Expr& condition : in.builder->conditions()) {
        add_facts(condition, true, facts);
    }
    const auto is_negative = [](const Expr& value) { return simplify(value)->bounds.high < 0; };
    Expr within = index;
    for (const Fact& fact : facts) {
        within = narrowed(within, fact.left,
                          {fact.left->bounds.low, saturating_add(fact.right->bounds.high, -fact.gap)});
        within = narrowed(within, fact.right,
                          {saturating_add(fact.left->bounds.low, fact.gap), fact.right->bounds.high});
    }
    const auto proves = [&](const Fact& fact) {
        return is_negative(index - fact.left - fact.gap + fact.right);
    };
    return is_negative(within) || std::ranges::any_of(facts, proves);
}

void warn_if_by_one_block(Interpreter& in, const Expr& index, const Buffer& buffer) {
    constexpr int64_t many_blocks = 1 << 10;
    for (const Var& block : in.builder->kernel.block_indices) {
        if (block && block->bounds.high == 0 && depends_on(index, block) &&
            !is_proven_negative(in, substitute(index, block, use(make_index(block->name, many_blocks))))) {
            in.remark(
                Severity::warning, Code::suspicious,
                say("This index counts from the end of `{0}` only because the grid has one block. With more, "
                    "it lies outside in the first. Guard it with an `if`, or add the axis's length.",
                    buffer.name));
        }
    }
}

void warn_of_halo(Interpreter& in, const Buffer& buffer) {
    in.warn_of_tilelang(
        say("This tile starts before `{0}` and reaches into it, so its first elements lie outside. "
            "TileLang starts it from the end of `{0}` instead. Use a `T.Parallel` loop.",
            buffer.name));
}

}  // namespace warpglass::eval
