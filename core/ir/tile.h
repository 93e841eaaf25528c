// Tile IR: the kernel as its author wrote it, with all compile-time Python gone.
//
// The threads of a block run a statement list in step. Copy, Fill, Gemm, Reduce, Scan and Parallel are
// collective: the threads that reach one do it together, once. Every other statement is run by each thread,
// or, inside a Parallel, by each iteration.
//
// A global load outside its buffer gives the buffer's safe value, and such a store or atomic is skipped; the
// test is per axis. Copy treats every scope that way. Any other access outside an on-chip buffer is an error.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/expr.h"
#include "core/ir/node.h"

namespace warpglass {

// A `load` leaves the element as it is and ignores its value. A `store` binds no previous one.
enum class AtomicOp : uint8_t { add, minimum, maximum, bit_and, bit_or, load, store };

// As in C++, at the scope of the device.
enum class MemoryOrder : uint8_t { relaxed, acquire, release, acq_rel, seq_cst };

// A `ballot` gives one bit for each lane that takes part, set where its uint32 value is not 0.
enum class ShuffleMode : uint8_t { index, up, down, butterfly, ballot };

// Sizes bound at launch stop a little short of int32's end, so that rounding one up to a tile cannot wrap.
inline constexpr int64_t max_dynamic_size = (int64_t{1} << 31) - (int64_t{1} << 24);

// T.print: one line, in which each value stands between two of the texts.
struct Print {
    std::vector<std::string> texts;  // one more than there are values
    std::vector<Expr> values;
};

// Stops the kernel where the condition is false.
struct Assert {
    Expr condition;
    std::string message;
    std::optional<int> watch;  // in a checked build of thread IR, the index of its WatchSite
};

struct ForeignArgument {
    Expr value;
    bool by_address = false;  // `value` is a load, and the callee gets a pointer to its element
    bool writes = false;      // through that pointer
};

// A call of embedded C. Only a GPU can run it.
struct ForeignCall {
    std::string callee;
    std::vector<ForeignArgument> arguments;
    Var result;  // bound like a Let; may be null
};

// Embedded C, put before the kernels.
struct ForeignSource {
    std::string text;
    Span span;
};

// setmaxnreg: each thread of the warpgroup goes on with this many registers.
struct RegisterBudget {
    int registers = 0;
    bool grows = false;  // it waits until other warpgroups have given enough up
};

// bar.warp.sync: waits for the lanes of the mask, and orders their accesses. Here and in a Shuffle, a mask is
// a uint32, or null for all lanes. Those of its lanes that the warp has must all take part.
struct SyncWarp {
    Expr mask;
};

struct ThreadRange {
    int first = 0;
    int count = 0;

    bool operator==(const ThreadRange&) const = default;
};

namespace tile {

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
};

// Iterations are independent and run in any order. The body holds no collective statement. A run-time
// extent is its upper bound here, with an If around the body.
struct Parallel {
    std::vector<Var> variables;
    Shape extents;
    Block body;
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
};

struct Fill {
    Region target;
    Expr value;  // of the target's dtype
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
};

// An inclusive prefix sum.
struct Scan {
    Region source;
    Region target;
    int axis = 0;  // of the source's buffer
    bool reverse = false;
};

struct SyncThreads {};

// bar.sync or bar.arrive. A phase ends after `threads` arrivals, whichever whole warps make them.
struct NamedBarrier {
    Expr number;  // the same in all threads that reach it together; its bounds are within 0 to 15
    int threads = 0;
    bool waits = true;
};

// Each thread that runs it arrives once.
struct BarrierArrive {
    BarrierSlot barrier;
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

using Kinds = std::variant<Let, Store, Atomic, Shuffle, For, Parallel, If, While, Break, Role, Copy, Fill,
                           Gemm, Reduce, Scan, SyncThreads, SyncWarp, NamedBarrier, BarrierArrive,
                           BarrierWait, Print, Assert, ForeignCall, RegisterBudget, Directive>;
using Node = NodeOf<Kinds>;

struct Statement {
    Node node;
    Span span;
    std::string operation;  // the T.* name that made it, such as "clear"; empty for plain Python
};

// T.annotate_layout: where the author wants the element at `coordinates`.
struct LayoutWish {
    BufferRef buffer;
    Span span;
    std::vector<Var> coordinates;
    Expr index;   // in shared memory, or among a thread's own; null where only the swizzle is named
    Expr thread;  // of a fragment
    Var replica;  // numbers the threads that hold the same element; may be null
    int swizzle_bytes = -1;  // a named layout of shared memory: 0, 32, 64 or 128
};

struct Kernel {
    Span span;
    std::array<Expr, 3> grid;
    std::array<Var, 3> block_indices;
    int threads = 0;  // within the limits of a launch
    Origin threads_origin;
    Var thread_index;                           // flat; the user's axes are expressions of it
    std::vector<BufferRef> buffers;             // on chip, views included
    std::map<const Buffer*, Expr> safe_values;  // zero where absent
    int panel_size = 0;  // T.use_swizzle: blocks are dealt in panels of this many grid rows; 0 is off
    Block body;
    std::vector<LayoutWish> layouts;
    bool fast_math = false;  // the file asks for it
    int cluster_size = 1;    // as the author asks, along x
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

}  // namespace tile
}  // namespace warpglass
