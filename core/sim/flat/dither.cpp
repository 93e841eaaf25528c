#include "core/sim/flat/dither.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/sim/reference/dither.h"

namespace warpglass::flat {

bool Dither::covers(DType dtype) const {
    return is_float(dtype) && dtype != DType::float64 && dtype != DType::float8_e8m0 &&
           std::ranges::count(quantised, dtype) == 0;
}

Bits Dither::rounded(double exact, DType dtype) const {
    return reference::dithered(exact, dtype, seed);
}

Bits Dither::applied(Op op, DType dtype, std::span<const Bits> operands) const {
    if (!covers(dtype) || info(op).rounding != Rounding::nearest) {
        return apply(op, dtype, dtype, operands);
    }
    std::array<Bits, 3> wide{};
    std::ranges::transform(operands, wide.begin(),
                           [&](Bits bits) { return std::bit_cast<Bits>(to_double(bits, dtype)); });
    const Bits exact = apply(op, DType::float64, DType::float64, std::span(wide).first(operands.size()));
    return rounded(std::bit_cast<double>(exact), dtype);
}

Bits Dither::summed(double exact, DType dtype, bool is_coarse) const {
    constexpr int coarse_mantissa_bits = 13;
    if (!cuts_sums || dtype != DType::float32 || !std::isfinite(exact)) {
        return rounded(exact, dtype);
    }
    const int dropped =
        info(DType::float64).mantissa_bits - (is_coarse ? coarse_mantissa_bits : info(dtype).mantissa_bits);
    return from_double(std::bit_cast<double>(std::bit_cast<Bits>(exact) >> dropped << dropped), dtype);
}

}  // namespace warpglass::flat
