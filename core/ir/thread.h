// Thread IR: what each thread of a block runs. The emitter prints it one to one and the simulator executes
// it, so neither decides anything.
//
// Every load and store has one index, in elements of its buffer, and must be in range: guards are explicit.
// A `local` buffer is an array of registers, packed as memory is. Shared memory and registers start with
// undefined contents. Blocks are one-dimensional.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/tile.h"
#include "core/isa/catalogue.h"

namespace warpglass::thread {

struct Statement;
using Block = std::vector<Statement>;

// Where an operand of several elements starts.
struct Address {
    BufferRef buffer;
    Expr index;
};

// Binds the value until the end of the enclosing block. A Step is no block in this sense.
struct Let {
    Var variable;
    Expr value;
};

// Declares a local buffer, with the scope of a Let.
struct Declare {
    BufferRef registers;
};

// A sub-byte store to memory reads and rewrites its whole byte, unless it is `atomic`: then it updates its
// bits within their 4-byte word by atomic operations. atomic_loads.h says how loads beside it are made.
struct Store {
    Address target;
    Expr value;
    bool atomic = false;
    Expr peer;  // here and below: the rank in the cluster of the block that has the target; null for this one
};

// One access of 1, 2, 4, 8 or 16 bytes between registers and memory, or other registers, aligned to its size
// at both ends.
struct Move {
    Address target;
    Address source;
    int bytes = 0;
    Expr peer;
};

struct Atomic {
    AtomicOp op = AtomicOp::add;
    Address target;
    Expr value;
    Var previous;                              // bound like a Let; may be null
    MemoryOrder order = MemoryOrder::relaxed;  // never seq_cst, which is a MemoryFence and a weaker order
    bool may_flush = false;  // a float32 addition to a tensor may take subnormal values for 0
};

struct Shuffle {
    ShuffleMode mode = ShuffleMode::index;
    Var result;
    Expr value;
    Expr lane;
    Expr mask;
};

struct For {
    Var variable;
    Expr start;
    Expr stop;  // reads no memory
    int64_t step = 1;
    bool unrolled = false;
    Block body;
};

struct If {
    Expr condition;
    Block then_body;
    Block else_body;
    std::optional<ThreadRange> role;  // set where the condition selects exactly these threads
};

struct While {
    Expr condition;
    Block body;
    std::optional<int> watch;  // in a checked build, the index of its WatchSite
};

struct Break {};

// The work of one tile statement. Barriers are derived between steps, and the panels trace them.
struct Step {
    std::string title;  // "T.copy: A -> a"
    Block body;
    bool converts_layout = false;
};

// bar.sync. Number 0 is for the whole block.
struct Barrier {
    int number = 0;
    ThreadRange threads;
};

// The author's own bar.sync or bar.arrive, which counts whichever warps come.
struct NamedBarrier {
    int number = 0;
    int threads = 0;
    bool waits = true;
};

// cp.async of 4, 8 or 16 bytes, global to shared. Where `valid` is false it reads nothing and writes zeros.
struct AsyncCopy {
    Address target;
    Address source;
    int bytes = 0;
    Expr valid;
};

// The queues of asynchronous work that are committed in groups and waited for in order.
enum class Queue : uint8_t { cp_async, wgmma, tensor_store };

struct Commit {
    Queue queue = Queue::cp_async;
};

// Waits until at most `pending` committed groups are unfinished. For tensor stores, a group is finished
// once it has read its source.
struct Wait {
    Queue queue = Queue::cp_async;
    int pending = 0;
    std::vector<BufferRef> registers;  // wgmma: those that the compiler must not touch before the wait
};

// wgmma.fence: orders earlier accesses to these registers before the wgmmas that follow.
struct WgmmaFence {
    std::vector<BufferRef> registers;
};

// fence.proxy.async: orders this thread's earlier reads and writes of shared memory before TMA and wgmma.
struct ProxyFence {};

// ldmatrix or stmatrix: `row` is the 16-byte row that this lane supplies. tcgen05.ld or tcgen05.st: it is
// the warp's first cell of tensor memory.
struct MatrixMove {
    const Instruction* instruction = nullptr;
    Address registers;
    Address row;
};

// A wgmma operand in shared memory (PTX manual, "Matrix Descriptor Format"). `start` is not swizzled.
struct Descriptor {
    Address start;
    int leading_bytes = 0;
    int stride_bytes = 0;
    int swizzle_bytes = 0;  // 0, 32, 64 or 128
    bool mn_major = false;
};

// mma.sync, wgmma or tcgen05.mma: c += a @ b. A register operand is the row's slots, in order, from its
// address; the buffer's dtype need not be the operand's. All selectors are 0.
struct Multiply {
    const Instruction* instruction = nullptr;
    std::variant<Address, Descriptor> a;
    std::variant<Address, Descriptor> b;
    Address c;
    Expr accumulate;                  // wgmma's scale-d; null for mma.sync
    std::optional<Address> metadata;  // one register
    std::optional<Address> scale_a;   // one register
    std::optional<Address> scale_b;
};

// mbarrier.init. TMA sees the barrier after a ProxyFence.
struct MbarrierInit {
    Address barrier;
    int count = 0;
};

// Adds `expected_bytes` to the bytes that the phase waits for, then arrives if asked to.
struct MbarrierArrive {
    Address barrier;
    int expected_bytes = 0;
    bool arrives = true;
    Expr peer;
};

struct MbarrierWait {
    Address barrier;
    Expr parity;
    std::optional<int> watch;  // in a checked build, the index of its WatchSite
};

// One box by TMA. A load completes on its barrier; a store has none and joins Queue::tensor_store.
struct TensorCopy {
    int map = 0;                    // index into Kernel::tensor_maps
    std::vector<Expr> coordinates;  // int32, outermost axis first
    Address shared;                 // not swizzled
    std::optional<Address> barrier;
    bool multicast =
        false;          // a load lands in every block of the cluster, and completes on each one's barrier
    bool adds = false;  // a store of float32 adds atomically, and takes subnormal values for 0
};

// Fetches a tensor map ahead of its first copy. It changes no result.
struct PrefetchMap {
    int map = 0;
};

// Asks L2 for the line that holds an element of a tensor. It changes no result, and is no access.
struct Prefetch {
    BufferRef tensor;
    Expr index;
};

// Every thread of every block of the cluster arrives, then waits for all the others.
struct ClusterBarrier {};

// A kernel that has this may start while the one before it still runs, and touches no tensor until here.
struct WaitForPreviousKernel {};

// Runs the body for each tile of Kernel::tile_order that falls to this block, with the tile's number and
// Kernel::block_indices bound. Several of these, in different roles, see the same tiles in the same order.
struct ForEachTile {
    Block body;
};

// fence.sc.gpu
struct MemoryFence {};

// The tcgen05 instructions that move no data.
struct TensorMemoryControl {
    enum class Kind : uint8_t {
        allocate,
        release,
        commit,
        fence_before_sync,
        fence_after_sync,
        wait_for_loads,
        wait_for_stores
    };

