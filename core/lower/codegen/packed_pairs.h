// Where a thread fills neighbouring registers with narrow values, it makes two at a time. Every bit of the
// result stays the same.
#pragma once

#include "core/ir/thread.h"
#include "core/lower/context.h"

namespace warpglass {

thread::Kernel pack_pairs(thread::Kernel kernel, const Context& context);

}  // namespace warpglass
