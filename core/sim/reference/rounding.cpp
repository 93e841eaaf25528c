#include "core/sim/reference/rounding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/sim/reference/flaws.h"

namespace warpglass::reference {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Range {
    double low = 0;
    double high = 0;

    bool holds_zero() const { return low <= 0 && high >= 0; }
    bool is_point() const { return low == high; }
    double magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }
};

constexpr Range anything{-infinity, infinity};

// Keeps float32, which nearly every bound is computed in, out of the general conversions.
struct Numbers {
    DType dtype;

    double decode(Bits bits) const {
        return dtype == DType::float32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                       : to_double(bits, dtype);
    }
    double round(double value) const {
        return dtype == DType::float32 ? static_cast<float>(value)
                                       : to_double(from_double(value, dtype), dtype);
    }
    Range round(Range range) const {
        const double low = round(range.low);
        return {low, range.is_point() ? low : round(range.high)};
    }
    Range around(Value value) const {
        const double middle = decode(value.bits);
        return {middle - value.doubt.error, middle + value.doubt.error};
    }
};

double distance(double left, double right) {
    if (left == right) {
        return 0;
    }
    if (std::isnan(left) || std::isnan(right)) {
        return std::isnan(left) && std::isnan(right) ? 0 : infinity;
    }
    return std::fabs(left - right);
}

double reach(double value, Range range) {
    return std::max(distance(value, range.low), distance(value, range.high));
}

Range widened(Range range, double margin) {
    return std::isfinite(margin) ? Range{range.low - margin, range.high + margin} : range;
}

// For a function that is monotone in each operand.
template <typename Function>
Range corners(Range a, Range b, Function function) {
    const double first = function(a.low, b.low);
    Range range{first, first};
    const auto include = [&](double corner) {
        range = std::isnan(corner) == std::isnan(first)
                    ? Range{std::min(range.low, corner), std::max(range.high, corner)}
                    : anything;
    };
    if (!a.is_point()) {
        include(function(a.high, b.low));
    }
    if (!b.is_point()) {
        include(function(a.low, b.high));
        include(function(a.high, b.high));
    }
    return range;
}

Range over_reals(Op op, Range a, Range b) {
    return corners(a, info(op).arity == 1 ? Range{} : b, [op](double left, double right) {
        const std::array operands{std::bit_cast<Bits>(left), std::bit_cast<Bits>(right)};
        const std::span used(operands.data(), static_cast<size_t>(info(op).arity));
        return std::bit_cast<double>(apply(op, DType::float64, DType::float64, used));
    });
}

// What the operation gives before it rounds.
Range exact_range(Op op, Range a, Range b) {
    switch (op) {
    case Op::multiply:
        return corners(a, b, [](double left, double right) { return left * right; });
    case Op::minimum:
        return {std::fmin(a.low, b.low), std::fmin(a.high, b.high)};
    case Op::maximum:
        return {std::fmax(a.low, b.low), std::fmax(a.high, b.high)};
    case Op::absolute:
        return a.holds_zero() ? Range{0, a.magnitude()} : over_reals(op, a, b);
    case Op::divide:
        return b.holds_zero() && !b.is_point()
                   ? anything
                   : corners(a, b, [](double left, double right) { return left / right; });
    case Op::flushed_exp2:
        return over_reals(Op::exp2, a, b);
    case Op::sin:
    case Op::cos:
        return widened(over_reals(op, {a.low, a.low}, b), a.high - a.low);
    case Op::tan:
        return a.high - a.low > 1 || std::tan(a.low) > std::tan(a.high) ? anything : over_reals(op, a, b);
    case Op::pow:
    case Op::copy_sign:
        return a.holds_zero() && !a.is_point()
                   ? widened(over_reals(op, a, b), over_reals(op, a, b).magnitude())
                   : over_reals(op, a, b);
    default:
        return over_reals(op, a, b);
    }
}

bool could_go_either_way(Op op, Range a, Range b) {
    switch (op) {
    case Op::less:
        return (a.high < b.low) != (a.low < b.high);
    case Op::less_equal:
        return (a.high <= b.low) != (a.low <= b.high);
    case Op::equal:
    case Op::not_equal:
        return a.low <= b.high && b.low <= a.high && !(a.is_point() && b.is_point());
    default:
        return false;
    }
}

