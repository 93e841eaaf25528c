// Recognises, from its structure, a program that does the job of a library's GEMM.
#pragma once

#include <optional>
#include <vector>

#include "core/device/job.h"
#include "core/ir/tile.h"

namespace warpglass {

// One gemm, dense or sparse, whose operands are copied from two whole matrices, and whose sums go to a third,
// perhaps through elementwise steps. `flops` must cover the whole product.
std::optional<PlainGemm> find_plain_gemm(const tile::Program& program, const std::vector<Shape>& shapes,
                                         double flops);

// Without the padding of ragged tiles.
double flops_of(const PlainGemm& gemm);

}  // namespace warpglass
