// How the iterations of a parallel loop are shared among threads, and whether a fragment's elements are
// then where the loop needs them.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "core/ir/register_layout.h"
#include "core/ir/tile_walk.h"

namespace warpglass {

// A loop either follows an anchor, so that each iteration runs where its element of that fragment lives, or
// is flattened and distributed in runs.
struct Partition {
    // On an axis of the anchor, the index is `variable + offset`, or `offset` alone.
    struct AnchorAxis {
        int variable = -1;
        Expr offset;
    };

    RegisterLayout layout;  // the anchor's, or of one flat axis
    std::optional<tile::Access> anchor;
    std::vector<AnchorAxis> anchor_axes;
    std::vector<int> flat_order;  // the loop's variables, outermost first
    bool canonical_only = false;  // replicas of the anchor sit the loop out
};

// The iteration that one (thread, slot) runs, if it is `valid`.
struct Iteration {
    std::vector<std::pair<Var, Expr>> values;
    Expr valid;

    Expr bind(const Expr& expr) const;
};

using InvariantTest = std::function<bool(const Expr&)>;

// Nothing unless each iteration has an element of its own in the fragment.
std::optional<Partition> anchored_partition(const tile::Parallel& loop, const tile::Access& access,
                                            const RegisterLayout& layout, const InvariantTest& is_invariant);

Partition flat_partition(const tile::Parallel& loop, std::vector<int> order, ThreadRange threads, int run);

Iteration iteration_of(const Partition& partition, const tile::Parallel& loop, const Expr& thread,
                       const Expr& slot);

// The slot of `layout` that the access needs, given the partition's slot. Nothing unless the element is in
// the thread that runs the iteration and, for a write, every replica of it is written.
std::optional<Expr> fitting_slot(const Partition& partition, const tile::Parallel& loop,
                                 const tile::Access& access, const RegisterLayout& layout, const Expr& slot);

inline constexpr int widest_access_bytes = 16;

// The neighbouring iterations that a thread runs in consecutive slots: a power of two.
int run_of(const RegisterLayout& layout);

bool same_element(const tile::Access& left, const tile::Access& right);

// Copies and fills are parallel loops too.
tile::Parallel loop_of(const tile::Copy& copy);
tile::Parallel loop_of(const tile::Fill& fill);

// A loop over the region's axes of extent other than 1, with no body yet.
tile::Parallel loop_over(const tile::Region& region);
std::vector<Expr> indices_in(const tile::Region& region, const tile::Parallel& loop);

}  // namespace warpglass
