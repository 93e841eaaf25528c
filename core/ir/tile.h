// Tile IR: the kernel as its author wrote it, with all compile-time Python gone, and then as each pass of
// lowering leaves it.
//
// The threads of a block run a statement list in step. The copies, Fill, Gemm, Reduce, Scan and Parallel are
// collective: the threads that reach one do it together, once. Every other statement is run by each thread,
// or, inside a Parallel, by each iteration.
//
// A global load outside its buffer gives the buffer's safe value, and such a store or atomic is skipped; the
// test is per axis. Copy treats every scope that way. Any other access outside an on-chip buffer is an error.
#pragma once

#include <array>
#include <map>

#include "core/ir/node.h"
#include "core/ir/tile_scheduled.h"

namespace warpglass::tile {

using Kinds =
    std::variant<Let, Store, Atomic, Shuffle, For, Parallel, If, While, Break, Role, Copy, PeerCopy, Fill,
                 Gemm, WarpMultiply, Reduce, Scan, SyncThreads, SyncCluster, SyncWarp, NamedBarrier,
                 BarrierArrive, BarrierWait, Print, Assert, ForeignCall, RegisterBudget, Directive, Sequence,
                 Declare, ConvertLayout, Transpose, AsyncCopy, CommitLoads, WaitForLoads, Acquire, Reacquire,
                 Release, AsyncGemm, WaitForMultiplies, AsyncStore, WaitForStores, WarpRoles, ForEachTile,
                 WaitForPreviousKernel>;
using Node = NodeOf<Kinds>;

// Those from Sequence on, which only lowering makes.
template <typename Kind>
inline constexpr bool is_scheduled_kind = index_of_kind<Kind, Kinds> >= index_of_kind<Sequence, Kinds>;

struct Statement {
    Node node;
    Span span;
    std::string operation;  // the T.* name that made it, such as "clear"; empty for plain Python
    int step = 0;           // lowered: the step of the path that its remarks go to, from 1

    // Scheduled, in a loop's body: it runs so many iterations after its own. A load that is issued ahead has
    // a negative lag. Expansion carries it out.
    int lag = 0;
};

// T.annotate_layout: where the author wants the element at `coordinates`.
struct AuthoredLayout {
    BufferRef buffer;
    Span span;
    std::vector<Var> coordinates;
    Expr index;   // in shared memory, or among a thread's own; null where only the swizzle is named
    Expr thread;  // of a fragment
    Var replica;  // numbers the threads that hold the same element; may be null
    int swizzle_bytes = -1;  // a named layout of shared memory: 0, 32, 64 or 128
};

inline constexpr const char* thread_index_name = "thread";

struct Kernel {
    Span span;
    std::array<Expr, 3> grid;
    std::array<Var, 3> block_indices;
    int threads = 0;  // within the limits of a launch
    Origin threads_origin;
    Var thread_index;                           // flat; the user's axes are expressions of it
    std::vector<BufferRef> buffers;             // on chip, views included
    std::map<const Buffer*, Expr> safe_values;  // zero where absent
    int panel_size = 0;  // T.use_swizzle: blocks are taken in groups of this many grid rows; 0 is off
    Block body;
    std::vector<AuthoredLayout> layouts;
    bool fast_math = false;  // the file asks for it
    int cluster_size = 1;    // as the author asks, along x
    Var cluster_rank;        // set if the blocks of a cluster reach one another, by the author's wish or for
                             // multicast

    // Lowering fills in the rest.
    std::vector<std::pair<Var, Var>> assumptions;  // scalars, and what this launch variant knows of them
    std::map<BufferRef, Storage> storage;
    std::vector<Ring> rings;
    std::optional<TileOrder> tile_order;
    int resident_blocks = 0;  // that must fit one multiprocessor, which caps the registers; 0 leaves it open

    ThreadRange whole_block() const { return {0, threads}; }
    bool is_persistent() const { return tile_order && tile_order->persistent; }
    bool in_registers(const BufferRef& buffer) const;
};

struct Program {
    std::string name;
    std::vector<BufferRef> tensors;  // the arguments, then those of T.empty and T.alloc_global
    std::vector<Var> scalars;        // dynamic symbols and scalar arguments, bound at launch
    std::vector<Kernel> kernels;     // launched in order
    std::vector<ForeignSource> foreign_sources;

    // The call's signature, by name. A tensor in neither list is scratch, and such a scalar a dynamic size.
    std::vector<std::string> arguments;  // the tensors and scalars that a caller passes, in declared order
    std::vector<std::string> results;    // those of `out_idx`, or the tensors that an eager kernel returns
};

}  // namespace warpglass::tile
