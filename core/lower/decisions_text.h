// The passes' decisions as text, for the view of the IR after each stage.
#pragma once

#include <string>
#include <vector>

#include "core/lower/lowering.h"

namespace warpglass {

std::string decisions_text(const std::vector<Lowering>& variants);

}  // namespace warpglass
