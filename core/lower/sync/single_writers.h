// A loop in which the threads only store to shared memory needs no barrier within it, if no element is stored
// by two of them.
#pragma once

#include "core/ir/thread.h"

namespace warpglass {

// Decided by trying every thread and iteration, so the answer is no for a long loop, or where data decides.
bool has_single_writers(const thread::Kernel& kernel, const thread::Statement& loop, ThreadRange threads);

}  // namespace warpglass
