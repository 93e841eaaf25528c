// Where each element of a tile lies in shared memory.
//
// A plain layout is row-major. A swizzled one cuts the last two axes into atoms that are `atom_bytes`
// wide, each stored row by row, and swizzles them as TMA and wgmma do (PTX manual, "Swizzling Modes"): the
// number of a 16-byte chunk within its row is XORed with the number of the 128-byte line that it is in.
// Eight rows of one column of chunks then fall in different banks.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/expr.h"

namespace warpglass {

inline constexpr int chunk_bytes = 16;
inline constexpr int swizzle_rows = 8;

// An author's own order, which is neither plain nor swizzled.
struct AuthoredOrder {
    std::vector<Var> coordinates;
    Expr index;
    int64_t elements = 0;  // its padding included
    int run = 1;           // aligned runs of this many elements of a row stay whole and aligned
};

struct MemoryLayout {
    Shape shape;
    int element_bits = 0;
    int atom_bytes = 0;  // 0 for plain; else 16 (no XOR), 32, 64 or 128
    std::optional<AuthoredOrder> authored;

    int swizzle_bytes() const { return atom_bytes > chunk_bytes ? atom_bytes : 0; }
    int64_t atom_columns() const { return int64_t{atom_bytes} * 8 / element_bits; }
    int64_t atom_rows() const { return round_up(shape[shape.size() - 2], swizzle_rows); }
};

// The widest atoms that divide a row, or a plain layout if none does.
MemoryLayout swizzled_layout(const Shape& shape, int element_bits, int widest_atom_bytes = 128);

// In elements from the start of the tile.
Expr index_of(const MemoryLayout& layout, const std::vector<Expr>& coordinates);

// The index before the XOR, which is what descriptors and TMA take.
Expr unswizzled_index_of(const MemoryLayout& layout, const std::vector<Expr>& coordinates);

// For each element in row-major order.
std::vector<int64_t> bit_offsets(const MemoryLayout& layout);

int64_t alignment_bytes(const MemoryLayout& layout);
int64_t size_bytes(const MemoryLayout& layout);  // a multiple of the alignment

}  // namespace warpglass