// Finds the error of each result of one operation.
class Analysis {
public:
    Analysis(Op op, DType result, DType operand)
        : op_(op), result_{result}, operand_{operand}, on_floats_(is_float(operand)), row_(info(op)) {}

    bool leaves_freedom() const {
        return on_floats_ && (op_ == Op::multiply || op_ == Op::floor_modulo || row_.error_ulps > 0);
    }

    double error(Bits result, Value a, Value b) const {
        if (op_ == Op::negate || operand_.dtype == DType::boolean) {
            return std::max(a.doubt.error, b.doubt.error);
        }
        const double value = result_.decode(result);
        if (op_ == Op::add || op_ == Op::subtract) {
            return error_of_sum(value, operand_.around(a), operand_.around(b));
        }
        // Only a sum can see an unrounded product; all else sees a value of the dtype.
        const Range left = held(a);
        const Range right = row_.arity == 1 ? left : held(b);
        if (left.is_point() && right.is_point() && !leaves_freedom()) {
            return 0;
        }
        if (result_.dtype == DType::boolean) {
            return (op_ == Op::cast ? left.holds_zero() : could_go_either_way(op_, left, right)) ? 1 : 0;
        }
        return on_floats_ && op_ != Op::cast ? error_on_floats(value, left, right)
                                             : error_on_integers(value, left, right);
    }

private:
    Range held(Value value) const {
        const Range range = operand_.around(value);
        return on_floats_ && value.doubt.error != 0 ? operand_.round(range) : range;
    }

    // Infinite if an end wraps around.
    double rounded_reach(double value, Range exact) const {
        const Range range = result_.round(exact);
        const bool wraps = !is_float(result_.dtype) &&
                           (distance(range.low, exact.low) >= 1 || distance(range.high, exact.high) >= 1);
        return wraps && result_.dtype != DType::int32 ? infinity : reach(value, range);
    }

    double error_of_sum(double value, Range a, Range b) const {
        const Range sum =
            op_ == Op::add ? Range{a.low + b.low, a.high + b.high} : Range{a.low - b.high, a.high - b.low};
        // Covers this arithmetic's own rounding, and a narrow float's passage through float32.
        const double narrow =
            result_.dtype == DType::float32 || result_.dtype == DType::float64 ? 0 : 0x1p-23;
        const double margin = ((a.magnitude() + b.magnitude()) * 0x1p-51) + (sum.magnitude() * narrow);
        return rounded_reach(value, widened(sum, margin));
    }

    double error_on_integers(double value, Range a, Range b) const {
        switch (op_) {
        case Op::cast:
            return rounded_reach(value, a);
        case Op::multiply:
        case Op::minimum:
        case Op::maximum:
        case Op::absolute:
            return rounded_reach(value, exact_range(op_, a, b));
        default:
            return infinity;
        }
    }

    double error_of_division(double value, Range a, Range b) const {
        const Range ratio = result_.round(exact_range(Op::divide, a, b));
        const bool floored = op_ == Op::floor_divide || op_ == Op::floor_modulo;
        const Range whole = over_reals(floored ? Op::floor : Op::trunc, ratio, {});
        if (op_ == Op::floor_divide || op_ == Op::trunc_divide) {
            return reach(value, whole);
        }
        const double spread = (a.high - a.low) + (whole.magnitude() * (b.high - b.low));
        const double rounding = 4 * unit_roundoff(result_.dtype) * (a.magnitude() + b.magnitude());
        return whole.is_point() ? spread + rounding : infinity;
    }

