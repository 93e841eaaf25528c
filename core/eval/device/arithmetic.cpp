#include "core/eval/device/arithmetic.h"

#include <array>

#include "core/eval/device/assumed_ranges.h"
#include "core/ir/bounds.h"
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

bool is_narrow(DType dtype) {
    return is_integer(dtype) && info(dtype).bits < 32;
}

// Its low bits follow from its operands' low bits.
bool is_modular(Op op) {
    return op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::negate ||
           op == Op::bit_not || op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
}

// `(x << n) >> n`, with an `n` of the narrow dtype, is there to cut bits off.
bool cuts_bits_off(Op op, DType dtype, const Values& operands) {
    const auto* shifted = operands.front().as<Symbolic>();
    const auto* amount = operands.back().as<Symbolic>();
    return op == Op::shift_right && shifted != nullptr && shifted->unwrapped &&
           shifted->expr->kind == ExprKind::operation && shifted->expr->op == Op::shift_left &&
           shifted->expr->dtype == dtype && amount != nullptr && amount->expr->dtype == dtype;
}

// The operands have one narrow dtype, or are numbers that are taken in it.
Value narrow_operation(Interpreter& in, Op op, DType dtype, const Values& operands) {
    if (cuts_bits_off(op, dtype, operands)) {
        in.warn_of_tilelang(
            say("The left shift wraps to {0} here, but TileLang keeps 32 bits of it. Put the value in a "
                "`T.alloc_var` first.",
                name_of(dtype)));
        return in.symbolic(operation(op, {to_expr(in, operands[0]), to_expr(in, operands[1])}));
    }
    std::vector<Expr> narrow;
    std::vector<Expr> wide;
    bool any_unwrapped = false;
    bool any_wrapped_by_cast = false;
    for (const Value& operand : operands) {
        const auto* symbolic = operand.as<Symbolic>();
        const bool is_own = symbolic != nullptr && symbolic->expr->dtype == dtype;
        const bool is_passed_on =
            is_own && symbolic->wrapped_by_cast && (is_modular(op) || op == Op::shift_left);
        narrow.push_back(to_expr(in, operand, dtype));
        wide.push_back(
            cast(is_own && !is_passed_on ? to_unwrapped(in, operand) : narrow.back(), DType::int32));
        any_unwrapped = any_unwrapped || (is_own && symbolic->unwrapped);
        any_wrapped_by_cast = any_wrapped_by_cast || (is_passed_on && op != Op::bit_and);
    }
    if (info(op).gives_boolean) {
        return in.symbolic(operation(op, any_unwrapped ? wide : narrow));
    }
    const Expr unwrapped = operation(op, std::move(wide));
    const Value result =
        in.symbolic(any_unwrapped && !is_modular(op) ? cast(unwrapped, dtype) : operation(op, narrow));
    if (!fits(unwrapped->bounds, dtype)) {
        result.as<Symbolic>()->unwrapped = to_expr(in, in.symbolic(unwrapped));
    }
    result.as<Symbolic>()->wrapped_by_cast = any_wrapped_by_cast;
    return result;
}

// In a bit operation, a Python integer has the other side's dtype. TileLang refuses one that does not fit.
std::optional<DType> dtype_of_literal(Interpreter& in, const Value& literal, const Value& other) {
    const DType dtype = to_expr(in, other)->dtype;
    const int64_t size = literal.integer < 0 ? ~literal.integer : literal.integer;
    return literal.kind == Kind::integer && is_narrow(dtype) && size <= range_of(dtype).high
               ? std::optional(dtype)
               : std::nullopt;
}

Value power_of(Interpreter& in, const Value& base, const Value& exponent) {
    constexpr int64_t most_factors = 8;
    const Value factor = is_device_scalar(base) ? base : in.symbolic(to_expr(in, base));
    if (const auto count = static_integer(exponent);
        count && *count >= 1 && *count <= most_factors && to_expr(in, factor)->dtype != DType::boolean) {
        Value product = in.symbolic(to_unwrapped(in, factor));
        for (int64_t done = 1; done < *count; ++done) {
            product = device_operation(in, Op::multiply, product, factor);
        }
        return product;
    }
    const auto [left, right] = promoted(in, base, exponent);
    if (is_float(left->dtype)) {
        return in.symbolic(operation(Op::pow, {left, right}));
    }
    if (!is_constant(left, 2)) {
        in.fail(Code::dtype, say("A power of integers needs a small constant exponent, or the base 2. Cast "
                                 "the base to a float."));
    }
    return in.symbolic(operation(Op::shift_left, {integer(1, right->dtype), right}));
}

Expr float_operation(Interpreter& in, Op op, const Expr& left, const Expr& right) {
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

std::pair<Expr, Expr> promoted(Interpreter& in, const Value& left, const Value& right) {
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

Value device_operation(Interpreter& in, Op op, const Value& left, const Value& right) {
    if (op == Op::pow) {
        return power_of(in, left, right);
    }
    if (is_bitwise(op)) {
        for (const auto& [literal, other] : {std::pair(left, right), std::pair(right, left)}) {
            if (const std::optional<DType> dtype = dtype_of_literal(in, literal, other)) {
                return narrow_operation(in, op, *dtype, {left, right});
            }
        }
    }
    const auto [first, second] = promoted(in, left, right);
    if (is_float(first->dtype)) {
        return in.symbolic(float_operation(in, op, first, second));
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
    warn_if_folded(in, op, {left, right});
    if (is_narrow(first->dtype)) {
        return narrow_operation(in, op, first->dtype, {left, right});
    }
    return in.symbolic(first->dtype == DType::boolean ? boolean_operation(op, first, second)
                                                      : operation(op, {first, second}));
}

Value device_binary(Interpreter& in, std::string_view spelling, const Value& left, const Value& right) {
    for (const Spelling& row : spellings) {
        if (row.text == spelling) {
            return row.swapped ? device_operation(in, row.op, right, left)
                               : device_operation(in, row.op, left, right);
        }
    }
    throw InternalError("an operator has no meaning on the device");
}

Value device_unary(Interpreter& in, std::string_view spelling, const Value& operand) {
    const Expr value = to_expr(in, operand);
    if (spelling == "not" || (spelling == "~" && value->dtype == DType::boolean)) {
        return in.symbolic(operation(Op::logical_not, {to_condition(in, operand)}));
    }
    if (spelling == "~" && is_float(value->dtype)) {
        return in.symbolic(float_operation(in, Op::bit_xor, value, value));
    }
    const Expr number = value->dtype == DType::boolean ? cast(value, DType::int32) : value;
    if (spelling == "+") {
        return value == number ? operand : in.symbolic(number);
    }
    const Op op = spelling == "abs" ? Op::absolute : spelling == "-" ? Op::negate : Op::bit_not;
    warn_if_folded(in, op, {operand});
    return is_narrow(value->dtype) ? narrow_operation(in, op, value->dtype, {operand})
                                   : in.symbolic(operation(op, {number}));
}

Value device_cast(Interpreter& in, const Value& value, DType dtype) {
    const Value result = in.symbolic(to_expr(in, value, dtype));
    const auto* symbolic = value.as<Symbolic>();
    result.as<Symbolic>()->wrapped_by_cast =
        symbolic != nullptr && symbolic->unwrapped && symbolic->expr->dtype == dtype;
    return result;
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
