// Registers cannot be indexed, so an array that is read at a run-time index goes to local memory. Where it
// has only a few rows, the thread picks among them instead.
#pragma once

#include "core/ir/thread.h"
#include "core/lower/context.h"

namespace warpglass {

thread::Kernel select_registers(thread::Kernel kernel, const Context& context);

}  // namespace warpglass
