// The statements that lowering adds to tile IR. With them, a kernel says when each thing happens and who
// does it, and code generation has nothing left to schedule.
#pragma once

#include "core/ir/tile_operations.h"

namespace warpglass::tile {

// The statements that carry out one of the author's. They are scheduled as one. This is no scope.
struct Sequence {
    Block body;
    bool orders_itself = false;  // it has all the barriers that it needs inside
};

// Makes a temporary buffer, with the scope of a Let.
struct Declare {
    BufferRef buffer;
};

// The same values in another layout. Between two fragments, each thread renames and casts its registers.
// Otherwise one side is in shared memory, and two of these move a fragment between threads.
struct ConvertLayout {
    Region source;
    Region target;
    Distribution distribution;
};

// Between whole matrices of bytes in shared memory. If it `interleaves`, the source's rows
// 16 g + 8 h + 2 t + e become the columns 16 g + 4 t + 2 h + e. A thread's columns of an accumulator are then
// the ones that wgmma takes from it as A, and a sum over them is the same sum.
struct Transpose {
    Region source;
    Region target;
    bool interleaves = false;
};

// Shared buffers that asynchronous loads fill together, a stage at a time.
//
// A producer's ring has `empty` barriers, and each side goes round it with Acquire. The author's threads
// fill any other ring themselves: they name each stage, and the block's barriers keep it from being refilled
// too early.
struct Ring {
    std::vector<BufferRef> buffers;
    int stages = 1;
    int tma_loads = 0;  // each arrives once at `full`
    BufferRef full;     // null if there are none
    BufferRef empty;
    int threads_an_arrival = 1;  // at `empty`: a warp's, if only wgmmas read the stage
    bool is_multicast = false;   // every block of the cluster releases each stage, to all of them
    bool is_reused = false;      // without a producer: its statements may run more than once

    std::optional<int> transposes;  // the ring from which the transposer fills this one

    bool has_producer() const { return empty != nullptr; }
    bool has_cp_async() const { return !has_producer() && tma_loads < std::ssize(buffers); }
};

// Starts a load by TMA or cp.async. With `multicast`, this block loads its part for the whole cluster.
struct AsyncCopy {
    Region source;
    Region target;
    CopyPlan plan;
    int ring = 0;  // index into Kernel::rings
    Expr stage;    // null: the one in use
    bool multicast = false;
};

// Closes a stage's cp.async group, also where nothing was issued, so that groups can be counted.
struct CommitLoads {
    int ring = 0;
};

// Until the end of the enclosing block, the ring's buffers mean this stage.
struct WaitForLoads {
    int ring = 0;
    Expr stage;
    Expr round;  // how often this run of the loop has used the stage before
};

// Waits until the ring's next stage is empty, in the role that fills it, or else full. Until the end of the
// enclosing block, the ring's buffers mean that stage.
struct Acquire {
    int ring = 0;
};

// Waits for the stage that was acquired last, and so passes at once. ptxas moves no wgmma wait up across it.
struct Reacquire {
    int ring = 0;
};

// Hands on the stage that was acquired last, or `earlier` stages before it.
struct Release {
    int ring = 0;
    int earlier = 0;
};

// Starts a gemm by wgmma. Until a wait, no thread may touch its fragments or write what it reads.
struct AsyncGemm : Gemm {};

// Waits until at most `pending` of them are unfinished. The fragments are those that it frees.
struct WaitForMultiplies {
    int pending = 0;
    std::vector<BufferRef> fragments;
};

// Writes a fragment to one slot of `staging`, and starts a TMA store of that slot. Each of `bands` groups of
// warpgroups sends its own rows.
struct AsyncStore {
    Region source;
    Region target;
    BufferRef staging;
    int slot = 0;
    int bands = 1;
    CopyPlan plan;
    bool adds = false;  // to what the tensor holds, atomically
};

// Waits until at most `pending` stores have yet to read their slot. Then each of `bands` groups meets.
struct WaitForStores {
    int pending = 0;
    int bands = 0;
};

// Warp specialisation. The first thread of a warpgroup after the author's threads runs `producer`, and
// its last `transposer_threads` run `transposer`.
struct WarpRoles {
    Block producer;
    Block consumer;
    int producer_registers = 0;  // of each thread; if both are equal, all keep what they have at launch
    int consumer_registers = 0;
    Block transposer;
};
inline constexpr int transposer_threads = 64;

// Runs the body for each tile of Kernel::tile_order that falls to this block, with the block's indices bound.
struct ForEachTile {
    Block body;
};

// Programmatic dependent launch: what comes before this may run while the previous kernel ends.
struct WaitForPreviousKernel {};

}  // namespace warpglass::tile
