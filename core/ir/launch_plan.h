// The host's program: the kernels to launch, as functions of the values that bind at launch. The simulator
// and the GPU worker both follow it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/ir/thread.h"

namespace warpglass {

struct Variant {
    std::string name;  // "aligned" and "general", or "only"
    Expr guard;        // of the plan's scalars
    thread::Kernel kernel;
};

// Runs the first variant whose guard holds; the last one's always does.
struct Launch {
    std::array<Expr, 3> grid;
    std::vector<Variant> variants;
};

// A kernel's scalars are matched to the plan's by name: a variant's copy may know more about the value.
struct LaunchPlan {
    Arch arch = Arch::sm_90a;
    std::vector<BufferRef> tensors;
    std::vector<Var> scalars;
    std::vector<Launch> launches;  // one for each tile::Kernel
    std::vector<ForeignSource> foreign_sources;
    bool has_own_grid = false;  // lowering has shared the work out among other blocks than the source's
    size_t workspaces = 0;  // so many tensors, after the program's, are for whoever runs the plan to provide
};

using ScalarValues = std::map<std::string, Bits>;

struct BoundLaunch {
    size_t launch = 0;  // index into LaunchPlan::launches
    size_t variant = 0;
    std::array<int64_t, 3> grid{};
};

struct BoundPlan {
    ScalarValues scalars;
    std::vector<Shape> tensor_shapes;   // one for each of the plan's tensors
    std::vector<BoundLaunch> launches;  // those with an empty grid are left out
};

// Throws UserError if no launch can have so many blocks along the axis.
void check_grid_extent(size_t axis, int64_t blocks, Span span);

// Throws UserError for a missing or negative size, or a grid past the limits of a launch.
BoundPlan bind_plan(const LaunchPlan& plan, const ScalarValues& scalars);

std::string to_text(const LaunchPlan& plan);

// Throws InternalError if a kernel breaks a rule of thread.h.
void verify(const LaunchPlan& plan);

}  // namespace warpglass
