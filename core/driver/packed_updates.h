// Two threads that each update some bits of one integer lose one another's, and no barrier can help.
#pragma once

#include "core/driver/compile.h"

namespace warpglass {

// A `race` error for each such store, with the edit that gives the element to one thread. The report has a
// plan.
std::vector<Diagnostic> check_packed_updates(const Report& report);

}  // namespace warpglass
