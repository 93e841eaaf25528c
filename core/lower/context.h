// A pass is a function from a kernel to a kernel. All that it hands to later passes is in the IR.
#pragma once

#include <string>

#include "core/ir/tile_walk.h"
#include "core/lower/remarks.h"

namespace warpglass {

struct Context {
    const Target& target;
    Rules rules;
    const std::string& text;  // of the file, for fixes
    Remarks& remarks;
};

// It may throw UserError.
using Pass = tile::Kernel (*)(tile::Kernel, const Context&);

}  // namespace warpglass
