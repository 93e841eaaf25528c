// IEEE 754's basic operations, each rounded once in a chosen direction and never fused with its neighbours.
#include <array>

#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

Rounding rounding_of(Call& call) {
    const std::string name = call.row.name.starts_with("ieee_") ? call.text("rounding_mode") : "rn";
    for (const Rounding rounding : {Rounding::nearest, Rounding::toward_zero, Rounding::up, Rounding::down}) {
        if (name_of(rounding) == name) {
            return rounding;
        }
    }
    call.in.fail(Code::unsupported, say("There is no rounding mode `{0}`. Use rn, rz, ru or rd.", name));
}

// Narrower floats are computed in float32, and can only be rounded to nearest.
Value rounded_once(Call& call, Op op, const Values& operands) {
    const Rounding rounding = rounding_of(call);
    std::optional<DType> dtype;
    for (const Value& operand : operands) {
        if (!operand.is_number()) {
            dtype = promote(dtype.value_or(DType::boolean), to_expr(call.in, operand)->dtype);
        }
    }
    const DType result = dtype && is_float(*dtype) ? *dtype : DType::float32;
    const DType wide = result == DType::float64 ? result : DType::float32;
    if (rounding != Rounding::nearest && result != wide) {
        call.in.fail(Code::dtype,
                     say("Only float32 and float64 can be rounded in a direction, and this is {0}. Cast it "
                         "first, or round to nearest.",
                         name_of(result)));
    }
    std::vector<Expr> values;
    for (const Value& operand : operands) {
        values.push_back(cast(to_expr(call.in, operand, result), wide));
    }
    return call.in.symbolic(cast(operation(with_rounding(op, rounding), std::move(values)), result));
}

template <int Sign>
Value sum(Call& call) {
    return rounded_once(call, Op::multiply_add, {call["y"], real(Sign), call["x"]});
}

// The zero that changes no sum has the other sign when rounding down.
Value product(Call& call) {
    return rounded_once(call, Op::multiply_add,
                        {call["x"], call["y"], real(rounding_of(call) == Rounding::down ? 0.0 : -0.0)});
}

// Two roundings in float64 never change the nearest float32, as trying every significand shows.
Value reciprocal_root(Call& call) {
    const DType given = to_expr(call.in, call["x"])->dtype;
    if (given == DType::float64) {
        call.in.fail(Code::dtype, say("`T.ieee_frsqrt` has no float64 form. Use `T.rsqrt`."));
    }
    const Expr root = operation(Op::sqrt, {to_expr(call.in, call["x"], DType::float64)});
    const Expr quotient = operation(Op::divide, {integer(1, DType::float64), root});
    return call.in.symbolic(cast(quotient, is_float(given) ? given : DType::float32));
}

Value fused(Call& call) {
    return rounded_once(call, Op::multiply_add, {call["x"], call["y"], call["z"]});
}

// Only the last product may round. In float64 the steps down stop 53 bits short of the subnormals, so that a
// step which does round leaves a result of 0.
Value times_power_of_two(Call& call) {
    constexpr int64_t bias = 1023;
    constexpr int64_t fraction_bits = 52;
    const Expr given = to_expr(call.in, call["x1"]);
    const DType dtype = is_float(given->dtype) ? given->dtype : DType::float32;
    Expr value = cast(cast(given, dtype), DType::float64);
    Expr left = cast(call.index("x2"), DType::int64);
    const auto scale = [&](const Expr& exponent) {
        const Expr bits = (exponent + bias) * (int64_t{1} << fraction_bits);
        value = operation(Op::multiply, {value, reinterpret(cast(bits, DType::int64), DType::float64)});
        left = left - exponent;
    };
    const auto wide = [](int64_t number) { return integer(number, DType::int64); };
    for (int step = 0; step < 2 && dtype == DType::float64; ++step) {
        scale(select(less(left, 1 - bias), wide(fraction_bits + 2 - bias),
                     select(less(left, bias), wide(0), wide(bias))));
    }
    scale(binary(Op::maximum, binary(Op::minimum, left, wide(bias)), wide(1 - bias)));
    return call.in.symbolic(cast(value, dtype));
}

constexpr std::string_view two_operands = "x, y, rounding_mode='rn'";

constexpr auto ieee_rows = std::to_array<Builtin>({
    {"ieee_add", two_operands, sum<1>,
     "x + y, rounded to nearest (`rn`), towards zero (`rz`), up (`ru`) or down (`rd`)."},
    {"ieee_sub", two_operands, sum<-1>, "x - y, rounded as asked."},
    {"ieee_mul", two_operands, product, "x * y, rounded as asked."},
    {"ieee_fdiv", two_operands,
     [](Call& call) { return rounded_once(call, Op::divide, {call["x"], call["y"]}); },
     "x / y, rounded as asked."},
    {"ieee_frcp", "x, rounding_mode='rn'",
     [](Call& call) { return rounded_once(call, Op::divide, {real(1), call["x"]}); },
     "1 / x, rounded as asked."},
    {"ieee_fsqrt", "x, rounding_mode='rn'",
     [](Call& call) { return rounded_once(call, Op::sqrt, {call["x"]}); },
     "The square root, rounded as asked."},
    {"ieee_frsqrt", "x", reciprocal_root, "1 over the square root, rounded once to nearest."},
    {"ieee_fmaf", "x, y, z, rounding_mode='rn'", fused, "x * y + z, rounded once, as asked."},
    {"fma", "x, y, z", fused, "x * y + z, rounded once to nearest; narrower floats pass through float32."},
    {"fmul", "x, y", product, "x * y, rounded to nearest, and never fused into a sum."},
    {"ldexp", "x1, x2", times_power_of_two, "`x1` times 2 to the integer `x2`, rounded once to nearest."},
});

}  // namespace

Builtins ieee_builtins() {
    return ieee_rows;
}

}  // namespace warpglass::eval
