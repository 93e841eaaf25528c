// The configurations that a file gives its autotuner.
#pragma once

#include "core/eval/front_end.h"

namespace warpglass {

// Those of the chosen kernel, with the values that are literals. Throws only Cancelled and InternalError.
std::vector<Settings> list_configurations(const std::string& source, const FrontEndOptions& options);

}  // namespace warpglass
