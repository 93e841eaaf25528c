// The JSON form of a run, as docs/cli.md describes it.
#pragma once

#include <array>
#include <string_view>

#include "core/driver/json.h"
#include "core/run/run.h"

namespace warpglass {

// In the order of Place.
inline constexpr std::array<std::string_view, 3> place_names{"sim", "gpu", "reference"};

// The value of "run".
Json run_to_json(const RunReport& run);

}  // namespace warpglass
