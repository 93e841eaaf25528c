// Functions of scalars.
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/vectors.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

Expr real_constant(double value, DType dtype) {
    return constant(from_double(value, dtype), dtype);
}

Expr float_argument(Call& call) {
    const Expr value = to_unwrapped(call.in, call["x"]);
    return is_float(value->dtype) ? value : cast(value, DType::float32);
}

template <Op Function>
Value float_function(Call& call) {
    return call.in.symbolic(operation(Function, {float_argument(call)}));
}

template <Op Rounding>
Value rounding_function(Call& call) {
    return is_float(to_expr(call.in, call["x"])->dtype) ? float_function<Rounding>(call) : call["x"];
}

template <Op Function>
Value bit_function(Call& call) {
    const Expr value = to_expr(call.in, call["x"]);
    if (!is_integer(value->dtype)) {
        call.in.fail(Code::dtype,
                     say("Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.",
                         name_of(value->dtype)));
    }
    return Function == Op::bit_not ? device_unary(call.in, "~", call["x"])
                                   : call.in.symbolic(operation(Function, {value}));
}

// A function made of others is computed in float32 at the least, and rounded once.
template <Expr (*Formula)(const Expr& x, const Expr& one)>
Value derived_function(Call& call) {
    const Expr value = float_argument(call);
    const DType wide = value->dtype == DType::float64 ? DType::float64 : DType::float32;
    return call.in.symbolic(cast(Formula(cast(value, wide), integer(1, wide)), value->dtype));
}

Expr sigmoid_of(const Expr& x, const Expr& one) {
    return operation(Op::divide,
                     {one, operation(Op::add, {one, operation(Op::exp, {operation(Op::negate, {x})})})});
}

Expr exp10_of(const Expr& x, const Expr& one) {
    return operation(Op::pow, {integer(10, one->dtype), x});
}

Expr reciprocal_of(const Expr& x, const Expr& one) {
    return operation(Op::divide, {one, x});
}

Expr cosh_of(const Expr& x, const Expr& one) {
    // Halved before it is squared, the larger term overflows no sooner than the result.
    const Expr half = real_constant(0.5, x->dtype);
    const Expr root = operation(Op::exp, {operation(Op::multiply, {operation(Op::absolute, {x}), half})});
    const Expr larger = operation(Op::multiply, {operation(Op::multiply, {root, half}), root});
    return operation(Op::add, {larger, operation(Op::divide, {real_constant(0.25, one->dtype), larger})});
}

// Unlike a difference of exponentials, this stays accurate near 0.
Expr sinh_of(const Expr& x, const Expr& one) {
    return operation(Op::multiply, {operation(Op::tanh, {x}), cosh_of(x, one)});
}

// Halves round away from zero, as in C.
Expr rounded_away(const Expr& x, const Expr& one) {
    const Expr whole_part = operation(Op::trunc, {x});
    const Expr fraction = operation(Op::absolute, {operation(Op::subtract, {x, whole_part})});
    const Expr next = operation(Op::add, {whole_part, operation(Op::copy_sign, {one, x})});
    return select(operation(Op::less_equal, {real_constant(0.5, x->dtype), fraction}), next, whole_part);
}

Value rounded(Call& call) {
    const std::string mode = call.text("rounding_mode");
    if (mode != "ties-to-even" && mode != "ties-away-from-zero") {
        call.in.fail(Code::unsupported,
                     say("The rounding mode is `ties-to-even` or `ties-away-from-zero`, not `{0}`.", mode));
    }
    return mode == "ties-to-even" ? rounding_function<Op::round>(call) : derived_function<rounded_away>(call);
}

// Sizes stay ordinary numbers, so that they can be used wherever Python needs one.
Value of_two(Interpreter& in, Op op, const Value& left, const Value& right) {
    for (const Value& operand : {left, right}) {
        if (operand.kind == Kind::opaque && !is_wide_literal(operand)) {
            return operand;
        }
    }
    const Value computed = device_operation(in, op, left, right);
    if (!left.is_whole() || !right.is_whole()) {
        return computed;
    }
    const Expr result = to_expr(in, computed);
    const bool chooses = op == Op::minimum || op == Op::maximum;
    return chooses ? (is_constant(result, left.integer) ? left : right) : from_extent(in, result);
}

template <Op Function>
Value binary_function(Call& call) {
    const Value left = call["a"];
    const Value right = call["b"];
    call.in.span = call.span;
    return of_two(call.in, Function, left, right);
}

