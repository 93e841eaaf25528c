// One launch of a kernel, translated from thread IR to a flat list of operations. Expressions are spelt out
// into numbered values and control flow into jumps, so a warp's whole state is a position, masks and values.
//
// The blocks of a cluster run as one. Each rank has its own copy of the operations, in which shared memory,
// barriers and threads are numbered through the whole cluster.
//
// A flat program comes from PTX. It has the operations of core/sim/flat too, which branch freely and find
// their operands by address. Its ranks share one copy of the operations.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/sim/machine/lanes.h"

namespace warpglass::flat {
struct Instruction;
struct Layout;
}  // namespace warpglass::flat

namespace warpglass::machine {

inline constexpr int mbarrier_bytes = 8;
inline constexpr int register_word_bytes = 4;
inline constexpr int register_word_bits = register_word_bytes * 8;
inline constexpr int shared_alignment = 1024;
inline constexpr uint8_t poison_byte = 0xFF;

// A buffer, and where its bytes are.
struct Array {
    BufferRef buffer;
    int element_bits = 0;
    int64_t elements = 0;
    int64_t bits = 0;       // that an access may reach: sub-byte arrays and registers are padded to words
    int64_t base_byte = 0;  // within the block's memory, or within a thread's registers
    int tensor = -1;        // global: index among the plan's tensors
    Shape shape;            // global; for tensor memory, its lanes and columns
    Shape strides;          // global, in elements; empty if it is dense
    const thread::SharedAllocation* allocation = nullptr;
    int first_mbarrier = 0;  // barrier: the block's mbarriers are numbered through all such arrays
    int rank = 0;            // on chip: of the block that has it
    int first = 0;           // local: it is declared for the operations [first, end)
    int end = 0;
    bool is_raw = false;  // bytes, in which nothing says where an element starts
};

enum class AccessKind : uint8_t {
    load,
    atomic_load,
    atomic,
    store,          // of whole elements, so that two of the same value do not race
    partial_store,  // of less than a byte: reads the byte and writes it back
    delayed_store,  // its value is not in memory until it lands
};

inline bool is_load(AccessKind kind) {
    return kind == AccessKind::load || kind == AccessKind::atomic_load;
}

inline bool is_atomic(AccessKind kind) {
    return kind == AccessKind::atomic || kind == AccessKind::atomic_load;
}

// Who moves the bytes.
enum class Engine : uint8_t { thread, cp_async, tma, wgmma, mbarrier, tcgen05 };

// What a race report needs to know of a memory operand.
struct Site {
    Span span;
    int array = 0;  // -1 where an address chooses it
    AccessKind kind = AccessKind::load;
    Engine engine = Engine::thread;
};

// Tensor memory is in no proxy.
inline bool uses_async_proxy(const Site& site, const Array& array) {
    return site.engine == Engine::tma || site.engine == Engine::wgmma ||
           (site.engine == Engine::tcgen05 && array.allocation != nullptr);
}

// Names a value: one of the warp's own, or, if negative, the program's constant number ~slot.
using Slot = int32_t;
inline constexpr Slot thread_index_slot = 0;
inline constexpr Slot first_block_index_slot = 1;
inline constexpr Slot first_free_slot = 4;

struct Place {
    int array = 0;
    Slot index = 0;
    uint16_t site = 0;
    bool counts_bytes = false;  // the index does, and not elements
};

struct MultiplyTables;
struct BoxForm;

// Row-major, over (rows, blocks along k) and over (blocks along k, n).
struct Scales {
    std::vector<double> a;
    std::vector<double> b;
};

namespace op {

struct Compute {
    Op op = Op::add;
    DType result = DType::int32;
    DType operand = DType::int32;
    uint8_t arity = 0;
    Slot target = 0;
    std::array<Slot, 3> inputs{};
};

// A branch or a loop keeps its masks in the warp's frame number `depth`. Where no lane is left active, each
// of these goes to `skip`: the end of the arm or of the loop that they are in.
struct Branch {
    Slot condition = 0;
    int depth = 0;
    int skip = 0;
};
struct Otherwise {
    int depth = 0;
    int skip = 0;
};
struct Join {
    int depth = 0;
    int skip = 0;
};
struct Break {
    int loop_depth = 0;
    int depth = 0;  // of the first frame that is not open
    int skip = 0;
};
struct EnterLoop {
    int depth = 0;
};
struct TestLoop {
    Slot condition = 0;
    int skip = 0;
};
struct Repeat {
    int start = 0;
    bool open_ended = false;
};
struct Assign {
    Slot target = 0;
    Slot source = 0;
};

struct Leave {};  // ends the operations of one rank

struct EnterWorkItems {};
// Binds the warp's next work item and its block indices. `found` is false after the last.
struct TakeWorkItem {
    Slot work_item = 0;
    Slot found = 0;
};

struct Print {
    const warpglass::Print* print = nullptr;
    std::vector<Slot> values;
};
struct Assert {
    Slot condition = 0;
    std::string message;
};
struct ForeignCall {
    std::string callee;
};

struct Declare {
    int array = 0;
};
struct Load {
    Slot target = 0;
    Place source;
};
struct Store {
    Place target;
    Slot value = 0;
};
struct Move {
    Place target;
    Place source;
    int bytes = 0;
};
struct Atomic {
    AtomicOp op = AtomicOp::add;
    MemoryOrder order = MemoryOrder::relaxed;
    Place target;
    Slot value = 0;
    Slot previous = 0;
};
struct Shuffle {
    ShuffleMode mode = ShuffleMode::index;
    Slot target = 0;
    Slot value = 0;
    Slot lane = 0;
    Slot mask = 0;
    Bits undefined = 0;  // what a lane that takes no part gives
};
struct SyncWarp {
    Slot mask = 0;
};
struct Barrier {
    int number = 0;
    ThreadRange threads;
    bool takes_any_warps = false;  // then `threads` only gives the count
    bool waits = true;
};
struct MatrixMove {
    const Instruction* instruction = nullptr;
    Place registers;
    Place row;
};

struct MultiplyOperand {
    Place place;
    const thread::Descriptor* descriptor = nullptr;  // null in registers
    int first = 0;                                   // along M or N
    bool has_wide_atoms = false;                     // its swizzle moves 32 bytes at a time
};
struct Multiply {
    std::shared_ptr<const MultiplyTables> tables;
    MultiplyOperand a;
    MultiplyOperand b;
    Place c;
    Slot accumulate = 0;
    Place metadata;  // these three only where the instruction has them
    Place scale_a;
    Place scale_b;
    const Scales* scales = nullptr;  // in place of those registers
    bool negates = false;            // the products
    bool is_folded = false;          // its rows are in neighbouring lanes of tensor memory, however few
};

struct AsyncCopy {
    Place target;
    Place source;
    int bytes = 0;
    Slot valid = 0;
    bool valid_counts_bytes = false;  // so many are read, and the rest are zeros
};
struct TensorCopy {
    const thread::TensorMap* map = nullptr;
    Place tensor;  // has no index
    std::vector<Slot> coordinates;
    Place shared;
    std::optional<Place> barrier;
    const Array* view = nullptr;  // the tensor as a map made at run time describes it; null for its own shape
    Op reduces = Op::add;         // where the access to the tensor is atomic
    const BoxForm* form = nullptr;  // null for a plain box
};
struct Wait {
    thread::Queue queue = thread::Queue::cp_async;
    int pending = 0;
    std::vector<int> arrays;
};
struct WgmmaFence {};

struct TensorMemoryControl {
    thread::TensorMemoryControl::Kind kind{};
    std::optional<Place> base;   // the shared word
    std::vector<Place> buffers;  // release: all of the block's
};

struct MbarrierInit {
    Place barrier;
    int count = 0;
};
struct MbarrierArrive {
    Place barrier;
    int expected_bytes = 0;
    bool arrives = true;
    bool after_multiplies = false;  // tcgen05.commit
};
struct MbarrierWait {
    Place barrier;
    Slot parity = 0;
};

struct Flat {
    const flat::Instruction* instruction = nullptr;
};

using thread::Commit;
using thread::ProxyFence;
using warpglass::RegisterBudget;

}  // namespace op

using Action =
    std::variant<op::Compute, op::Branch, op::Otherwise, op::Join, op::Break, op::EnterLoop, op::TestLoop,
                 op::Repeat, op::Assign, op::Declare, op::Load, op::Store, op::Move, op::Atomic, op::Shuffle,
                 op::SyncWarp, op::MatrixMove, op::Multiply, op::AsyncCopy, op::TensorCopy, op::Commit,
                 op::Wait, op::WgmmaFence, op::ProxyFence, op::Barrier, op::MbarrierInit, op::MbarrierArrive,
                 op::MbarrierWait, op::Leave, op::EnterWorkItems, op::TakeWorkItem, op::Print, op::Assert,
                 op::ForeignCall, op::RegisterBudget, op::TensorMemoryControl, op::Flat>;

// Where in thread IR an operation comes from.
struct Provenance {
    const thread::Statement* statement = nullptr;  // the innermost
    const thread::Statement* step = nullptr;       // the innermost Step around it, if any
    std::optional<ThreadRange> role;               // the innermost that is of whole warps
};

struct Operation : Provenance {
    Action action;
    Span span;
    int while_cost = 0;  // what it takes from the block's budget; 0 outside `while` loops
};

// A variable of thread IR, which its slot holds for the operations [first, end).
struct NamedValue {
    Var variable;
    Slot slot = 0;
    int first = 0;
    int end = 0;
};

struct Program {
    const thread::Kernel* kernel = nullptr;
    std::array<int64_t, 3> grid{};
    std::vector<Operation> operations;
    std::vector<Value> constants;
    std::vector<Array> arrays;
    std::vector<Site> sites;
    std::vector<NamedValue> variables;
    std::vector<int> entries;  // the first operation of each rank
    ScalarValues scalars;
    int slot_count = first_free_slot;
    int frame_count = 0;
    int64_t register_words = 0;  // of one thread
    int mbarrier_count = 0;
    int64_t tensor_memory_bytes = 0;  // they follow each rank's shared memory
    const flat::Layout* flat = nullptr;

    int block_warps() const { return static_cast<int>(ceil_div(kernel->threads, warp_size)); }
    int warp_count() const { return block_warps() * kernel->cluster_size; }

    // Where a rank's own numbers start among the cluster's.
    int first_thread(int rank) const { return rank * block_warps() * warp_size; }
    int64_t shared_base(int rank) const {
        return rank * (round_up(kernel->shared_bytes, shared_alignment) + tensor_memory_bytes);
    }
    int64_t tensor_memory_base(int rank) const { return shared_base(rank + 1) - tensor_memory_bytes; }
    static int first_barrier(int rank) { return rank * named_barrier_count; }

    int cluster_barrier() const { return first_barrier(kernel->cluster_size); }
    int64_t shared_bytes() const { return shared_base(kernel->cluster_size); }
    int own_thread(int thread) const { return thread % first_thread(1); }  // as its block numbers it

    bool uses(Engine engine) const;
    bool writes_tensor(int tensor) const;  // a flat program may write any
    bool has_global_atomics() const;
    bool has_ordered_atomics() const;
};

// The program points into the plan.
Program translate(const LaunchPlan& plan, const BoundPlan& bound, const BoundLaunch& launch);

}  // namespace warpglass::machine
