// A run as a part of the page: its verdict, its figures, and a look at each tensor that it wrote.
#pragma once

#include "core/run/run.h"
#include "core/share/html.h"

namespace warpglass::share {

Html results_of(const RunReport& run, const Words& words);

}  // namespace warpglass::share
