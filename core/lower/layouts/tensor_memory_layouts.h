// Where a tile lies in tensor memory, and which threads hold it when it is moved to or from registers.
//
// A tile's rows go to the lanes: 128 at a time if their count allows, else 64. Its columns are packed into
// cells. Further blocks of rows, and then the leading axes, follow along the columns.
#pragma once

#include "core/ir/tile_walk.h"
#include "core/support/message.h"

namespace warpglass {

inline bool in_tensor_memory(const tile::Region& region) {
    return region.buffer->scope == Scope::tensor_memory;
}

// The rows that one multiply takes of this buffer.
int lane_rows(const Buffer& buffer);
int values_per_cell(const Buffer& buffer);

// With the room that keeps the next buffer aligned.
int64_t columns_of(const Buffer& buffer);

// Why the region cannot be one in tensor memory.
std::optional<Message> why_not_in_lanes(const tile::Region& region);

// Why these threads cannot move it to or from registers.
std::optional<Message> why_no_move(const tile::Region& region, ThreadRange threads);

// Where the columns would not suffice, two accumulators of 64 rows and one width share theirs: each has half
// of every 32 lanes (PTX manual, "Layout F").
int64_t packed_columns(const tile::Kernel& kernel);

void keep_in_tensor_memory(tile::Kernel& kernel, const BufferRef& buffer);

// The cell in `lane` that holds a region's values from `column` on, in its block of rows number `down`.
Expr cell_of(const tile::Region& region, const Expr& lane, const Expr& down, const Expr& column);

// Each warpgroup takes a share of the columns, with `across` instructions for each block of rows.
struct ColumnMove {
    const Instruction* row = nullptr;
    int warpgroups = 1;
    int across = 1;
    RegisterLayout layout;  // over the region's last two axes
};

ColumnMove plan_column_move(Family family, const tile::Region& region, ThreadRange threads);

// The layouts in which fragments are copied to and from tensor memory as they are.
std::vector<std::pair<BufferRef, RegisterLayout>> layouts_for_column_moves(const tile::Kernel& kernel);

}  // namespace warpglass
