// A flat program whose roundings go either way, as in core/sim/reference/dither.h. How far its results are
// from the usual ones measures the noise of the kernel's own roundings.
#pragma once

#include <span>
#include <vector>

#include "core/types/arithmetic.h"

namespace warpglass::flat {

struct Dither {
    uint64_t seed = 0;
    double nudge = 0;  // the share by which a value moves before it is quantised, which shows the ties
    std::vector<DType> quantised;  // they still round to nearest, since a formula would quantise to them too
    bool cuts_sums = false;        // a multiply's float32 sums round towards zero, as in tensor cores

    bool covers(DType dtype) const;

    Bits rounded(double exact, DType dtype) const;

    // As `apply`, with operands and a result of one dtype.
    Bits applied(Op op, DType dtype, std::span<const Bits> operands) const;

    // A multiply's new accumulator. A coarse sum is that of a wgmma of fp8, which keeps 14 bits.
    Bits summed(double exact, DType dtype, bool is_coarse) const;
};

}  // namespace warpglass::flat
