// Integer arithmetic that rounds as Python does and never overflows in silence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace warpglass {

using Shape = std::vector<int64_t>;

constexpr int64_t floor_div(int64_t value, int64_t divisor) {
    const int64_t quotient = value / divisor;
    return value % divisor != 0 && (value < 0) != (divisor < 0) ? quotient - 1 : quotient;
}

constexpr int64_t floor_mod(int64_t value, int64_t divisor) {
    const int64_t rest = value % divisor;
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

constexpr int64_t ceil_div(int64_t value, int64_t divisor) {
    return floor_div(value, divisor) + (value % divisor != 0 ? 1 : 0);
}

constexpr int64_t round_up(int64_t value, int64_t multiple) {
    return ceil_div(value, multiple) * multiple;
}

constexpr bool is_power_of_two(int64_t value) {
    return value > 0 && (value & (value - 1)) == 0;
}

// These stop at the ends of int64_t, so that a huge size stays huge and meets its limit.
constexpr int64_t saturating_add(int64_t left, int64_t right) {
    int64_t sum = 0;
    if (__builtin_add_overflow(left, right, &sum)) {
        return left < 0 ? std::numeric_limits<int64_t>::min() : std::numeric_limits<int64_t>::max();
    }
    return sum;
}

constexpr int64_t saturating_multiply(int64_t left, int64_t right) {
    int64_t product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
        return (left < 0) != (right < 0) ? std::numeric_limits<int64_t>::min()
                                         : std::numeric_limits<int64_t>::max();
    }
    return product;
}

inline int64_t element_count(const Shape& shape) {
    int64_t count = 1;
    for (const int64_t extent : shape) {
        count = saturating_multiply(count, extent);
    }
    return count;
}

// The coordinates of the element at a row-major position.
inline Shape unflatten(int64_t position, const Shape& shape) {
    Shape coordinates(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
        coordinates[axis] = position % shape[axis];
        position /= shape[axis];
    }
    return coordinates;
}

}  // namespace warpglass
