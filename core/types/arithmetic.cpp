#include "core/types/arithmetic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/support/diagnostic.h"
#include "core/types/packed.h"

namespace warpglass {
namespace {

// The operands of a batch. A unary operation sees its one operand on both sides.
struct Batch {
    const Bits* left;
    const Bits* right;
    Bits* results;
    size_t count;

    template <typename Function>
    void map(Function function) const {
        for (size_t index = 0; index < count; ++index) {
            results[index] = function(left[index], right[index]);
        }
    }
};

template <typename Integer>
Integer quotient(Integer left, Integer right, bool floored) {
    if (right == 0) {
        return 0;
    }
    if constexpr (std::is_signed_v<Integer>) {
        if (right == -1) {
            return static_cast<Integer>(0 - static_cast<Bits>(left));
        }
        if (floored && left % right != 0 && (left < 0) != (right < 0)) {
            return (left / right) - 1;
        }
    }
    return left / right;
}

template <typename Integer>
Bits remainder(Integer left, Integer right, bool floored) {
    const auto whole = static_cast<Bits>(quotient(left, right, floored)) * static_cast<Bits>(right);
    return right == 0 ? 0 : static_cast<Bits>(left) - whole;
}

template <typename Integer>
Integer power(Integer base, Integer exponent) {
    Bits product = 1;
    auto factor = static_cast<Bits>(base);
    for (auto rest = static_cast<Bits>(exponent); rest != 0; rest >>= 1, factor *= factor) {
        product *= (rest & 1) != 0 ? factor : 1;
    }
    const auto result = static_cast<Integer>(product);
    return static_cast<int64_t>(exponent) < 0 && std::is_signed_v<Integer> && base != 1 &&
                   static_cast<Bits>(base) != ~Bits{0}
               ? 0
               : result;
}

// Integer is the 64-bit type of the dtype's signedness.
template <typename Integer>
void apply_to_integers(Op op, int width, const Batch& batch) {
    const int spare = 64 - width;
    const auto wrapping = [&](auto function) {
        batch.map([=](Bits a, Bits b) {
            const auto value = static_cast<Bits>(function(static_cast<Integer>(a), static_cast<Integer>(b)));
            return static_cast<Bits>(static_cast<Integer>(value << spare) >> spare);
        });
    };
    const auto testing = [&](auto test) {
        batch.map(
            [=](Bits a, Bits b) { return Bits{test(static_cast<Integer>(a), static_cast<Integer>(b))}; });
    };
    const auto limit = static_cast<Bits>(width);
    const bool floored = op == Op::floor_divide || op == Op::floor_modulo;
    switch (op) {
    case Op::add:
        return wrapping([](Bits a, Bits b) { return a + b; });
    case Op::subtract:
        return wrapping([](Bits a, Bits b) { return a - b; });
    case Op::multiply:
        return wrapping([](Bits a, Bits b) { return a * b; });
    case Op::floor_divide:
    case Op::trunc_divide:
        return wrapping([=](Integer a, Integer b) { return quotient(a, b, floored); });
    case Op::floor_modulo:
    case Op::trunc_modulo:
        return wrapping([=](Integer a, Integer b) { return remainder(a, b, floored); });
    case Op::pow:
        return wrapping([](Integer a, Integer b) { return power(a, b); });
    case Op::minimum:
        return wrapping([](Integer a, Integer b) { return std::min(a, b); });
    case Op::maximum:
        return wrapping([](Integer a, Integer b) { return std::max(a, b); });
    case Op::negate:
        return wrapping([](Bits a, Bits) { return 0 - a; });
    case Op::absolute:
        return wrapping([](Bits a, Bits) { return std::is_signed_v<Integer> && a >> 63 != 0 ? 0 - a : a; });
    case Op::bit_and:
    case Op::logical_and:
        return batch.map([](Bits a, Bits b) { return a & b; });
    case Op::bit_or:
    case Op::logical_or:
        return batch.map([](Bits a, Bits b) { return a | b; });
    case Op::bit_xor:
        return batch.map([](Bits a, Bits b) { return a ^ b; });
    case Op::bit_not:
        return wrapping([](Bits a, Bits) { return ~a; });
    case Op::shift_left:
        return wrapping([=](Bits a, Bits b) { return b < limit ? a << b : 0; });
    case Op::shift_right:
        return wrapping([=](Integer a, Bits b) { return b < limit ? a >> b : a >> 63 >> 1; });
    case Op::popcount:
        return wrapping([=](Bits a, Bits) { return std::popcount(a << spare); });
    case Op::count_leading_zeros:
        return wrapping([=](Bits a, Bits) { return std::min(std::countl_zero(a << spare), width); });
    case Op::equal:
        return testing([](Integer a, Integer b) { return a == b; });
    case Op::not_equal:
        return testing([](Integer a, Integer b) { return a != b; });
    case Op::less:
        return testing([](Integer a, Integer b) { return a < b; });
    case Op::less_equal:
        return testing([](Integer a, Integer b) { return a <= b; });
    case Op::logical_not:
        return testing([](Integer a, Integer) { return a == 0; });
    case Op::is_nan:
    case Op::is_infinite:
        return testing([](Integer, Integer) { return false; });
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::trunc:
        return batch.map([](Bits a, Bits) { return a; });
    default:
        throw InternalError("this operation is not defined on integers");
    }
}

double maths_function(Op op, double a, double b) {
    switch (op) {
    case Op::rsqrt:
        return 1 / std::sqrt(a);
    case Op::exp:
        return std::exp(a);
    case Op::exp2:
        return std::exp2(a);
    case Op::flushed_exp2:
        return a < std::numeric_limits<float>::min_exponent - 1 ? 0 : std::exp2(a);
    case Op::log:
        return std::log(a);
    case Op::log2:
        return std::log2(a);
    case Op::log10:
        return std::log10(a);
    case Op::log1p:
        return std::log1p(a);
    case Op::pow:
        return std::pow(a, b);
    case Op::sin:
        return std::sin(a);
    case Op::cos:
        return std::cos(a);
    case Op::tan:
        return std::tan(a);
    case Op::tanh:
        return std::tanh(a);
    case Op::erf:
        return std::erf(a);
    default:
        throw InternalError("this operation is not defined on floats");
    }
}

template <typename Real>
Real smaller(Real a, Real b) {
    return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

// `decode` and `encode` go between the dtype and the Real in which it computes.
template <typename Real, typename Decode, typename Encode>
void apply_to_floats(Op op, Decode decode, Encode encode, const Batch& batch) {
    const auto rounding = [&](auto function) {
        batch.map([=](Bits a, Bits b) { return encode(function(decode(a), decode(b))); });
    };
    const auto testing = [&](auto test) {
        batch.map([=](Bits a, Bits b) { return Bits{test(decode(a), decode(b))}; });
    };
    switch (op) {
    case Op::add:
        return rounding([](Real a, Real b) { return a + b; });
    case Op::subtract:
        return rounding([](Real a, Real b) { return a - b; });
    case Op::multiply:
        return rounding([](Real a, Real b) { return a * b; });
    case Op::divide:
        return rounding([](Real a, Real b) { return a / b; });
    case Op::floor_divide:
        return rounding([](Real a, Real b) { return std::floor(a / b); });
    case Op::floor_modulo:
        return rounding([](Real a, Real b) { return a - (std::floor(a / b) * b); });
    case Op::trunc_divide:
        return rounding([](Real a, Real b) { return std::trunc(a / b); });
    case Op::trunc_modulo:
        return rounding([](Real a, Real b) { return std::fmod(a, b); });
    case Op::minimum:
        return rounding([](Real a, Real b) { return smaller(a, b); });
    case Op::maximum:
        return rounding([](Real a, Real b) { return -smaller(-a, -b); });
    case Op::minimum_or_nan:
        return rounding([](Real a, Real b) { return std::isunordered(a, b) ? a + b : smaller(a, b); });
    case Op::maximum_or_nan:
        return rounding([](Real a, Real b) { return std::isunordered(a, b) ? a + b : -smaller(-a, -b); });
    case Op::negate:
        return rounding([](Real a, Real) { return -a; });
    case Op::absolute:
        return rounding([](Real a, Real) { return std::fabs(a); });
    case Op::floor:
        return rounding([](Real a, Real) { return std::floor(a); });
    case Op::ceil:
        return rounding([](Real a, Real) { return std::ceil(a); });
    case Op::round:
        return rounding([](Real a, Real) { return std::nearbyint(a); });
    case Op::trunc:
        return rounding([](Real a, Real) { return std::trunc(a); });
    case Op::copy_sign:
        return rounding([](Real a, Real b) { return std::copysign(a, b); });
    case Op::sqrt:
        return rounding([](Real a, Real) { return std::sqrt(a); });
    case Op::equal:
        return testing([](Real a, Real b) { return a == b; });
    case Op::not_equal:
        return testing([](Real a, Real b) { return a != b; });
    case Op::less:
        return testing([](Real a, Real b) { return a < b; });
    case Op::less_equal:
        return testing([](Real a, Real b) { return a <= b; });
    case Op::is_nan:
        return testing([](Real a, Real) { return std::isnan(a); });
    case Op::is_infinite:
        return testing([](Real a, Real) { return std::isinf(a); });
    default:
        return rounding([op](Real a, Real b) { return static_cast<Real>(maths_function(op, a, b)); });
    }
}

void apply_to_numbers(Op op, DType dtype, const Batch& batch) {
    const DTypeInfo& row = info(dtype);
    if (row.kind == NumberKind::signed_integer) {
        apply_to_integers<int64_t>(op, row.bits, batch);
    } else if (row.kind != NumberKind::floating) {
        apply_to_integers<uint64_t>(op, row.bits, batch);
    } else if (dtype == DType::float32) {
        apply_to_floats<float>(
            op, [](Bits bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); },
            [](float value) { return Bits{std::bit_cast<uint32_t>(value)}; }, batch);
    } else if (dtype == DType::float64) {
        apply_to_floats<double>(
            op, [](Bits bits) { return std::bit_cast<double>(bits); },
            [](double value) { return std::bit_cast<Bits>(value); }, batch);
    } else {
        apply_to_floats<float>(
            op, [dtype](Bits bits) { return to_float(bits, dtype); },
            [dtype](float value) { return from_double(value, dtype); }, batch);
    }
}

// Word is the unsigned integer of Real's width.
template <typename Real, typename Word>
void multiply_add_each(std::span<const Bits* const> arguments, Bits* results, size_t count) {
    for (size_t index = 0; index < count; ++index) {
        const auto term = [&](size_t which) {
            return std::bit_cast<Real>(static_cast<Word>(arguments[which][index]));
        };
        results[index] = std::bit_cast<Word>(std::fma(term(0), term(1), term(2)));
    }
}

// Out of line, so that no arithmetic is moved across a change of the rounding mode.
[[gnu::noinline]] void apply_in_current_mode(Op op, DType result, DType operand,
                                             std::span<const Bits* const> arguments, Bits* results,
                                             size_t count) {
    const Batch batch{arguments.front(), arguments.back(), results, count};
    switch (op) {
    case Op::select:
        for (size_t index = 0; index < count; ++index) {
            results[index] = arguments[0][index] != 0 ? arguments[1][index] : arguments[2][index];
        }
        break;
    case Op::multiply_add:
        ensure(operand == DType::float32 || operand == DType::float64,
               "multiply_add is of float32 or float64");
        (operand == DType::float32 ? multiply_add_each<float, uint32_t>
                                   : multiply_add_each<double, uint64_t>)(arguments, results, count);
        break;
    case Op::cast:
        batch.map([=](Bits value, Bits) { return convert(value, operand, result); });
        break;
    case Op::reinterpret:
        batch.map([=](Bits value, Bits) { return from_storage(value, result); });
        break;
    default:
        apply_to_numbers(op, operand, batch);
    }
}

}  // namespace

void apply_each(Op op, DType result, DType operand, std::span<const Bits* const> arguments, Bits* results,
                size_t count) {
    if (op < Op::multiply_add_rz) {
        apply_in_current_mode(op, result, operand, arguments, results, count);
        return;
    }
    if (const PackedOp* packed = find_packed(op)) {
        for (size_t index = 0; index < count; ++index) {
            results[index] =
                apply_packed(*packed, arguments[0][index], arguments[1][index], arguments.back()[index]);
        }
        return;
    }
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    ensure(operand == DType::float32 || operand == DType::float64,
           "only wide floats have directed roundings");
    std::fesetround(modes.at(static_cast<size_t>(info(op).rounding)));
    apply_in_current_mode(info(op).nearest, result, operand, arguments, results, count);
    std::fesetround(FE_TONEAREST);
}

Bits apply(Op op, DType result, DType operand, std::span<const Bits> arguments) {
    ensure(!arguments.empty() && arguments.size() <= 3, "an operation has one to three operands");
    std::array<const Bits*, 3> columns{};
    for (size_t index = 0; index < arguments.size(); ++index) {
        columns[index] = &arguments[index];
    }
    Bits value = 0;
    apply_each(op, result, operand, std::span(columns.data(), arguments.size()), &value, 1);
    return value;
}

}  // namespace warpglass
