#include "core/run/given_values.h"

#include <cmath>
#include <optional>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

bool is_negative(Bits value, DType dtype) {
    return info(dtype).kind == NumberKind::signed_integer && static_cast<int64_t>(value) < 0;
}

// The conversions to the narrowest floats saturate, where the others give infinity.
std::optional<Bits> held_as_float(Bits value, DType from, DType to) {
    const double number = to_double(value, from);
    const Bits bits =
        std::isinf(number) ? (number > 0 ? highest_of(to) : lowest_of(to)) : convert(value, from, to);
    const double held = to_double(bits, to);
    if (!std::isfinite(number)) {
        return held == number || (std::isnan(held) && std::isnan(number)) ? std::optional(bits)
                                                                          : std::nullopt;
    }
    const bool is_past_the_end =
        held != 0 && std::isfinite(held) && info(to).bits <= 8 &&
        std::fabs(number) - std::fabs(held) > std::ldexp(0.5, std::ilogb(held) - info(to).mantissa_bits) &&
        std::fabs(held) == largest_finite(to);
    // e8m0 has neither a sign nor a zero.
    const bool is_too_low = to == DType::float8_e8m0 && number <= held / 2;
    return std::isfinite(held) && !is_past_the_end && !is_too_low ? std::optional(bits) : std::nullopt;
}

std::optional<Bits> held_as(Bits value, DType from, DType to) {
    if (is_float(to)) {
        return held_as_float(value, from, to);
    }
    const Bits bits = convert(value, from, to);
    // A double cannot tell all 64-bit integers apart, and rounds the highest up to the first that is too
    // high.
    const bool is_same = is_float(from) ? to_double(bits, to) == to_double(value, from) &&
                                              (info(to).bits < 64 || bits != highest_of(to))
                                        : bits == value && is_negative(bits, to) == is_negative(value, from);
    return is_same ? std::optional(bits) : std::nullopt;
}

}  // namespace

Bits held_by(const Buffer& tensor, const Shape& shape, int64_t element, Bits value, DType dtype) {
    const std::optional<Bits> bits = held_as(value, dtype, tensor.dtype);
    if (!bits) {
        refuse(Code::usage, tensor.span,
               say("The value given for `{0}` is {1}, which its dtype, {2}, cannot hold. Give values that "
                   "fit, or change the dtype.",
                   element_text(tensor.name, shape, element), value_argument(value, dtype),
                   name_of(tensor.dtype)));
    }
    return *bits;
}

Tensor in_dtype_of(const Buffer& tensor, Tensor values) {
    if (values.dtype == tensor.dtype) {
        return values;
    }
    Tensor result = zeros(tensor.dtype, values.shape);
    const int64_t count = element_count(values.shape);
    for (int64_t index = 0; index < count; ++index) {
        store_element(result.bytes.data(), tensor.dtype, index,
                      held_by(tensor, values.shape, index, element_of(values, index), values.dtype));
    }
    return result;
}

}  // namespace warpglass