Value ceiling_division(Call& call) {
    const Value value = call["a"];
    const Value divisor = call["b"];
    if (static_integer(divisor).value_or(0) < 0) {
        call.in.warn_of_tilelang(
            say("This is the true ceiling, which TileLang's formula misses for a negative divisor. "
                "Negate both operands."));
    }
    if (!is_device_scalar(value) && !is_device_scalar(divisor) && value.kind != Kind::real &&
        divisor.kind != Kind::real) {
        return unary_operator(call.in, "-",
                              binary_operator(call.in, "//", unary_operator(call.in, "-", value), divisor));
    }
    if (static_integer(divisor) == 0) {
        call.in.fail(say("This divides by zero."));
    }
    return call.in.symbolic(ceiling_quotient(call.index("a"), call.index("b")));
}

Value aligned_up(Call& call) {
    return binary_operator(call.in, "*", ceiling_division(call), call["b"]);
}

Value with_sign(Call& call) {
    const auto [magnitude, sign] = promoted(call.in, call.in.symbolic(float_argument(call)), call["y"]);
    return call.in.symbolic(operation(Op::copy_sign, {magnitude, sign}));
}

Value clamped_about_zero(Call& call) {
    const Expr x = float_argument(call);
    const Expr limit = to_expr(call.in, call["limit"], x->dtype);
    const Expr size = operation(Op::minimum, {operation(Op::absolute, {x}), limit});
    const Expr has_nan =
        operation(Op::logical_or, {operation(Op::is_nan, {x}), operation(Op::is_nan, {limit})});
    return call.in.symbolic(
        select(has_nan, operation(Op::add, {x, limit}), operation(Op::copy_sign, {size, x})));
}

// Read as integers, the floats of one sign are in order of magnitude.
Value next_float(Call& call) {
    const auto [x, y] = promoted(call.in, call["x1"], call["x2"]);
    const DType dtype = x->dtype;
    if (!is_float(dtype) || info(dtype).bits < 16) {
        call.fail(Code::dtype, say("`T.nextafter` takes floats of 16 bits or more, not {0}. Cast them first.",
                                   name_of(dtype)));
    }
    const DType word = info(dtype).bits == 16   ? DType::uint16
                       : info(dtype).bits == 32 ? DType::uint32
                                                : DType::uint64;
    const Expr zero = integer(0, dtype);
    const Expr grows = operation(Op::equal, {operation(Op::less, {x, y}), operation(Op::less, {zero, x})});
    const Expr stepped = reinterpret(
        operation(Op::add, {reinterpret(x, word), select(grows, integer(1, word), integer(-1, word))}),
        dtype);
    const Expr next =
        select(operation(Op::equal, {x, zero}), operation(Op::copy_sign, {constant(1, dtype), y}), stepped);
    const Expr differ = operation(Op::logical_or, {operation(Op::less, {x, y}), operation(Op::less, {y, x})});
    return call.in.symbolic(select(differ, next, select(operation(Op::is_nan, {x}), x, y)));
}

Value float_remainder(Call& call) {
    const auto [value, divisor] = promoted(call.in, call.in.symbolic(float_argument(call)), call["y"]);
    return call.in.symbolic(operation(Op::trunc_modulo, {value, divisor}));
}

Value coordinates_of_index(Call& call) {
    Value rest = call["index"];
    Values coordinates = items_of(call.in, call["shape"]);
    for (size_t axis = coordinates.size(); axis-- > 0;) {
        const Value extent = coordinates[axis];
        coordinates[axis] = binary_operator(call.in, "%", rest, extent);
        rest = binary_operator(call.in, "//", rest, extent);
    }
    return call.in.list(std::move(coordinates));
}

Value clamped(Call& call) {
    return of_two(call.in, Op::minimum, of_two(call.in, Op::maximum, call["dst"], call["min_val"]),
                  call["max_val"]);
}

Value chosen(Call& call) {
    const auto [first, second] = promoted(call.in, call["t"], call["f"]);
    return call.in.symbolic(select(to_condition(call.in, call["cond"]), first, second));
}

Value converted(Call& call) {
    if (vector_type_in(call["dtype"])) {
        return vector_cast(call.in, lanes_of(call.in, call["value"]), call["dtype"]);
    }
    const DType dtype = call.dtype("dtype");
    return device_cast(call.in, call["value"], dtype);
}

