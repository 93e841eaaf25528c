// An author's setmaxnreg requests. One that is wrong hangs the GPU, so all are kept or none.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

// Removes them, with a note, unless they are sure to be granted.
void review_register_budgets(Lowering& lowering);

}  // namespace warpglass