    Kind kind = Kind::commit;
    std::optional<Address> address;    // commit: the mbarrier. Else the shared word that holds the base
    std::vector<BufferRef> registers;  // those that the compiler must not touch before a wait
};

using Kinds = std::variant<Let, Declare, Store, Move, Atomic, Shuffle, For, If, While, Break, Step, Barrier,
                           NamedBarrier, SyncWarp, AsyncCopy, Commit, Wait, WgmmaFence, ProxyFence,
                           MatrixMove, Multiply, MbarrierInit, MbarrierArrive, MbarrierWait, TensorCopy,
                           PrefetchMap, Prefetch, ClusterBarrier, WaitForPreviousKernel, ForEachTile,
                           MemoryFence, TensorMemoryControl, RegisterBudget, Print, Assert, ForeignCall>;
using Node = NodeOf<Kinds>;

struct Statement {
    Node node;
    Span span;
};

// Outside the tensor, a load gives zeros and a store is dropped.
struct TensorMap {
    BufferRef tensor;
    Shape box;              // outermost axis first
    int swizzle_bytes = 0;  // 0, 32, 64 or 128
};

// Allocations whose lives do not meet may overlap. Shared memory starts on a multiple of 1024 bytes.
struct SharedAllocation {
    BufferRef buffer;  // of scope shared or barrier
    int64_t byte_offset = 0;
    int64_t bytes = 0;
    BufferRef view_of;  // set where this is another allocation's memory, seen in another dtype

    // To name an element as the user does: its index within one stage, given its coordinates.
    Shape shape;
    std::vector<Var> coordinates;
    Expr index;
    int stages = 1;
    bool orders_itself = false;  // its code has its own barriers, so none are derived for it
};

// A buffer's columns of tensor memory. It is indexed as lane * columns + column, in 32-bit cells.
struct TensorMemoryAllocation {
    BufferRef buffer;
    int first_column = 0;
    int columns = 0;
};

// A wait that a checked build bounds. On expiry one thread writes four int32 to the watch record (the
// site's index plus one, the barrier's index, the parity, the thread) and the kernel traps.
struct WatchSite {
    Span span;
    std::string barrier;                   // empty for a loop
    std::optional<std::string> assertion;  // set where the site is no wait, but an Assert with this message
};

// Its parameters are, in order: `tensors`, `scalars`, `tensor_maps` and, if there are watch sites, a pointer
// to the watch record. Tensors start on a multiple of 16 bytes.
struct Kernel {
    std::string name;  // a C identifier, unique in the plan
    Span span;
    int threads = 0;
    Var thread_index;
    std::array<Var, 3> block_indices;  // the hardware's, unless there is a tile order
    std::vector<BufferRef> tensors;    // the program's own buffers, indexed flat
    std::vector<Var> scalars;
    std::vector<TensorMap> tensor_maps;
    std::vector<SharedAllocation> shared;
    int64_t shared_bytes = 0;
    std::vector<WatchSite> watch_sites;
    Block body;
    std::optional<TileOrder> tile_order;
    int cluster_size = 1;     // neighbours along x that run together; at most 1024 threads in all
    Var cluster_rank;         // this block's place among them; null without a cluster
    int resident_blocks = 0;  // that must fit one multiprocessor, which caps the registers; 0 leaves it open
    std::vector<TensorMemoryAllocation> tensor_memory;
    bool orders_cluster = false;  // mbarriers and proxy fences order what threads store in other blocks too
};

}  // namespace warpglass::thread
