#include "core/eval/device/arithmetic.h"

#include <array>

#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

struct Spelling {
    std::string_view text;
    Op op;
    bool swapped = false;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"+", Op::add},
    {"-", Op::subtract},
    {"*", Op::multiply},
    {"/", Op::divide},
    {"//", Op::floor_divide},
    {"%", Op::floor_modulo},
    {"**", Op::pow},
    {"&", Op::bit_and},
    {"|", Op::bit_or},
    {"^", Op::bit_xor},
    {"<<", Op::shift_left},
    {">>", Op::shift_right},
    {"==", Op::equal},
    {"!=", Op::not_equal},
    {"<", Op::less},
    {"<=", Op::less_equal},
    {">", Op::less, true},
    {">=", Op::less_equal, true},
});

bool is_bitwise(Op op) {
    return op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::shift_left ||
           op == Op::shift_right;
}

Expr power_of(const Interpreter& in, const Value& base, const Value& exponent) {
    constexpr int64_t most_factors = 8;
    const Expr factor = to_expr(in, base);
    if (const auto count = static_integer(exponent);
        count && *count >= 1 && *count <= most_factors && factor->dtype != DType::boolean) {
        Expr product = factor;
        for (int64_t done = 1; done < *count; ++done) {
            product = operation(Op::multiply, {product, factor});
        }
        return product;
    }
    const auto [left, right] = promoted(in, base, exponent);
    if (is_float(left->dtype)) {
        return operation(Op::pow, {left, right});
    }
    if (!is_constant(left, 2)) {
        in.fail(Code::dtype, say("A power of integers needs a small constant exponent, or the base 2. Cast "
                                 "the base to a float."));
    }
    return operation(Op::shift_left, {integer(1, right->dtype), right});
}

Expr float_operation(const Interpreter& in, Op op, const Expr& left, const Expr& right) {
    if (is_bitwise(op)) {
        in.fail(Code::dtype,
                say("Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.",
                    name_of(left->dtype)));
    }
    const bool floors = op == Op::floor_divide || op == Op::floor_modulo;
    if (!floors && op != Op::trunc_divide && op != Op::trunc_modulo) {
        return operation(op, {left, right});
    }
    const Expr quotient = operation(floors ? Op::floor : Op::trunc, {operation(Op::divide, {left, right})});
    return op == Op::floor_divide || op == Op::trunc_divide
               ? quotient
               : operation(Op::subtract, {left, operation(Op::multiply, {quotient, right})});
}

Expr boolean_operation(Op op, const Expr& left, const Expr& right) {
    if (op == Op::bit_and || op == Op::bit_or) {
        return operation(op == Op::bit_and ? Op::logical_and : Op::logical_or, {left, right});
    }
    if (op == Op::bit_xor || op == Op::equal || op == Op::not_equal) {
        return operation(op == Op::equal ? op : Op::not_equal, {left, right});
    }
    return operation(op, {cast(left, DType::int32), cast(right, DType::int32)});
}

}  // namespace

std::pair<Expr, Expr> promoted(const Interpreter& in, const Value& left, const Value& right) {
    const DType dtype = promote(to_expr(in, left)->dtype, to_expr(in, right)->dtype);
    // A mask such as 0xFFFFFFFF is too large for int32, but must not widen a uint32.
    for (const auto& [literal, other] : {std::pair(left, right), std::pair(right, left)}) {
        if (literal.is_whole() && literal.integer == static_cast<uint32_t>(literal.integer) &&
            to_expr(in, other)->dtype == DType::uint32) {
            return {to_expr(in, left, DType::uint32), to_expr(in, right, DType::uint32)};
        }
    }
    return {to_expr(in, left, dtype), to_expr(in, right, dtype)};
}

Expr device_operation(const Interpreter& in, Op op, const Value& left, const Value& right) {
    if (op == Op::pow) {
        return power_of(in, left, right);
    }
    const auto [first, second] = promoted(in, left, right);
    if (is_float(first->dtype)) {
        return float_operation(in, op, first, second);
    }
    if (op == Op::divide) {
        in.fail(Code::dtype, say("`/` between integers on the device is ambiguous. Use `//` to round down, "
                                 "or cast one side to a float."));
    }
    const bool divides =
        op == Op::floor_divide || op == Op::floor_modulo || op == Op::trunc_divide || op == Op::trunc_modulo;
    if (divides && is_constant(second, 0)) {
        in.fail(say("This divides by zero."));
    }
    return first->dtype == DType::boolean ? boolean_operation(op, first, second)
                                          : operation(op, {first, second});
}

Expr device_binary(const Interpreter& in, std::string_view spelling, const Value& left, const Value& right) {
    for (const Spelling& row : spellings) {
        if (row.text == spelling) {
            return row.swapped ? device_operation(in, row.op, right, left)
                               : device_operation(in, row.op, left, right);
        }
    }
    throw InternalError("an operator has no meaning on the device");
}

Expr device_unary(const Interpreter& in, std::string_view spelling, const Value& operand) {
    const Expr value = to_expr(in, operand);
    if (spelling == "not" || (spelling == "~" && value->dtype == DType::boolean)) {
        return operation(Op::logical_not, {to_condition(in, operand)});
    }
    if (spelling == "~" && is_float(value->dtype)) {
        return float_operation(in, Op::bit_xor, value, value);
    }
    const Expr number = value->dtype == DType::boolean ? cast(value, DType::int32) : value;
    return spelling == "+" ? number : operation(spelling == "-" ? Op::negate : Op::bit_not, {number});
}

Expr ceiling_quotient(const Expr& value, const Expr& divisor) {
    const Interval room = range_of(promote(value->dtype, divisor->dtype));
    if (divisor->bounds.low > 0 &&
        saturating_add(value->bounds.high, divisor->bounds.high - 1) <= room.high) {
        return binary(Op::floor_divide,
                      binary(Op::add, value, binary(Op::subtract, divisor, integer(1, divisor->dtype))),
                      divisor);
    }
    const Expr rest = binary(Op::floor_modulo, value, divisor);
    const Expr inexact = operation(Op::not_equal, {rest, integer(0, rest->dtype)});
    return binary(Op::add, binary(Op::floor_divide, value, divisor), cast(inexact, rest->dtype));
}

}  // namespace warpglass::eval
