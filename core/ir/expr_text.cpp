// Expressions in Python's notation, for messages and the printed IR.
#include <fmt/core.h>

#include <algorithm>

#include "core/ir/expr_reader.h"
#include "core/support/message.h"

namespace warpglass {
namespace {

std::string constant_text(const ExprNode& node) {
    if (node.dtype == DType::boolean) {
        return node.bits != 0 ? "True" : "False";
    }
    if (is_float(node.dtype)) {
        return fmt::format("{}({:.9g})", name_of(node.dtype), to_double(node.bits, node.dtype));
    }
    return node.dtype == DType::uint64 ? std::to_string(node.bits)
                                       : std::to_string(static_cast<int64_t>(node.bits));
}

std::string text_within(const Expr& expr, int outer_precedence) {
    if (expr->kind == ExprKind::constant) {
        return constant_text(*expr);
    }
    if (expr->kind == ExprKind::variable) {
        return expr->variable->name;
    }
    const auto* infix =
        std::find_if(infixes.begin(), infixes.end(), [&](const Infix& row) { return row.op == expr->op; });
    if (expr->kind == ExprKind::operation && infix != infixes.end()) {
        const std::string text =
            fmt::format("{} {} {}", text_within(expr->arguments[0], infix->precedence), infix->symbol,
                        text_within(expr->arguments[1], infix->precedence + 1));
        return infix->precedence < outer_precedence ? "(" + text + ")" : text;
    }
    std::vector<std::string> arguments;
    for (const Expr& argument : expr->arguments) {
        arguments.push_back(to_text(argument));
    }
    if (expr->kind == ExprKind::load) {
        return fmt::format("{}[{}]", expr->buffer->name, join(arguments));
    }
    if (expr->op == Op::reinterpret) {
        arguments.emplace_back(name_of(expr->dtype));
    }
    return fmt::format("{}({})", expr->op == Op::cast ? name_of(expr->dtype) : info(expr->op).name,
                       join(arguments));
}

}  // namespace

std::string to_text(const Expr& expr) {
    return text_within(expr, 0);
}

}  // namespace warpglass
