// The changes of a parameter or of the text that may cure a finding. None is known to help, or to compile.
#pragma once

#include "core/estimate/estimate.h"

namespace warpglass::tune {

// The likeliest first.
std::vector<Fix> changes_for(const estimate::Finding& finding, const Report& report);

// Whether the changed program has the same problem, the same sums and as much to compute. That is no proof.
bool keeps_the_meaning(const tile::Program& before, const tile::Program& after);

}  // namespace warpglass::tune