    double error_on_floats(double value, Range a, Range b) const {
        const bool is_double = result_.dtype == DType::float64;
        switch (op_) {
        case Op::reinterpret:
            return infinity;
        case Op::floor_divide:
        case Op::trunc_divide:
        case Op::floor_modulo:
        case Op::trunc_modulo:
            return error_of_division(value, a, b);
        case Op::multiply: {
            Range product = exact_range(op_, a, b);
            product = widened(product, is_double ? product.magnitude() * 0x1p-52 : 0);
            const double fused = std::isfinite(value) ? reach(value, product) : 0;
            return std::max(fused, reach(value, result_.round(product)));
        }
        default: {
            Range range = exact_range(row_.nearest, a, b);
            if (row_.rounding != Rounding::nearest) {
                range = widened(range, 2 * unit_roundoff(result_.dtype) * range.magnitude());
            }
            if (row_.error_ulps > 0 && range.magnitude() != 0) {
                // The approximate instructions may also flush a subnormal result.
                const double ulp = range.magnitude() * (is_double ? 0x1p-52 : 0x1p-23);
                // exp may be exp2 of a rounded product, whose error grows with the argument.
                const double scaling =
                    op_ == Op::exp && !is_double ? std::min(1.2 * a.magnitude(), 128.0) : 0;
                range = widened(range, ((row_.error_ulps + 1 + scaling) * ulp) + (is_double ? 0 : 0x1p-126));
            }
            return reach(value, result_.round(range));
        }
        }
    }

    Op op_;
    Numbers result_;
    Numbers operand_;
    bool on_floats_;
    OpInfo row_;
};

bool is_surely_zero(const Value& value) {
    return value.bits == 0 && !value.doubt.any();
}

}  // namespace

Column compute(Op op, DType result, DType operand, std::span<Column> operands, int line) {
    const size_t count = operands.front().uniform() ? operands.back().size() : operands.front().size();
    Column& left = operands.front();
    Column& right = operands.back();
    left.widen_to(count);
    right.widen_to(count);
    Column results = Column::sized(count);
    const std::array<const Bits*, 2> columns{left.bits.data(), right.bits.data()};
    apply_each(op, result, operand, std::span(columns.data(), operands.size()), results.bits.data(), count);

    const Analysis analysis(op, result, operand);
    const bool leaves_freedom = analysis.leaves_freedom();
    const bool is_certain = left.doubts.empty() && right.doubts.empty() && !leaves_freedom;
    for (size_t index = 0; index < count && !is_certain; ++index) {
        const Value a = left.value(index);
        const Value b = right.value(index);
        if (op == Op::bit_and && (is_surely_zero(a) || is_surely_zero(b))) {
            continue;
        }
        Doubt doubt{.mark = a.doubt.mark};
        doubt.mark.add(b.doubt.mark);
        if (!doubt.mark && (leaves_freedom || a.doubt.error != 0 || b.doubt.error != 0)) {
            const Doubt rounding = doubt_of(analysis.error(results.bits[index], a, b), line);
            doubt.error = rounding.error;
            doubt.mark.add(rounding.mark);
        }
        results.set_doubt(index, doubt);
    }
    mark_flaws(op, result, operand, operands, results, line);
    return results;
}

// The bound of a product and a sum allows for their fusing, so it holds for this result too.
Column fused_multiply_add(Op op, std::array<Column, 3> operands, DType dtype, int line) {
    const size_t count = std::max({operands[0].size(), operands[1].size(), operands[2].size()});
    for (Column& operand : operands) {
        operand.widen_to(count);
    }
    Column results = Column::sized(count);
    const std::array<const Bits*, 3> columns{operands[0].bits.data(), operands[1].bits.data(),
                                             operands[2].bits.data()};
    apply_each(op, dtype, dtype, columns, results.bits.data(), count);
    std::array terms{compute(Op::multiply, dtype, dtype, std::span(operands).first(2), line), operands[2]};
    const Column apart = compute(Op::add, dtype, dtype, terms, line);
    for (size_t index = 0; index < count; ++index) {
        if (std::ranges::any_of(operands,
                                [&](const Column& operand) { return operand.doubt(index).any(); })) {
            Doubt doubt = either({results.bits[index], {}}, apart.value(index), dtype, line);
            if (op != Op::multiply_add) {
                const double size = std::fabs(to_double(results.bits[index], dtype)) + doubt.error;
                doubt.error = doubt_of(doubt.error + (2 * unit_roundoff(dtype) * size), line).error;
            }
            results.set_doubt(index, doubt);
            results.add_mark(index, apart.doubt(index).mark);
        }
        for (const Column& operand : operands) {
            results.add_mark(index, Mark(operand.doubt(index).mark.flaw()));
        }
    }
    mark_flaws(op, dtype, dtype, operands, results, line);
    return results;
}

