// The launch variants of a program on their way to thread IR, and what a Report takes from them. All of it
// can be asked for after any pass, also one that failed.
#pragma once

#include <vector>

#include "core/ir/launch_plan.h"
#include "core/lower/codegen/kernel_code.h"

namespace warpglass {

struct LoweredVariant : LaunchVariant {
    Remarks remarks;
    GeneratedKernel code;

    bool has_code() const { return !code.kernel.name.empty(); }
};

LaunchPlan launch_plan_of(const tile::Program& program, const std::vector<LoweredVariant>& variants,
                          Arch arch);
std::vector<PathStep> path_of(const std::vector<LoweredVariant>& variants);
std::vector<Placement> placements_of(const std::vector<LoweredVariant>& variants);
std::vector<Diagnostic> diagnostics_of(const std::vector<LoweredVariant>& variants);

}  // namespace warpglass
