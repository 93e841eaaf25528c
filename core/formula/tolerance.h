// How far a kernel's values may be from a formula's. The bounds of the reference hold for the worst case,
// which for a long sum would hide a lost term. So this allows for the noise that a dither measures instead.
#pragma once

#include <optional>
#include <vector>

#include "core/sim/judgement.h"

namespace warpglass::formula {

struct Circumstances {
    std::optional<double> tolerance;
    const ElementVerdicts* computed = nullptr;        // of a sample: the others are not judged
    const Tensor* dither = nullptr;                   // without it, the kernel is taken to be exact
    const std::vector<bool>* dither_wrote = nullptr;  // null for all
    const Tensor* other_dither = nullptr;  // of a quantised result: the two take each near tie opposite ways
};

// `expected` has as many elements, of any dtype.
TensorJudgement compare(const Tensor& actual, Tensor expected, const Circumstances& circumstances);

}  // namespace warpglass::formula
