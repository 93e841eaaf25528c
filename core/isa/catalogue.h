// The one catalogue of matrix instructions. Selection, diagnostics, emission, the simulator and the atlas
// all read these rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/isa/target.h"
#include "core/types/dtype.h"

namespace warpglass {

// One mixed-radix digit of a thread or slot number. Its value times `stride` is added to the coordinate on
// `axis`. Threads that differ only in a replica digit hold the same elements.
struct Digit {
    static constexpr int replica = -1;

    int extent = 1;
    int axis = replica;
    int stride = 0;

    bool operator==(const Digit&) const = default;
};

// Which element each (thread, slot) holds; axis 0 is the row and axis 1 the column. Digits are listed least
// significant first, and slots fill 32-bit registers from the lowest bits up.
struct Fragment {
    std::vector<Digit> threads;
    std::vector<Digit> slots;

    bool operator==(const Fragment&) const = default;
};

struct Cell {
    int row = 0;
    int column = 0;
};

int count_of(const std::vector<Digit>& digits);
Cell cell_of(const Fragment& fragment, int thread, int slot);

struct Operand {
    DType dtype = DType::float32;
    Fragment fragment;  // empty where the operand cannot be in registers
    int slot_bits = 0;  // wider than the dtype where each value sits in a byte of its own
    int bit_shift = 0;  // where the value starts in such a byte
};

enum class Family : uint8_t { mma, wgmma, ldmatrix, stmatrix, tcgen05_mma, tcgen05_load, tcgen05_store };

// Scales are one byte each. The layouts are those of byte and thread selectors 0.
struct BlockScale {
    DType dtype = DType::float8_e8m0;
    int block = 32;  // values along K that share a scale
    Fragment a;      // over (m, k / block)
    Fragment b;      // over (k / block, n)
};

struct Instruction {
    std::string opcode;
    Family family = Family::mma;
    std::vector<Arch> archs;
    int m = 0;
    int n = 0;
    int k = 0;  // the dense depth, also for a sparse row
    int threads = warp_size;
    Operand a;  // over (m, k); for a sparse row over the kept values, (m, k / 2)
    Operand b;  // over (k, n)
    Operand c;  // over (m, n). For ldmatrix and stmatrix, the registers moved, over (8 * matrices, 8)

    // Sparse rows: each thread's eight nibbles over (m, group along k), for selector 0. Threads that the
    // hardware does not read are replicas of one that it does.
    std::optional<Fragment> metadata;
    // Dense columns that one nibble describes. It holds two ascending 2-bit positions among the group's four
    // quarters: a quarter is half a value at size 2 (tf32), one value at 4, and a pair at 8 (4-bit values).
    int group_size = 0;

    std::optional<BlockScale> scale;
    bool needs_k_major = false;  // wgmma: shared operands cannot be transposed
    bool selectable = true;      // the one spelling of a sum of products that a T.gemm form may use
    bool saturates = false;      // the int32 result is clamped, not wrapped
    bool exclusive_or = false;   // one-bit rows: counts a ^ b, not a & b

    int matrices = 0;         // ldmatrix and stmatrix: lane 8 * i + r supplies row r of matrix i
    bool transposed = false;  // ldmatrix and stmatrix

    bool runs_on(Arch arch) const;
};

// Rows live as long as the program, so a pointer to one is its identity.
std::span<const Instruction> catalogue();
const Instruction* find_instruction(std::string_view opcode);

// Whether the GPU tests cover the row: they run on Hopper. The others are only assembled and simulated.
bool is_run_on_hardware(const Instruction& row);

// Of one thread's share of the operand.
int register_bytes(const Operand& operand);

}  // namespace warpglass
