// Who touches a buffer in memory, read from thread IR without running it.
//
// Address expressions are evaluated for one block. A loop around a Step is taken at its first iteration, and
// a loop inside one in full. A condition that depends on data is taken both ways.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/ir/launch_plan.h"
#include "core/layout/banks.h"

namespace warpglass {

// Stands for a dynamic size that has no value yet: whole tiles fit in it, and its rows are aligned.
inline constexpr int64_t assumed_dynamic_size = 4096;

enum class AccessKind : uint8_t { read, write, atomic };

std::string_view name_of(AccessKind kind);

enum class Agent : uint8_t { threads, copy_engine, tensor_core };

struct Box {
    Shape first;
    Shape extents;

    bool operator==(const Box&) const = default;
};

// Bits that end in, or come from, one thread's registers.
struct Piece {
    int thread = 0;
    int64_t bit_offset = 0;
    int bits = 0;
};

// All that one Step reads, or writes, of the buffer. The Steps that a pipeline makes of a statement are one.
struct AccessTrace {
    Span span;
    std::string title;
    AccessKind kind = AccessKind::read;
    Agent agent = Agent::threads;
    std::vector<std::string> instructions;
    std::vector<Request> requests;  // warp by warp, each in program order
    std::vector<Box> boxes;         // of a tensor that TMA moves
    bool depends_on_data = false;   // some addresses are known only in a run, and are left out
    bool truncated = false;         // there were too many requests to follow them all
    std::vector<Piece>
        fields;  // of integers that the kernel packs or unpacks by hand, in the order of their use
};

struct TraceOptions {
    ScalarValues scalars;
    std::array<int64_t, 3> block{};
    std::array<Var, 3> block_indices;  // the author's, which T.use_swizzle derives from the hardware's
    int64_t stage_bits = 0;            // of a pipelined buffer: offsets are taken within one stage
};

// The given value, else an assumed one for an integer.
std::optional<Bits> scalar_value(const Variable& scalar, const ScalarValues& given);

// In the order of the source. Accesses through views of the buffer count.
std::vector<AccessTrace> trace_accesses(const thread::Kernel& kernel, const BufferRef& buffer,
                                        const TraceOptions& options);

struct FieldUse {
    Span span;  // of the access
    AccessKind kind = AccessKind::read;
    Piece piece;
    const void* updates_after = nullptr;  // of a store that keeps the element's other bits: the last barrier
};

// Whether an author may pack fields into its elements.
bool may_hold_fields(const Buffer& buffer);

// Each use of such a field, in the order of the walk.
std::vector<FieldUse> trace_fields(const thread::Kernel& kernel, const BufferRef& buffer,
                                   const TraceOptions& options);

// A matrix row is distributed to other lanes than the one that supplies its address.
std::vector<Piece> pieces_of(const Request& request);

}  // namespace warpglass
