// Other sizes for a kernel: those likeliest to show a fault, and the smallest that still shows one.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/driver/compile.h"

namespace warpglass::formula {

// The last name changes fastest. Throws a `usage` UserError past 1,000 of them.
std::vector<Settings> combinations(
    const std::vector<std::pair<std::string, std::vector<std::string>>>& values);

// For each size in turn: 0, 1, and one under and one over each of its tiles. The others are kept small.
// `options` made the report. Both throw Cancelled, and a `usage` UserError if no parameter is a size.
std::vector<Settings> awkward_sizes(const Report& report, const CompileOptions& options);

// Compiles and runs with these sizes, and gives all that was said.
using Trial = std::function<std::vector<Diagnostic>(const Settings& sizes)>;

// The first error of each trial must have the code and the line of `failure`.
Settings shrink(const Report& report, const CompileOptions& options, const Diagnostic& failure,
                const Trial& trial);

}  // namespace warpglass::formula
