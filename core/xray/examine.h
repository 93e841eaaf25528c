// Makes the report of another compiler's kernel, so that all which shows a report shows that kernel too.
#pragma once

#include "core/run/run.h"

namespace warpglass::xray {

// As `compile` does, and it is `compile` unless the options' file is PTX or CUDA.
Report compile_or_examine(const std::string& source, const CompileOptions& options);

// Where the launch of such a file is, unless the options name another.
std::string launch_beside(const std::string& file);

// Takes out the warnings of a traced block that the run tells of too.
void drop_foreseen(std::vector<Diagnostic>& diagnostics, const RunReport& run);

Diagnostic missing_launch(const std::string& path);

}  // namespace warpglass::xray
