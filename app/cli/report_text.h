// What a compile and a run found, as text for people.
#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/driver/machine_code.h"
#include "core/run/run.h"

namespace warpglass::cli {

// The kernel, its target and its parameters.
std::string heading_text(const Report& report, const Painter& paint);

std::string tiling_text(const GemmTiling& tiling);
std::string path_text(const Report& report, const Painter& paint);
std::string passes_text(const Report& report, const Painter& paint);
std::string settings_text(const Settings& settings);  // "M=64 N=8"
std::string kernels_text(const Report& report, const Painter& paint);
std::string resources_text(const MachineCode& code, const Painter& paint);
std::string run_text(const RunReport& run, const Report& report, int repeats, const Painter& paint);

}  // namespace warpglass::cli
