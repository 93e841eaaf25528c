// Rewrites that keep a kernel's meaning, and checks of it, in the order in which they run.
#pragma once

#include "core/lower/context.h"

namespace warpglass {

// An author's setmaxnreg request that is wrong hangs the GPU, so all are kept or none.
tile::Kernel review_register_budgets(tile::Kernel kernel, const Context& context);

// Refuses an access that is certain to leave an on-chip buffer.
tile::Kernel check_overruns(tile::Kernel kernel, const Context& context);

// A T.Parallel in a pipelined loop that only loads a box becomes a copy, so that it can be issued ahead.
tile::Kernel recognise_copies(tile::Kernel kernel, const Context& context);

// Takes the loads of scales out of the parallel loops beside a pipelined gemm.
tile::Kernel load_ahead(tile::Kernel kernel, const Context& context);

// Splits a branch that only some threads take, so that all reach the barriers within it.
tile::Kernel sink_guards(tile::Kernel kernel, const Context& context);

tile::Kernel separate_reads_from_writes(tile::Kernel kernel, const Context& context);

// Cheaper arithmetic, where an author expects rounding anyway.
tile::Kernel fuse_sums(tile::Kernel kernel, const Context& context);
tile::Kernel quicken_exponents(tile::Kernel kernel, const Context& context);
tile::Kernel quicken_divisions(tile::Kernel kernel, const Context& context);

tile::Kernel drop_masks(tile::Kernel kernel, const Context& context);

// A view of a fragment becomes a fragment of its own, with a reshaping after each write to either.
tile::Kernel separate_fragment_views(tile::Kernel kernel, const Context& context);

}  // namespace warpglass
