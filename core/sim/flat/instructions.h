// The operations that only a flat program has. Most find their operands, and hand them to one of the
// machine's.
//
// A slot is a register: an operation writes only its active lanes. The bits above a value's width are
// anything, except that a predicate is 0 or 1.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/sim/flat/layout.h"

namespace warpglass::flat {

using machine::LaneMask;
using machine::Slot;
using Slots = std::vector<Slot>;

struct Address {
    Slot base = 0;
    int64_t offset = 0;
    Space space = Space::generic;
    uint16_t site = 0;
};

using Columns = std::array<const Bits*, 4>;

// Each result depends on the inputs at its own index alone.
struct Calculate {
    using Function = std::function<void(const Columns& inputs, Bits* results, size_t count)>;

    Slot target = 0;
    std::array<Slot, 4> inputs{};
    Function function;
};

// A lane's result depends on other lanes' inputs.
struct Exchange {
    using Function = std::function<Bits(const Columns& inputs, int lane, LaneMask members)>;

    Slot target = 0;
    std::array<Slot, 4> inputs{};
    Slot mask = 0;
    Function function;
};

struct ReadClock {
    Slot target = 0;
};

// The lanes whose condition is `when` go to the target. Of a warp's paths, the earliest in the program runs,
// so they meet again where one jumps to, or falls into, the other's place.
struct Jump {
    Slot condition = 0;
    bool when = true;
    int target = 0;
};
struct JumpByIndex {
    Slot index = 0;
    std::vector<int> targets;
};
struct Exit {};

// Waits until the lanes of the mask that have not exited are active. Lanes at two Gathers of one `Pairing`
// execute the next operation together, and the Part after it sends each on its way.
enum class Pairing : uint8_t { none, warp_barrier, block_barrier };
struct Gather {
    Slot mask = 0;
    std::string opcode;
    Pairing pairing = Pairing::none;
    bool needs_all_lanes = false;
};
struct Part {};

// A load or a store of neighbouring elements.
struct Transfer {
    Address address;
    bool stores = false;
    int element_bytes = 0;
    bool is_signed = false;
    Slots values;
};

struct Atomic {
    Address address;
    AtomicOp kind = AtomicOp::add;  // a load, a store, or else an update
    MemoryOrder order = MemoryOrder::relaxed;
    bool is_narrow = false;  // its scope is a block or a cluster
    int bytes = 0;
    std::function<Bits(Bits old, Bits first, Bits second)> update;
    std::array<Slot, 2> operands{};
    Slot previous = 0;
    // Of a bitwise update whose result is not read. Where the operand has this byte, memory is not touched.
    std::optional<uint8_t> neutral_byte;
};
struct Fence {
    MemoryOrder order = MemoryOrder::acq_rel;
    bool is_narrow = false;
};

struct BlockBarrier {
    Slot number = 0;
    std::optional<Slot> threads;
    bool waits = true;
    std::optional<Slot> vote;
};
struct ReadVotes {
    Slot given = 0;
    Slot yes = 0;
};
struct ClusterBarrier {
    bool waits = false;  // else it arrives
};

struct MbarrierUpdate {
    enum class Kind : uint8_t {
        init,
        invalidate,
        arrive,
        drop,
        complete_bytes,
        after_copies,
        after_multiplies
    };

    Kind kind = Kind::arrive;
    Address barrier;
    Slot count = 0;  // of arrivals
    Slot bytes = 0;
    std::optional<Slot> phase;  // receives the one that it arrives in
    std::optional<Slot> ranks;  // a mask of the blocks that it goes to
};

// It fails only when no warp can go on: the hardware may suspend a thread for as long.
struct MbarrierTest {
    Address barrier;
    Slot parity = 0;
    Slot passed = 0;
};

struct AsyncCopy {
    Address target;
    Address source;
    int bytes = 0;
    Slot source_bytes = 0;
};

// With coordinates, `global` is the address of a tensor map; without, it may be in shared memory too. It is a
// load if it has a barrier.
struct BulkCopy {
    Address shared;
    Address global;
    Slots coordinates;  // outermost axis first
    Slot bytes = 0;
    std::optional<Address> barrier;
    std::optional<Slot> ranks;
    bool is_paired = false;  // a multicast completes on one barrier of each pair of blocks
    uint16_t map_site = 0;
    Op reduces = Op::add;
    DType dtype = DType::uint8;           // without a map
    Slots rows;                           // of a gather or a scatter
    std::optional<Slots> im2col_offsets;  // innermost axis first
};

// Some of a thread's registers, and the place among the staging registers where an instruction has them.
struct Staged {
    Slots slots;
    int first_word = 0;
    bool is_wide = false;  // 64 bits each
};

// ldmatrix, stmatrix, tcgen05.ld and tcgen05.st.
struct MatrixMove {
    machine::op::MatrixMove move;  // but for its `row`
    Address address;
    Staged registers;
};

// A matrix descriptor, or for tcgen05.mma an address in tensor memory.
struct Described {
    Address address;
    bool in_tensor_memory = false;
    bool mn_major = false;
};

struct Multiply {
    machine::op::Multiply multiply;  // but for what is described
    std::vector<Staged> inputs;
    Staged result;
    std::optional<Described> a;
    std::optional<Described> b;
};

// tcgen05.mma
struct TensorMultiply {
    std::string kind;        // such as "f16"
    bool is_paired = false;  // cta_group::2
    Slot description = 0;
    Described a;
    Described b;
    Address c;
    Slot accumulate = 0;
    std::optional<std::array<Address, 2>> scales;  // of A and of B
    int scale_count = 0;                           // along the depth
    bool is_stationary = false;                    // .ws
};

// tcgen05.cp
struct TensorMemoryCopy {
    Address target;
    Described source;
    int chunks = 0;                 // of 16 bytes, in a row
    std::array<int, 4> quarters{};  // for each 32 lanes: which 32 rows they get
    bool is_paired = false;
};

struct TensorMemoryAllocation {
    bool releases = false;
    Address address;  // of the word that receives the first column, or that column
    Slot columns = 0;
};

struct WgmmaCommit {};
struct WgmmaWait {
    int pending = 0;
};

// Checks that no wgmma is still at work on these registers. A copy is allowed, and is in flight as its source
// is.
struct UseResults {
    Slots sources;
    Slots targets;
    bool copies = false;
};

// vprintf, and __assertfail. Strings and argument lists are generic addresses.
struct Printf {
    Slot format = 0;
    Slot arguments = 0;
    uint16_t site = 0;
};
struct FailAssertion {
    Slot text = 0;
    uint16_t site = 0;
};
struct Trap {};

struct Instruction {
    std::variant<Calculate, Exchange, ReadClock, Jump, JumpByIndex, Exit, Gather, Part, Transfer, Atomic,
                 Fence, BlockBarrier, ReadVotes, ClusterBarrier, MbarrierUpdate, MbarrierTest, AsyncCopy,
                 BulkCopy, MatrixMove, Multiply, TensorMultiply, TensorMemoryCopy, TensorMemoryAllocation,
                 WgmmaCommit, WgmmaWait, UseResults, Printf, FailAssertion, Trap>
        action;
};

}  // namespace warpglass::flat
