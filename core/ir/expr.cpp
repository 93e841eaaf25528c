#include "core/ir/expr.h"

#include <algorithm>
#include <array>

#include "core/ir/bounds.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr int largest_size = 1 << 28;

uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x9E3779B97F4A7C15ULL + (hash >> 29);
}

// The hash uses names, not addresses, so that the order of simplified terms is the same in every run.
Expr finish(ExprNode node) {
    node.bounds = derive_bounds(node);
    node.hash = mix(mix(static_cast<uint64_t>(node.kind), static_cast<uint64_t>(node.op)), node.bits);
    if (node.variable || node.buffer) {
        node.hash =
            mix(node.hash, std::hash<std::string>{}(node.variable ? node.variable->name : node.buffer->name));
    }
    node.reads_memory = node.kind == ExprKind::load;
    for (const Expr& argument : node.arguments) {
        node.hash = mix(node.hash, argument->hash);
        node.size = std::min(node.size + argument->size, largest_size);
        node.reads_memory = node.reads_memory || argument->reads_memory;
    }
    return std::make_shared<const ExprNode>(std::move(node));
}

Expr without_neutral_operand(Op op, const Expr& left, const Expr& right) {
    switch (op) {
    case Op::add:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::logical_or:
        return is_constant(right, 0) ? left : is_constant(left, 0) ? right : nullptr;
    case Op::multiply:
    case Op::logical_and:
        if (is_constant(left, 0) || is_constant(right, 1)) {
            return left;
        }
        return is_constant(right, 0) || is_constant(left, 1) ? right : nullptr;
    case Op::subtract:
    case Op::shift_left:
    case Op::shift_right:
        return is_constant(right, 0) ? left : nullptr;
    case Op::floor_divide:
    case Op::trunc_divide:
        return is_constant(right, 1) ? left : nullptr;
    default:
        return nullptr;
    }
}

Expr make_operation(Op op, DType dtype, std::vector<Expr> operands) {
    const auto is_known = [](const Expr& operand) { return operand->kind == ExprKind::constant; };
    if (std::all_of(operands.begin(), operands.end(), is_known)) {
        std::array<Bits, 3> values{};
        std::transform(operands.begin(), operands.end(), values.begin(),
                       [](const Expr& e) { return e->bits; });
        return constant(apply(op, dtype, operands.back()->dtype, {values.data(), operands.size()}), dtype);
    }
    if (op == Op::select && is_known(operands[0])) {
        return operands[operands[0]->bits != 0 ? 1 : 2];
    }
    if (op == Op::logical_or && (is_constant(operands[0], 1) || is_constant(operands[1], 1))) {
        return boolean(true);
    }
    if (operands.size() == 2) {
        if (Expr simpler = without_neutral_operand(op, operands[0], operands[1])) {
            return simpler;
        }
    }
    return finish({.kind = ExprKind::operation, .dtype = dtype, .op = op, .arguments = std::move(operands)});
}

std::optional<Bits> evaluate_operation(const ExprNode& node, const VariableValues& value_of) {
    std::array<Bits, 3> values{};
    for (size_t at = 0; at < node.arguments.size(); ++at) {
        const std::optional<Bits> value = evaluate(node.arguments[at], value_of);
        if (!value) {
            return std::nullopt;
        }
        if (node.op == Op::select) {
            return evaluate(node.arguments[*value != 0 ? 1 : 2], value_of);
        }
        if ((node.op == Op::logical_and && *value == 0) || (node.op == Op::logical_or && *value != 0)) {
            return value;
        }
        values[at] = *value;
    }
    return apply(node.op, node.dtype, node.arguments.back()->dtype, {values.data(), node.arguments.size()});
}

}  // namespace

Var make_variable(std::string name, DType dtype) {
    return std::make_shared<const Variable>(Variable{std::move(name), dtype, range_of(dtype)});
}

Var make_index(std::string name, int64_t extent) {
    const Interval bounds{0, std::max<int64_t>(extent - 1, 0)};
    return std::make_shared<const Variable>(Variable{std::move(name), DType::int32, bounds});
}

Shape static_shape(const Buffer& buffer) {
    Shape shape;
    for (const Expr& extent : buffer.shape) {
        ensure(extent->kind == ExprKind::constant, "the buffer's shape is known at compile time");
        shape.push_back(static_cast<int64_t>(extent->bits));
    }
    return shape;
}

