// What lowering decided, and why: the record behind the path and layout panels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/plans.h"
#include "core/support/diagnostic.h"

namespace warpglass {

struct PassedOver {
    std::string instruction;
    Message reason;
};

// A gemm's plan, with what the panels show beside it. It is also given for a gemm that was refused for its
// depth.
struct GemmTiling : GemmPlan {
    std::string a;  // the buffers' names
    std::string b;
    std::string c;
    bool transpose_a = false;
    bool transpose_b = false;
    int64_t left_over_k = 0;  // what no instruction covers
    int full_atom_k = 0;

    // Who holds the operands as they are multiplied. Absent where the hardware reads shared memory.
    std::optional<RegisterLayout> a_layout;         // (m, k), or (m, k / 2) if sparse
    std::optional<RegisterLayout> b_layout;         // (k, n)
    std::optional<RegisterLayout> metadata_layout;  // (m, group); a slot is a nibble
    std::string metadata;                           // its buffer's name
    int group_size = 0;                             // dense columns in a group
};

struct PathStep {
    Span span;
    std::string operation;                  // the T.* name
    std::string operands;                   // "A -> a"
    std::vector<std::string> instructions;  // as the PTX spells them; empty if it stays in registers
    std::vector<PassedOver> passed_over;
    std::vector<Message> details;
    std::string guard;  // set where the step belongs to a variant that is chosen at launch
    std::string variant;
    std::optional<GemmTiling> tiling;
    std::vector<std::string> rules;   // by name: those that shaped this step, and can be switched off
    std::vector<Message> shortfalls;  // what the estimate finds wasteful in it
};

// Where an on-chip buffer lives. A fragment that had to be kept in shared memory has a memory layout.
struct Placement {
    BufferRef buffer;   // in tile IR
    BufferRef lowered;  // in thread IR, in the first variant of its launch
    size_t launch = 0;
    std::optional<RegisterLayout> registers;
    std::optional<MemoryLayout> memory;
    int stages = 1;
    std::optional<RegisterLayout> tensor_memory;  // its threads are lanes, and its slots fill the columns
    std::vector<Placement> later_variants;        // the same buffer in the launch's other variants, in order
};

// The rules that `--without` switches off.
struct Rules {
    bool byte_ownership = true;
    bool barriers = true;
    bool swizzle = true;

    // These change only the speed.
    bool producer = true;
    bool persistent = true;
    bool tile_order = true;
    bool multicast = true;
    bool tensor_store = true;
    bool overlap = true;
    bool mask_dropping = true;
    bool quick_maths = true;
    bool early_launch = true;
    bool split_k = true;
    bool even_tiles = true;
    bool loads_ahead = true;
    bool packed_pairs = true;
    bool transposed_operands = true;
    bool tensor_reduce = true;
    bool realigned_loads = true;
    bool bank_order = true;
    bool prefetch = true;
    bool register_selects = true;
    bool register_operands = true;

    bool operator==(const Rules&) const = default;
};

}  // namespace warpglass
