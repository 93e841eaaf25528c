// A candidate as our own compiler leaves it: fit to go to NVRTC, or pruned with the reason.
#pragma once

#include <optional>
#include <string>

#include "core/device/job.h"
#include "core/tune/result_checker.h"
#include "core/tune/space.h"

namespace warpglass::tune {

struct CompiledCandidate {
    Point point;
    Report report;
    std::optional<Diagnostic> pruned;

    // Unless it is pruned.
    std::shared_ptr<const Posed> posed;
    Job checked;  // with every wait bounded
    Job timed;
};

// The start is held to nothing but compiling: the others are compared with it.
CompiledCandidate compile_point(const std::string& source, const CompileOptions& options, const Space& space,
                                const Point& point);

// With its jobs. Throws UserError where the inputs cannot be made.
CompiledCandidate compile_candidate(const std::string& source, const CompileOptions& options,
                                    const Space& space, const Point& point, ResultChecker& checker);

// Why the kernel's fragments cannot stay in registers, if they cannot.
std::optional<Message> register_shortage(const Report& report);

}  // namespace warpglass::tune