// TileLang has taken the two arguments in either order.
Value reinterpreted(Call& call) {
    const bool dtype_first = dtype_in(call["value"]) || vector_type_in(call["value"]);
    const Value target = call[dtype_first ? "value" : "dtype"];
    const Values lanes = lanes_of(call.in, call[dtype_first ? "dtype" : "value"]);
    const Expr value = to_expr(call.in, lanes[0]);
    if (text_of(target) == "handle") {
        return {};  // a null pointer, which only T.attr is given
    }
    const std::optional<VectorType> vector = vector_type_in(target);
    const auto [dtype, count] = vector ? *vector : VectorType{to_dtype(call.in, target), 1};
    const int64_t given = storage_bits(value->dtype) * std::ssize(lanes);
    if (const int wanted = storage_bits(dtype) * count; wanted != given) {
        const auto name = [](DType scalar, int64_t width) {
            return std::string(name_of(scalar)) + (width > 1 ? "x" + std::to_string(width) : "");
        };
        call.fail(Code::dtype, say("{0} has {1} bits and {2} has {3}, so one cannot be read as the other. "
                                   "Cast to an integer of {3} bits first.",
                                   name(value->dtype, std::ssize(lanes)), given, name(dtype, count), wanted));
    }
    return lanes.size() == 1 && count == 1 ? call.in.symbolic(reinterpret(value, dtype))
                                           : vector_of(call.in, relaid(call.in, lanes, dtype));
}

Value infinity_of(Call& call) {
    const DType dtype = call.dtype("dtype");
    if (!is_float(dtype)) {
        call.in.fail(Code::dtype, say("{0} has no infinity. Use `T.max_value`.", name_of(dtype)));
    }
    return call.in.symbolic(constant(highest_of(dtype), dtype));
}

template <bool Highest>
Value finite_end_of(Call& call) {
    const DType dtype = call.dtype("dtype");
    if (is_float(dtype)) {
        return call.in.symbolic(real_constant((Highest ? 1 : -1) * largest_finite(dtype), dtype));
    }
    return call.in.symbolic(constant(Highest ? highest_of(dtype) : lowest_of(dtype), dtype));
}

Value finite_test(Call& call) {
    const Expr value = float_argument(call);
    return call.in.symbolic(operation(
        Op::logical_not,
        {operation(Op::logical_or, {operation(Op::is_nan, {value}), operation(Op::is_infinite, {value})})}));
}

template <Op Connective>
Value connected(Call& call) {
    Expr result = boolean(Connective == Op::logical_and);
    for (const Value& value : call.rest) {
        result = operation(Connective, {result, to_condition(call.in, value)});
    }
    return call.in.symbolic(result);
}

Value absolute_value(Call& call) {
    return device_unary(call.in, "abs", call["x"]);
}

