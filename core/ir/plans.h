// What lowering decides, as tile IR holds it: instructions, layouts and the order of tiles.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/ir/memory_layout.h"
#include "core/ir/register_layout.h"

namespace warpglass {

// `count` instructions of one row, side by side along K.
struct DepthSegment {
    const Instruction* instruction = nullptr;
    int count = 0;
};

// How instructions tile one gemm.
struct GemmPlan {
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    int units_m = 1;  // warps, or warpgroups for wgmma; each takes one contiguous part of the tile
    int units_n = 1;
    int repeats_m = 1;  // instructions in each part; together they may overhang the tile
    int repeats_n = 1;
    std::vector<DepthSegment> depth;
    ThreadRange threads;       // those that multiply
    bool interleaved = false;  // as the Gemm is

    const Instruction& leading_row() const { return *depth.front().instruction; }
    bool uses_wgmma() const { return leading_row().family == Family::wgmma; }
};

// The fragments in which one depth segment's instructions take their operands; null where they read memory.
// For an operand in shared memory, the fragment holds one step along K at a time.
struct GemmRegisters {
    BufferRef a;
    BufferRef b;
    BufferRef metadata;
    BufferRef scale_a;
    BufferRef scale_b;
};

enum class CopyMethod : uint8_t { threads, cp_async, tma };

struct CopyPlan {
    CopyMethod method = CopyMethod::threads;
    int bytes = 0;         // of one cp.async
    int64_t box_rows = 1;  // of one TMA box
    int64_t box_columns = 0;
};

// Who runs each iteration of a parallel loop, a copy or a fill: the thread that holds its element of
// `follows`. With no fragment to follow, the loop is flattened, and neighbouring threads take neighbouring
// runs.
struct Distribution {
    BufferRef follows;
    int run = 1;
    std::vector<int> order;  // of the loop's variables, outermost first
};

// Where an on-chip buffer is kept. Private arrays and mbarriers have no layout.
struct Storage {
    std::optional<ThreadRange> holders;  // of a fragment that stays in registers
    std::optional<RegisterLayout> registers;
    std::optional<MemoryLayout> memory;           // anything in shared memory
    std::optional<RegisterLayout> tensor_memory;  // its threads are lanes, and its slots fill the columns
    int stages = 1;
    std::optional<int64_t> offset;  // the first byte in shared memory, or the first TMEM column
};

// The blocks of the author's grid as a row of tiles. The launch then has one axis, and its block b of n takes
// the tiles b, b + n, b + 2n and so on. The count of tiles and n are multiples of the cluster's size.
struct TileOrder {
    Var tile;
    Expr tiles;                   // of the kernel's scalars
    std::array<Expr, 3> indices;  // the author's block, from `tile` and the scalars; each block once
    bool persistent = false;      // n is as many blocks as fit the GPU at once; else it is `tiles`
};

}  // namespace warpglass
