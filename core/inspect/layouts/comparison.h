// What it takes to turn one layout into another. Elements are matched by their coordinates.
#pragma once

#include "core/inspect/buffer_view.h"

namespace warpglass::layouts {

// From the cheapest to the dearest. A replicated element has the dearest of its copies' moves.
enum class Move : uint8_t { unmatched, none, other_register, other_offset, other_lane, other_warp };

// For each element of `to`. Between registers and memory, a matched element counts as not moved.
std::vector<Move> moves_between(const BufferView& from, const BufferView& to);

inline bool changes_thread(Move move) {
    return move >= Move::other_lane;
}

// The element of `other` at the same coordinates. Missing axes in front count as 0.
std::optional<int64_t> counterpart(const BufferView& view, int64_t element, const BufferView& other);

// How many elements move, and by what means, a sentence each.
std::vector<Message> describe_moves(const BufferView& from, const BufferView& to);

}  // namespace warpglass::layouts