constexpr auto maths_rows = std::to_array<Builtin>({
    {"cast", "value, dtype, round='', sat=True, rbits=None", converted,
     "Converts by value: floats round to nearest even, 8-bit and narrower floats saturate, and integers "
     "truncate."},
    {"Cast", "dtype, value", converted, "`cast` with the dtype first."},
    {"reinterpret", "value, dtype", reinterpreted,
     "Reads a value's bits as another dtype of the same width."},
    {"if_then_else", "cond, t, f", chosen,
     "Gives `t` where the condition holds and `f` elsewhere, evaluating only that one."},
    {"Select", "cond, t, f", chosen, "Gives `t` where the condition holds and `f` elsewhere."},
    {"ceildiv", "a, b", ceiling_division, "Divides integers, rounding up."},
    {"cdiv", "a, b", ceiling_division, "Another name of `ceildiv`."},
    {"align_up", "a, b", aligned_up, "Rounds `a` up to a multiple of `b`."},
    {"floordiv", "a, b", binary_function<Op::floor_divide>, "Divides, rounding down, as `//` does."},
    {"floormod", "a, b", binary_function<Op::floor_modulo>,
     "The remainder with the divisor's sign, as `%` gives."},
    {"truncdiv", "a, b", binary_function<Op::trunc_divide>, "Divides, rounding towards zero, as C does."},
    {"truncmod", "a, b", binary_function<Op::trunc_modulo>,
     "The remainder with the dividend's sign, as C gives."},
    {"FloorDiv", "a, b", binary_function<Op::floor_divide>, "Another name of `floordiv`."},
    {"FloorMod", "a, b", binary_function<Op::floor_modulo>, "Another name of `floormod`."},
    {"fmod", "x, y", float_remainder, "The remainder of floats, with the sign of `x`."},
    {"index_to_coordinates", "index, shape", coordinates_of_index,
     "The coordinates of the element with this row-major number."},
    {"min", "a, b", binary_function<Op::minimum>, "The smaller value; a NaN is ignored."},
    {"max", "a, b", binary_function<Op::maximum>, "The larger value; a NaN is ignored."},
    {"Min", "a, b", binary_function<Op::minimum>, "Another name of `min`."},
    {"Max", "a, b", binary_function<Op::maximum>, "Another name of `max`."},
    {"clamp", "dst, min_val, max_val", clamped, "The value, kept within the two bounds."},
    {"clamp_symmetric", "x, limit", clamped_about_zero,
     "The value, kept between `-limit` and `limit`; a NaN stays one."},
    {"likely", "cond", [](Call& call) { return call["cond"]; }, "The condition itself."},
    {"abs", "x", absolute_value, "The absolute value."},
    {"fabs", "x", absolute_value, "Another name of `abs`."},
    {"copysign", "x, y", with_sign, "The magnitude of `x` with the sign of `y`."},
    {"nextafter", "x1, x2", next_float, "The float next to `x1` in the direction of `x2`."},
    {"floor", "x", rounding_function<Op::floor>, "Rounds down."},
    {"ceil", "x", rounding_function<Op::ceil>, "Rounds up."},
    {"trunc", "x", rounding_function<Op::trunc>, "Rounds towards zero."},
    {"round", "x, rounding_mode='ties-to-even'", rounded, "Rounds to the nearest whole number."},
    {"nearbyint", "x", rounding_function<Op::round>,
     "Rounds to the nearest whole number, and a half to the even one."},
    {"sqrt", "x", float_function<Op::sqrt>, "The square root."},
    {"rsqrt", "x", float_function<Op::rsqrt>, "One over the square root."},
    {"exp", "x", float_function<Op::exp>, "e to this power."},
    {"exp2", "x", float_function<Op::exp2>, "2 to this power."},
    {"exp10", "x", derived_function<exp10_of>, "10 to this power."},
    {"log", "x", float_function<Op::log>, "The natural logarithm."},
    {"log2", "x", float_function<Op::log2>, "The logarithm to base 2."},
    {"log10", "x", float_function<Op::log10>, "The logarithm to base 10."},
    {"log1p", "x", float_function<Op::log1p>, "The natural logarithm of 1 + x."},
    {"pow", "a, b", binary_function<Op::pow>, "`a` to the power `b`."},
    {"sin", "x", float_function<Op::sin>, "The sine."},
    {"cos", "x", float_function<Op::cos>, "The cosine."},
    {"tan", "x", float_function<Op::tan>, "The tangent."},
    {"tanh", "x", float_function<Op::tanh>, "The hyperbolic tangent."},
    {"sinh", "x", derived_function<sinh_of>, "The hyperbolic sine."},
    {"cosh", "x", derived_function<cosh_of>, "The hyperbolic cosine."},
    {"erf", "x", float_function<Op::erf>, "The error function."},
    {"sigmoid", "x", derived_function<sigmoid_of>, "1 / (1 + exp(-x))."},
    {"__exp", "x", float_function<Op::exp>, "The same as `exp`."},
    {"__exp10", "x", derived_function<exp10_of>, "The same as `exp10`."},
    {"__log", "x", float_function<Op::log>, "The same as `log`."},
    {"__log2", "x", float_function<Op::log2>, "The same as `log2`."},
    {"__log10", "x", float_function<Op::log10>, "The same as `log10`."},
    {"__sin", "x", float_function<Op::sin>, "The same as `sin`."},
    {"__cos", "x", float_function<Op::cos>, "The same as `cos`."},
    {"__tan", "x", float_function<Op::tan>, "The same as `tan`."},
    {"fast_rcp", "x", derived_function<reciprocal_of>, "1 / x."},
    {"isnan", "x", float_function<Op::is_nan>, "Tells whether the value is a NaN."},
    {"isinf", "x", float_function<Op::is_infinite>, "Tells whether the value is an infinity."},
    {"isfinite", "x", finite_test, "Tells whether the value is neither a NaN nor an infinity."},
    {"infinity", "dtype", infinity_of,
     "Positive infinity, or the largest value of a float dtype that has none."},
    {"max_value", "dtype", finite_end_of<true>, "The dtype's largest finite value."},
    {"min_value", "dtype", finite_end_of<false>, "The dtype's lowest finite value."},
    {"shift_left", "a, b", binary_function<Op::shift_left>, "a << b."},
    {"shift_right", "a, b", binary_function<Op::shift_right>, "a >> b."},
    {"bitwise_and", "a, b", binary_function<Op::bit_and>, "The bits that both have."},
    {"bitwise_or", "a, b", binary_function<Op::bit_or>, "The bits that either has."},
    {"bitwise_xor", "a, b", binary_function<Op::bit_xor>, "The bits that exactly one has."},
    {"bitwise_not", "x", bit_function<Op::bit_not>, "Every bit flipped."},
    {"popcount", "x", bit_function<Op::popcount>, "The number of bits that are set."},
    {"clz", "x", bit_function<Op::count_leading_zeros>, "The number of zero bits above the highest set one."},
    {"And", "*conditions", connected<Op::logical_and>, "Tells whether all the conditions hold."},
    {"Or", "*conditions", connected<Op::logical_or>, "Tells whether any condition holds."},
    {"Not", "x", [](Call& call) { return unary_operator(call.in, "not", call["x"]); },
     "Tells whether the condition fails."},
});

}  // namespace

Builtins maths_builtins() {
    return maths_rows;
}

}  // namespace warpglass::eval
