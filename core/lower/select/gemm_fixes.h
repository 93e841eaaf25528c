// Fixes for a gemm that misses its best instruction, or has none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/lower/layouts/gemm_layouts.h"
#include "core/support/diagnostic.h"

namespace warpglass {

// Where the tile's extent came from. A literal counts only if every operand shares it, as with a named
// constant: changing one of several literals would break the kernel.
Origin depth_origin(const tile::Gemm& gemm);
Origin rows_origin(const tile::Gemm& gemm);
Origin columns_origin(const tile::Gemm& gemm);

// Sets K to a multiple of the atom, or else pads both operands with zeros up to one.
std::vector<Fix> depth_fixes(const tile::Kernel& kernel, const std::string& text, const tile::Gemm& gemm,
                             int64_t depth, int atom);

// Copies each of the operands into a new K-major shared buffer, and multiplies that.
std::optional<Fix> restage_fix(const tile::Kernel& kernel, const std::string& text, const tile::Gemm& gemm,
                               const std::vector<GemmOperand>& operands);

// Empty unless a parameter or a literal gives each buffer its dtype.
std::vector<Fix> dtype_fix(const std::vector<const Buffer*>& buffers, DType dtype);

int64_t nearest_multiple(int64_t value, int64_t unit);

}  // namespace warpglass
