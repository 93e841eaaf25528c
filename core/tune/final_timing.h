// The final timing: the fastest few and the start, checked again and timed in turn on one GPU. Only these
// times are long enough for the GPU's clock to settle.
#pragma once

#include "core/tune/screening.h"

namespace warpglass::tune {

// Goes to the next worker if one is lost. If none is left, the short timings stand. Throws Cancelled.
void run_final_timing(Search& search);

}  // namespace warpglass::tune
