// The statements of tile IR that an author writes. Lowering fills in their plans.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/plans.h"

namespace warpglass::tile {

// A box within a buffer, with one offset and one extent for each of the buffer's axes. Operations drop the
// axes of extent 1 and pair the rest in order.
struct Region {
    BufferRef buffer;
    std::vector<Expr> offsets;
    Shape extents;
    std::vector<Origin> extent_origins;  // one for each axis, or empty
    Span span;                           // of the argument that names it
};

Region whole(const BufferRef& buffer);

struct Statement;
using Block = std::vector<Statement>;

// Binds a snapshot of the value until the end of the enclosing block.
struct Let {
    Var variable;
    Expr value;
};

struct Store {
    BufferRef buffer;
    std::vector<Expr> indices;
    Expr value;  // of the buffer's dtype
};

struct Atomic {
    AtomicOp op = AtomicOp::add;
    BufferRef buffer;
    std::vector<Expr> indices;
    Expr value;    // of the buffer's dtype
    Var previous;  // bound like a Let; may be null
    MemoryOrder order = MemoryOrder::relaxed;
};

struct Shuffle {
    ShuffleMode mode = ShuffleMode::index;
    Var result;  // bound like a Let
    Expr value;
    Expr lane;
    Expr mask;
};

// Python's range(start, stop, step), with the bounds evaluated once.
struct For {
    Var variable;
    Expr start;
    Expr stop;
    int64_t step = 1;
    bool unrolled = false;
    int stages = 0;  // above 1, loads may be issued this many iterations less one ahead
    Origin stages_origin;
    Block body;

    // Scheduled: an iteration's multiplies stay in flight into the next. Expansion adds the wait for the
    // last.
    bool carries_multiplies = false;
    // Lowering has shown that its iterations have no more to do with one another than blocks have.
    bool is_independent = false;
};

// Iterations are independent and run in any order. The body holds no collective statement. A run-time
// extent is its upper bound here, with an If around the body.
struct Parallel {
    std::vector<Var> variables;
    Shape extents;
    Block body;
    Distribution distribution;
};

struct If {
    Expr condition;
    Block then_body;
    Block else_body;
};

struct While {
    Expr condition;
    Block body;
};

struct Break {};

// The body is run by these threads alone: whole warps, or one thread. Roles run concurrently.
struct Role {
    ThreadRange threads;
    Block body;
};

struct BarrierSlot {
    BufferRef barriers;
    Expr index;
};

// Both regions have the same extents once those of 1 are dropped. Values are cast to the target's dtype.
struct Copy {
    Region source;
    Region target;
    // The phase of this barrier does not complete before the data has landed. The copy does not arrive.
    std::optional<BarrierSlot> barrier;
    bool deferred = false;  // T.async_copy: the author waits for it, with a Directive
    CopyPlan plan;
    Distribution distribution;
};

// From this block's shared memory to that of the cluster's block of rank `peer`.
struct PeerCopy {
    Region source;
    Region target;
    Expr peer;
    std::optional<BarrierSlot> barrier;  // the peer's. It gets one arrival, once all the data has landed
    Distribution distribution;
};

struct Fill {
    Region target;
    Expr value;  // of the target's dtype
    Distribution distribution;
};

enum class WarpPolicy : uint8_t { square, full_row, full_column };

// What a fix needs to rewrite the call.
struct GemmCall {
    Span statement;
    std::string language_alias = "T";
    std::optional<Span> transpose_a;  // the argument's value, where the call has it
    std::optional<Span> transpose_b;
    Origin transpose_a_origin;
    Origin transpose_b_origin;
};

// Row i of A, and column i of B, is scaled by entry (i, first_block + k / block) of its region. An element
// of a region wider than a byte packs several entries, lowest byte first.
struct GemmScales {
    Region a;
    Region b;
    DType dtype = DType::float8_e8m0;
    int block = 32;
    Expr first_block;
};

// c += a @ b over the last two axes of each region; the leading axes have extent 1. The shapes agree.
// float32 operands are truncated to tfloat32.
struct Gemm {
    Region a;  // (M, K), or (K, M) if transposed; with metadata K / 2 stands for K
    Region b;  // (K, N), or (N, K) if transposed
    Region c;
    bool transpose_a = false;
    bool transpose_b = false;
    Expr clear;  // boolean: start from zero, not from c
    WarpPolicy policy = WarpPolicy::square;
    std::optional<Region> metadata;  // sparse a: (M, nibbles packed lowest first)
    std::optional<GemmScales> scales;
    GemmCall call;
    bool deferred = false;               // the author waits for it: with a Directive, or on `barrier`
    std::optional<BarrierSlot> barrier;  // tcgen05: gets one arrival when the multiply has ended
    std::shared_ptr<const GemmPlan> plan;
    std::vector<GemmRegisters> registers;  // one for each of the plan's depth segments
    BufferRef completion;      // tcgen05, unless it is deferred: the mbarrier that all its threads wait at
    bool interleaved = false;  // lowered: `b` comes from an interleaving Transpose, and `a` is held to match
};

// One mma.sync by each warp, all of whose lanes must reach it: c += a @ b. Each region is a lane's slots of
// the row's fragment, in a local buffer of one axis.
struct WarpMultiply {
    const Instruction* instruction = nullptr;
    Region a;
    Region b;
    Region c;
};

enum class ReduceOp : uint8_t {
    sum,
    maximum,
    minimum,
    absolute_sum,
    absolute_maximum,
    bit_and,
    bit_or,
    bit_xor
};

// Elements are cast to the target's dtype first. Without `clear`, the old value is combined in once.
struct Reduce {
    ReduceOp op = ReduceOp::sum;
    Region source;
    Region target;
    int axis = 0;  // of the source's buffer
    bool clear = true;
    bool keeps_nan = false;  // a maximum or a minimum of floats is NaN if any element is
    BufferRef exchange;      // lowered: the shared memory through which warps combine their parts
};

// An inclusive prefix sum.
struct Scan {
    Region source;
    Region target;
    int axis = 0;  // of the source's buffer
    bool reverse = false;
};

struct SyncThreads {};

// Every thread of every block of the cluster arrives, and waits for all the others.
struct SyncCluster {};

// bar.sync or bar.arrive. A phase ends after `threads` arrivals, whichever whole warps make them.
struct NamedBarrier {
    Expr number;  // the same in all threads that reach it together; its bounds are within 0 to 15
    int threads = 0;
    bool waits = true;
};

// Each thread that runs it arrives once.
struct BarrierArrive {
    BarrierSlot barrier;
    Expr peer;  // the rank in the cluster of the block whose barrier it is; null for this block
};

// Waits until the phase with this parity has completed. A new barrier is in phase 0, so parity 1 passes.
struct BarrierWait {
    BarrierSlot barrier;
    Expr parity;
};

// What an author says about asynchronous work. A wait leaves at most `pending` groups unfinished.
struct Directive {
    enum class Kind : uint8_t { commit_copies, wait_for_copies, wait_for_multiplies, proxy_fence };

    Kind kind = Kind::proxy_fence;
    int pending = 0;
};

}  // namespace warpglass::tile
