// A whole kernel as thread code: its prologue, then its statements.
#pragma once

#include "core/lower/lowering.h"

namespace warpglass {

// With the feeds and the schedule that the lowering has by then.
void generate_kernel(Lowering& lowering);

}  // namespace warpglass
