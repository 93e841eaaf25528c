#include "core/eval/language/inverse_functions.h"

#include <array>
#include <numbers>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// Formulas in float32 or float64. A part that is used twice is named, so that they stay small.
class Formula {
public:
    Formula(Interpreter& in, DType dtype) : in_(in), dtype_(dtype) {}

    Expr named(const Expr& value) const {
        return value->kind != ExprKind::constant && in_.builder->in_kernel() ? in_.builder->let("part", value)
                                                                             : value;
    }

    Expr atan2(const Expr& y, const Expr& x) const {
        const Expr across = named(of(Op::absolute, x));
        const Expr up = named(of(Op::absolute, y));
        const Expr is_steep = less(across, up);
        const Expr ratio = over(select(is_steep, across, up), select(is_steep, up, across));
        // Two zeros, or two infinities, have no ratio.
        const Expr level = select(less(number(0), up), number(1), number(0));
        const Expr low = named(small_atan(named(select(binary(Op::equal, across, up), level, ratio))));
        const Expr acute = named(select(is_steep, minus(number(std::numbers::pi / 2), low), low));
        const Expr is_left = less(binary(Op::copy_sign, number(1), x), number(0));
        return binary(Op::copy_sign, select(is_left, minus(number(std::numbers::pi), acute), acute), y);
    }
    Expr atan(const Expr& x, const Expr& /*none*/) const { return atan2(x, number(1)); }
    Expr asin(const Expr& x, const Expr& /*none*/) const { return atan2(x, cosine(x)); }
    Expr acos(const Expr& x, const Expr& /*none*/) const { return atan2(cosine(x), x); }

    Expr hypot(const Expr& x, const Expr& y) const {
        const Expr across = named(of(Op::absolute, x));
        const Expr up = named(of(Op::absolute, y));
        const Expr larger = named(select(less(across, up), up, across));
        const Expr ratio = named(select(binary(Op::equal, across, up), number(1),
                                        over(select(less(across, up), across, up), larger)));
        return times(larger, of(Op::sqrt, plus(number(1), times(ratio, ratio))));
    }

    Expr asinh(const Expr& x, const Expr& /*none*/) const {
        const Expr size = named(of(Op::absolute, x));
        const Expr near = plus(size, times(size, over(size, plus(number(1), hypot(size, number(1))))));
        return binary(Op::copy_sign, unless_huge(size, of(Op::log1p, near)), x);
    }
    Expr acosh(const Expr& x, const Expr& /*none*/) const {
        const Expr above = named(minus(x, number(1)));
        return unless_huge(
            x, of(Op::log1p, plus(above, times(of(Op::sqrt, above), of(Op::sqrt, plus(x, number(1)))))));
    }
    Expr atanh(const Expr& x, const Expr& /*none*/) const {
        const Expr size = named(of(Op::absolute, x));
        return binary(Op::copy_sign,
                      times(number(0.5), of(Op::log1p, over(plus(size, size), minus(number(1), size)))), x);
    }

private:
    static Expr of(Op op, const Expr& x) { return operation(op, {x}); }
    static Expr plus(const Expr& a, const Expr& b) { return operation(Op::add, {a, b}); }
    static Expr minus(const Expr& a, const Expr& b) { return operation(Op::subtract, {a, b}); }
    static Expr times(const Expr& a, const Expr& b) { return operation(Op::multiply, {a, b}); }
    static Expr over(const Expr& a, const Expr& b) { return operation(Op::divide, {a, b}); }
    Expr number(double value) const { return constant(from_double(value, dtype_), dtype_); }

    Expr cosine(const Expr& sine) const {
        return named(of(Op::sqrt, times(minus(number(1), sine), plus(number(1), sine))));
    }

    // Far out, both asinh and acosh are log(2x), where their formulas would overflow.
    Expr unless_huge(const Expr& x, const Expr& near) const {
        return select(less(number(0x1p30), x), plus(of(Op::log, x), number(std::numbers::ln2)), near);
    }

    // Of a tangent from 0 to 1. Halving the angle brings it below 0.42, where the series is short.
    Expr small_atan(const Expr& tangent) const {
        const Expr half =
            named(over(tangent, plus(number(1), of(Op::sqrt, plus(number(1), times(tangent, tangent))))));
        const Expr square = named(times(half, half));
        int term = dtype_ == DType::float64 ? 20 : 9;
        Expr series = number(2.0 / ((2 * term) + 1));
        while (term-- > 0) {
            series = minus(number(2.0 / ((2 * term) + 1)), times(square, series));
        }
        return times(half, series);
    }

    Interpreter& in_;
    DType dtype_;
};

template <Expr (Formula::*Function)(const Expr&, const Expr&) const, bool TakesTwo = false>
Value by_formula(Call& call) {
    const Value first = call[TakesTwo ? "x1" : "x"];
    const auto [x, y] = promoted(call.in, first, TakesTwo ? call["x2"] : first);
    const DType wide = x->dtype == DType::float64 ? DType::float64 : DType::float32;
    const Formula formula(call.in, wide);
    const Expr left = formula.named(cast(x, wide));
    const Expr result = (formula.*Function)(left, TakesTwo ? formula.named(cast(y, wide)) : left);
    return call.in.symbolic(cast(result, is_float(x->dtype) ? x->dtype : wide));
}

constexpr auto inverse_rows = std::to_array<Builtin>({
    {"asin", "x", by_formula<&Formula::asin>, "The angle with this sine."},
    {"acos", "x", by_formula<&Formula::acos>, "The angle with this cosine."},
    {"atan", "x", by_formula<&Formula::atan>, "The angle with this tangent."},
    {"atan2", "x1, x2", by_formula<&Formula::atan2, true>, "The angle of the point (x2, x1)."},
    {"hypot", "x1, x2", by_formula<&Formula::hypot, true>, "The distance of (x1, x2) from the origin."},
    {"asinh", "x", by_formula<&Formula::asinh>, "The inverse of `sinh`."},
    {"acosh", "x", by_formula<&Formula::acosh>, "The inverse of `cosh`."},
    {"atanh", "x", by_formula<&Formula::atanh>, "The inverse of `tanh`."},
});

}  // namespace

Builtins inverse_function_builtins() {
    return inverse_rows;
}

}  // namespace warpglass::eval
