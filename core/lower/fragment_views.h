// Keeps a reshaped fragment in registers. Its view becomes a fragment of its own, which is filled before each
// statement that uses it and copied back after each that writes it. Inference gives the two the same owners
// where it can, and then those copies cost nothing.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

void separate_fragment_views(Lowering& lowering);

}  // namespace warpglass