void allow_for_a_reciprocal(Column& quotients, const std::array<Column, 2>& operands, int line) {
    constexpr DType dtype = DType::float32;
    std::array inverted{Column::of(from_double(1, dtype)), operands[1]};
    std::array factors{operands[0], compute(Op::divide, dtype, dtype, inverted, line)};
    const Column products = compute(Op::multiply, dtype, dtype, factors, line);
    for (size_t index = 0; index < quotients.size(); ++index) {
        const Value product{products.bits[index], {.error = products.doubt(index).error}};
        if (!quotients.doubt(index).mark) {
            quotients.set_doubt(index, either(quotients.value(index), product, dtype, line));
        }
    }
}

Column cast_column(Column values, DType from, DType to, int line) {
    if (from == to) {
        return values;
    }
    return compute(Op::cast, to, from, std::span(&values, 1), line);
}

Doubt either(Value chosen, Value other, DType dtype, int line) {
    const double apart = distance(to_double(chosen.bits, dtype), to_double(other.bits, dtype));
    Doubt doubt = doubt_of(std::max<double>(chosen.doubt.error, apart + other.doubt.error), line);
    doubt.mark.add(chosen.doubt.mark);
    doubt.mark.add(other.doubt.mark.cause() == Cause::undefined ? Mark(Cause::rounding, line)
                                                                : other.doubt.mark);
    return doubt;
}

double unit_roundoff(DType dtype) {
    return 0.5 / static_cast<double>(Bits{1} << info(dtype).mantissa_bits);
}

double spacing_at(double number, DType dtype) {
    return std::ldexp(2 * unit_roundoff(dtype),
                      std::ilogb(std::max(std::fabs(number), smallest_normal(dtype))));
}

double smallest_normal(DType dtype) {
    return std::ldexp(1.0, 2 - (1 << (info(dtype).exponent_bits - 1)));
}

void UnorderedSum::add(Value term) {
    mark_.add(term.doubt.mark);
    error_ += term.doubt.error;
    wrapped_ = wrapped_ || (!is_float_ && sum_wraps(whole_, term.bits, dtype_));
    whole_ = is_float_ ? 0 : from_storage(whole_ + term.bits, dtype_);
    const double value = is_float_ ? to_double(term.bits, dtype_) : 0;
    if (value == 0 && term.doubt.error == 0) {
        return;
    }
    ++terms_;
    (value < 0 ? negative_ : positive_) += std::fabs(value);
    const auto word = std::bit_cast<uint64_t>(value);
    const int exponent = static_cast<int>((word >> 52) & 0x7ff) - 1075;
    grain_ =
        static_cast<int16_t>(std::min<int>(grain_, exponent + std::countr_zero(word | (uint64_t{1} << 52))));
}

Value UnorderedSum::total(int line) const {
    Value result{.bits = whole_};
    Flaw flaw = wrapped_ ? Flaw(FlawKind::wrapped, line) : Flaw();
    double error = error_;
    if (is_float_) {
        const double exact = positive_ - negative_;
        result.bits = from_double(exact, dtype_);
        // No partial sum passes `peak`. Terms on a common grid add exactly while the mantissa spans it.
        const double peak = std::max(positive_, negative_) + error_;
        const double unit = unit_roundoff(dtype_);
        if (!std::isfinite(exact)) {
            error = 0;
            // Infinities of both signs, and no NaN among the terms.
            flaw = std::isinf(positive_) && std::isinf(negative_) ? Flaw(FlawKind::not_a_number, line) : flaw;
        } else if (peak > largest_finite(dtype_)) {
            error = std::numeric_limits<double>::infinity();
        } else if (error_ != 0 || peak * unit > std::ldexp(1.0, grain_)) {
            const double ours = dtype_ == DType::float64 ? 2 : 1;
            error += (ours * static_cast<double>(terms_ - 1) * unit * peak) +
                     distance(to_double(result.bits, dtype_), exact);
        }
    }
    result.doubt = doubt_of(error, line);
    result.doubt.mark.add(mark_);
    result.doubt.mark.add(Mark(flaw));
    return result;
}

}  // namespace warpglass::reference
