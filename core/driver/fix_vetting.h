// A fix is offered only if it works, so each one is applied and the result compiled.
#pragma once

#include <functional>

#include "core/driver/compile.h"

namespace warpglass {

using TrialCompile =
    std::function<std::vector<Diagnostic>(const std::string& text, const Settings& settings)>;

// Drops each fix that leaves its diagnostic or brings a new error. One that only runs out of shared memory
// is kept if fewer stages make it fit, and then sets those too.
void vet_fixes(std::vector<Diagnostic>& diagnostics, const std::string& text, const Settings& settings,
               const TrialCompile& compile);

}  // namespace warpglass