Expr constant(Bits bits, DType dtype) {
    return finish({.kind = ExprKind::constant, .dtype = dtype, .bits = bits});
}

Expr integer(int64_t value, DType dtype) {
    return constant(from_integer(value, dtype), dtype);
}

Expr boolean(bool value) {
    return constant(value ? 1 : 0, DType::boolean);
}

Expr use(Var variable) {
    const DType dtype = variable->dtype;
    return finish({.kind = ExprKind::variable, .dtype = dtype, .variable = std::move(variable)});
}

Expr load(BufferRef buffer, std::vector<Expr> indices) {
    const DType dtype = buffer->dtype;
    return finish({.kind = ExprKind::load,
                   .dtype = dtype,
                   .buffer = std::move(buffer),
                   .arguments = std::move(indices)});
}

Expr operation(Op op, std::vector<Expr> operands) {
    ensure(static_cast<int>(operands.size()) == info(op).arity,
           "an operation has as many operands as its arity");
    ensure(operands[op == Op::select ? 1 : 0]->dtype == operands.back()->dtype, "operands share a dtype");
    const DType dtype = info(op).gives_boolean ? DType::boolean : operands.back()->dtype;
    return make_operation(op, dtype, std::move(operands));
}

Expr cast(const Expr& value, DType dtype) {
    return value->dtype == dtype ? value : make_operation(Op::cast, dtype, {value});
}

Expr reinterpret(const Expr& value, DType dtype) {
    return value->dtype == dtype ? value : make_operation(Op::reinterpret, dtype, {value});
}

Expr select(const Expr& condition, const Expr& then_value, const Expr& else_value) {
    return operation(Op::select, {condition, then_value, else_value});
}

std::optional<int64_t> as_integer(const Expr& expr) {
    if (expr->kind != ExprKind::constant || is_float(expr->dtype)) {
        return std::nullopt;
    }
    return static_cast<int64_t>(expr->bits);
}

bool is_constant(const Expr& expr, int64_t value) {
    return as_integer(expr) == value;
}

bool same(const Expr& left, const Expr& right) {
    if (left == right) {
        return true;
    }
    return left->hash == right->hash && left->kind == right->kind && left->dtype == right->dtype &&
           left->op == right->op && left->bits == right->bits && left->variable == right->variable &&
           left->buffer == right->buffer &&
           std::equal(left->arguments.begin(), left->arguments.end(), right->arguments.begin(),
                      right->arguments.end(), same);
}

void for_each_node(const Expr& expr, const std::function<void(const Expr&)>& visit) {
    for (const Expr& argument : expr->arguments) {
        for_each_node(argument, visit);
    }
    visit(expr);
}

Expr with_arguments(const Expr& expr, std::vector<Expr> arguments) {
    if (arguments == expr->arguments) {
        return expr;
    }
    return expr->kind == ExprKind::load ? load(expr->buffer, std::move(arguments))
                                        : make_operation(expr->op, expr->dtype, std::move(arguments));
}

Expr rewrite(const Expr& expr, const std::function<Expr(const Expr&)>& change) {
    std::vector<Expr> arguments;
    arguments.reserve(expr->arguments.size());
    for (const Expr& argument : expr->arguments) {
        arguments.push_back(rewrite(argument, change));
    }
    return change(with_arguments(expr, std::move(arguments)));
}

Expr substitute(const Expr& expr, const Var& variable, const Expr& value) {
    return rewrite(
        expr, [&](const Expr& node) { return node->variable == variable ? cast(value, node->dtype) : node; });
}

bool depends_on(const Expr& expr, const Var& variable) {
    return expr->variable == variable ||
           std::any_of(expr->arguments.begin(), expr->arguments.end(),
                       [&](const Expr& argument) { return depends_on(argument, variable); });
}

std::optional<Bits> evaluate(const Expr& expr, const VariableValues& value_of) {
    switch (expr->kind) {
    case ExprKind::constant:
        return expr->bits;
    case ExprKind::variable:
        return value_of(*expr->variable);
    case ExprKind::operation:
        return evaluate_operation(*expr, value_of);
    default:
        return std::nullopt;
    }
}

}  // namespace warpglass
