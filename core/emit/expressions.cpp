#include "core/emit/expressions.h"

#include <fmt/core.h>

#include <bit>

#include "core/ir/index.h"
#include "core/support/diagnostic.h"
#include "core/types/packed.h"

namespace warpglass::emit {
namespace {

// Empty for the operations that C has no operator for.
std::string_view symbol_of(Op op) {
    constexpr std::pair<Op, std::string_view> symbols[] = {
        {Op::add, "+"},          {Op::subtract, "-"},     {Op::multiply, "*"},    {Op::divide, "/"},
        {Op::bit_and, "&"},      {Op::bit_or, "|"},       {Op::bit_xor, "^"},     {Op::shift_left, "<<"},
        {Op::shift_right, ">>"}, {Op::equal, "=="},       {Op::not_equal, "!="},  {Op::less, "<"},
        {Op::less_equal, "<="},  {Op::logical_and, "&&"}, {Op::logical_or, "||"},
    };
    for (const auto& [listed, symbol] : symbols) {
        if (listed == op) {
            return symbol;
        }
    }
    return {};
}

// The C library's name for the double form.
std::string function_of(Op op) {
    constexpr std::pair<Op, std::string_view> renamed[] = {{Op::minimum, "fmin"},
                                                           {Op::maximum, "fmax"},
                                                           {Op::absolute, "fabs"},
                                                           {Op::round, "rint"},
                                                           {Op::trunc_modulo, "fmod"}};
    for (const auto& [listed, name] : renamed) {
        if (listed == op) {
            return std::string(name);
        }
    }
    ensure(op >= Op::floor, "the operation is defined on floats");
    return std::string(info(op).name);
}

// C's unsigned types wrap by themselves.
bool wraps_in_c(DType dtype) {
    return dtype == DType::uint32 || dtype == DType::uint64;
}

bool may_wrap(const ExprNode& node) {
    const Interval range = range_of(node.dtype);
    return !wraps_in_c(node.dtype) && node.bounds.low == range.low && node.bounds.high == range.high;
}

bool is_ring_operation(const ExprNode& node) {
    return node.kind == ExprKind::operation &&
           (node.op == Op::add || node.op == Op::subtract || node.op == Op::multiply);
}

bool is_non_negative(const Expr& expr) {
    return !is_signed(expr->dtype) || expr->bounds.low >= 0;
}

// Adding a negative constant reads better as a subtraction.
Code arithmetic(const Code& left, Op op, const Expr& right, const Code& right_code) {
    if (op == Op::add && right->kind == ExprKind::constant && right_code.binding == Binding::prefix &&
        right_code.text.starts_with('-')) {
        return infix(left, "-", {right_code.text.substr(1)});
    }
    return infix(left, symbol_of(op), right_code);
}

}  // namespace

Code Expressions::print(const Expr& expr) {
    switch (expr->kind) {
    case ExprKind::constant:
        return values.literal(expr->bits, expr->dtype);
    case ExprKind::variable: {
        const std::string* name = names.find(expr->variable.get());
        ensure(name != nullptr, "an emitted variable is in scope");
        return {*name};
    }
    case ExprKind::load:
        return load(*expr);
    default:
        return operation(*expr);
    }
}

Code Expressions::array(const BufferRef& buffer) {
    if (const std::string* name = names.find(buffer.get())) {
        return {*name};
    }
    ensure(buffer->alias_of != nullptr, "an emitted buffer is in scope");
    return c_cast(values.element_type(buffer->dtype) + "*", array(buffer->alias_of));
}

std::pair<Code, Expr> Expressions::place(const thread::Address& address) {
    const BufferRef& storage = storage_of(address.buffer);
    if (!storage->pointee_pitch) {
        return {array(address.buffer), address.index};
    }
    const Expr pitch = rewrite(cast(storage->pointee_pitch, address.index->dtype), [&](const Expr& node) {
        const auto own =
            std::ranges::find(scalars, node->variable ? node->variable->name : "", &Variable::name);
        return own != scalars.end() ? use(*own) : node;
    });
    return {subscript(array(storage), print(simplify(binary(Op::floor_divide, address.index, pitch)))),
            simplify(binary(Op::floor_modulo, address.index, pitch))};
}

Code Expressions::pointer(const thread::Address& address) {
    const auto [elements, index] = place(address);
    if (is_constant(index, 0)) {
        return elements;
    }
    const int per_byte =
        address.buffer->scope == Scope::barrier ? 1 : 8 / storage_bits(address.buffer->dtype);
    return prefix("&", subscript(elements, scaled_down(index, per_byte)));
}

Code Expressions::scaled_down(const Expr& index, int divisor) {
    return print(divisor > 1 ? simplify(index / divisor) : index);
}

Code Expressions::load(const ExprNode& node) {
    const auto [elements, position] = place({node.buffer, node.arguments.front()});
    const Code index = print(position);
    if (is_sub_byte(node.dtype)) {
        const std::string getter =
            fmt::format("get_packed{}<{}>", atomic_loads.covers(node.buffer) ? "_atomically" : "",
                        storage_bits(node.dtype));
        const Code bits = values.helper(getter, {elements, index});
        const bool needs_no_mask = info(node.dtype).kind == NumberKind::unsigned_integer;
        return needs_no_mask ? c_cast("int", bits) : values.from_bits(bits, node.dtype);
    }
    const Code element = subscript(elements, index);
    return node.dtype == DType::boolean ? infix(element, "!=", number(0)) : element;
}

Code Expressions::operation(const ExprNode& node) {
    const Expr& first = node.arguments.front();
    const Expr& last = node.arguments.back();
    if (node.op == Op::multiply_add || info(node.op).rounding != Rounding::nearest ||
        find_packed(node.op) != nullptr) {
        return rounded_once(node);
    }
    switch (node.op) {
    case Op::select:
        return conditional(print(first), print(node.arguments[1]), print(last));
    case Op::cast:
        return values.convert(print(first), first->dtype, first->bounds, node.dtype);
    case Op::reinterpret: {
        const Code bits = values.to_bits(print(first), first->dtype);
        return node.dtype == DType::boolean ? infix(values.from_bits(bits, DType::uint8), "!=", number(0))
                                            : values.from_bits(bits, node.dtype);
    }
    case Op::flushed_exp2:
        return values.helper("flushed_exp2", {print(first)});
    case Op::logical_not:
        return prefix("!", print(first));
    case Op::is_nan:
    case Op::is_infinite:
        return is_float(first->dtype)
                   ? values.helper(node.op == Op::is_nan ? "is_nan" : "is_infinite", {computed(first)})
                   : Code{"false"};
    default:
        if (info(node.op).gives_boolean) {
            return infix(computed(first), symbol_of(node.op), computed(last));
        }
        return is_float(node.dtype) ? values.narrow(float_operation(node), node.dtype)
                                    : integer_operation(node);
    }
}

// One PTX instruction, with its rounding spelt out.
Code Expressions::rounded_once(const ExprNode& node) {
    std::vector<std::string> arguments;
    for (const Expr& argument : node.arguments) {
        arguments.push_back(print(argument).text);
    }
    return values.helper(std::string(info(node.op).name) + (node.dtype == DType::float64 ? "_double" : ""),
                         {{join(arguments)}});
}

// The value in its computing type.
Code Expressions::computed(const Expr& expr) {
    if (expr->kind == ExprKind::constant && is_float(expr->dtype) && expr->dtype != DType::float64) {
        return values.literal(convert(expr->bits, expr->dtype, DType::float32), DType::float32);
    }
    return values.widen(print(expr), expr->dtype);
}

Code Expressions::float_operation(const ExprNode& node) {
    const bool is_double = node.dtype == DType::float64;
    const std::string suffix = is_double ? "" : "f";
    const Code left = computed(node.arguments.front());
    if (node.arguments.size() == 1) {
        return node.op == Op::negate ? prefix("-", left) : call(function_of(node.op) + suffix, {left});
    }
    const Code right = computed(node.arguments.back());
    switch (node.op) {
    case Op::multiply:
        return values.helper(is_double ? "multiply_double" : "multiply", {left, right});
    case Op::add:
    case Op::subtract:
    case Op::divide:
        return infix(left, symbol_of(node.op), right);
    case Op::floor_divide:
    case Op::trunc_divide:
        return call((node.op == Op::floor_divide ? "floor" : "trunc") + suffix, {infix(left, "/", right)});
    case Op::minimum_or_nan:
    case Op::maximum_or_nan:
        return values.helper(std::string(info(node.op).name), {left, right});
    case Op::floor_modulo:
        return values.helper("floor_modulo_" + values.computing_type(node.dtype), {left, right});
    default:
        return call(function_of(node.op) + suffix, {left, right});
    }
}

Code Expressions::integer_operation(const ExprNode& node) {
    const Expr& first = node.arguments.front();
    const Expr& last = node.arguments.back();
    switch (node.op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
        return may_wrap(node) ? values.from_bits(modular(node), node.dtype)
                              : arithmetic(print(first), node.op, last, print(last));
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
        return infix(print(first), symbol_of(node.op), print(last));
    case Op::negate:
        return may_wrap(node)
                   ? values.from_bits(infix(number(0), "-", values.to_bits(print(first), node.dtype)),
                                      node.dtype)
                   : prefix("-", print(first));
    case Op::bit_not:
        return is_signed(node.dtype) || wraps_in_c(node.dtype)
                   ? prefix("~", print(first))
                   : infix(print(first), "^", number(range_of(node.dtype).high));
    case Op::floor_divide:
    case Op::floor_modulo:
    case Op::trunc_divide:
    case Op::trunc_modulo:
        return division(node);
    case Op::shift_left:
    case Op::shift_right:
        return shift(node);
    case Op::popcount:
    case Op::count_leading_zeros:
        return bit_count(node);
    case Op::minimum:
        return generic("minimum", node);
    case Op::maximum:
        return generic("maximum", node);
    case Op::absolute:
        return generic("absolute", node);
    case Op::pow:
        return generic("integer_power", node);
    default:
        ensure(node.op >= Op::floor && node.op <= Op::trunc, "the operation is defined on integers");
        return print(first);
    }
}

// Signed overflow is undefined in C, so a run of operations that may overflow is done unsigned.
Code Expressions::modular(const ExprNode& node) {
    const auto continues = [](const Expr& operand) {
        return is_ring_operation(*operand) && may_wrap(*operand);
    };
    const Expr& left = node.arguments.front();
    const Expr& right = node.arguments.back();
    Code right_code = continues(right) ? modular(*right) : print(right);
    if (node.op != Op::add && as_integer(right).value_or(0) < 0) {
        right_code = values.to_bits(right_code, node.dtype);
    }
    return arithmetic(continues(left) ? modular(*left) : values.to_bits(print(left), node.dtype), node.op,
                      right, right_code);
}

Code Expressions::division(const ExprNode& node) {
    const Expr& value = node.arguments.front();
    const Expr& divisor = node.arguments.back();
    const bool is_quotient = node.op == Op::floor_divide || node.op == Op::trunc_divide;
    const bool truncates = node.op == Op::trunc_divide || node.op == Op::trunc_modulo;
    const int64_t known = as_integer(divisor).value_or(0);
    if (is_power_of_two(known) && (!truncates || is_non_negative(value))) {
        return is_quotient ? infix(print(value), ">>", number(std::countr_zero(static_cast<uint64_t>(known))))
                           : infix(print(value), "&", number(known - 1));
    }
    if ((known > 0 || divisor->bounds.low > 0) && (truncates || is_non_negative(value))) {
        return infix(print(value), is_quotient ? "/" : "%", print(divisor));
    }
    return generic(fmt::format("{}_{}", truncates ? "trunc" : "floor", is_quotient ? "divide" : "modulo"),
                   node);
}

Code Expressions::shift(const ExprNode& node) {
    const Expr& value = node.arguments.front();
    const Expr& count = node.arguments.back();
    if (count->bounds.low < 0 || count->bounds.high >= info(node.dtype).bits) {
        return generic(node.op == Op::shift_left ? "shift_left" : "shift_right", node);
    }
    if (node.op == Op::shift_left && (may_wrap(node) || !is_non_negative(value))) {
        return values.from_bits(infix(values.to_bits(print(value), node.dtype), "<<", print(count)),
                                node.dtype);
    }
    return infix(print(value), symbol_of(node.op), print(count));
}

Code Expressions::bit_count(const ExprNode& node) {
    const int width = info(node.dtype).bits;
    Code bits = print(node.arguments.front());
    if (width < 32 && is_signed(node.dtype)) {
        bits = infix(bits, "&", number((1 << width) - 1));
    }
    const bool counts_ones = node.op == Op::popcount;
    Code count = values.helper(
        fmt::format("{}_{}", counts_ones ? "popcount" : "leading_zeros", std::max(width, 32)), {bits});
    if (!counts_ones && width < 32) {
        count = infix(count, "-", number(32 - width));
    }
    return node.dtype == DType::int32 ? count : values.from_bits(count, node.dtype);
}

// A function of the prelude, on the computing type.
Code Expressions::generic(std::string_view function, const ExprNode& node) {
    const std::string name = fmt::format("{}<{}>", function, values.computing_type(node.dtype));
    const Code first = print(node.arguments.front());
    const Code result = node.arguments.size() == 1
                            ? values.helper(name, {first})
                            : values.helper(name, {first, print(node.arguments.back())});
    const bool may_overflow = node.op != Op::minimum && node.op != Op::maximum && info(node.dtype).bits < 32;
    return may_overflow ? values.from_bits(result, node.dtype) : result;
}

}  // namespace warpglass::emit
