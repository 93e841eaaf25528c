// A size that is known only at launch is never folded, but wide copies need to know that it is a multiple of
// 16 bytes, and tensor maps that it is not 0. So such a kernel is lowered twice: once assuming that, under a
// guard, and once assuming nothing.
#pragma once

#include <string>
#include <vector>

#include "core/ir/tile.h"
#include "core/isa/target.h"

namespace warpglass {

struct LaunchVariant {
    size_t launch = 0;  // which of the program's kernels
    std::string name;   // "aligned" and "general", or "only"
    Expr guard;
    tile::Kernel kernel;

    // Of the CUDA function.
    std::string symbol;
    std::vector<BufferRef> tensors;
    std::vector<Var> scalars;
};

std::vector<LaunchVariant> make_variants(const tile::Program& program, const Target& target);

}  // namespace warpglass
