// What a report holds of another compiler's kernel (docs/ptx.md). It has no IR to read this from, so it comes
// from running one block.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/layout/access_trace.h"

namespace warpglass {

struct ForeignCode;

// A tensor, or a variable in shared memory as bytes.
struct TracedBuffer {
    BufferRef buffer;
    int64_t base_byte = 0;  // in shared memory
    std::vector<AccessTrace> accesses;
};

// Where one value of a multiply's operand came from.
struct ValueSource {
    BufferRef tensor;  // null where the kernel made it from none
    int64_t bit = 0;
    int bits = 0;
    bool is_computed = false;  // from those bits, and no copy of them
    BufferRef shared;          // the variable that it lay in last, if any
    int64_t shared_bit = 0;
};

struct OperandValue {
    ValueSource source;
    int thread = 0;  // these two in registers
    int slot = 0;
};

// The A or the B of the multiplies of one line, as each instruction first has it.
struct TracedOperand {
    Span span;
    bool is_b = false;
    const Instruction* row = nullptr;
    Shape shape;                         // the instructions' matrices, their rows and their columns
    std::vector<OperandValue> values;    // row-major
    std::vector<std::string> registers;  // their names in the PTX; empty if it is read from shared memory
    bool is_followed = true;             // if not, it comes too late in the block for its tensors to be known
    std::optional<Box> box;              // of its tensor, if it is a copy of one
};

struct TracedBlock {
    std::vector<TracedBuffer> buffers;
    std::vector<TracedOperand> operands;
    bool is_cut = false;  // the block runs for longer
};

struct Foreign {
    std::string ptx;
    std::vector<int> source_lines;  // for each line of the PTX, or 0
    std::string source_path;        // of the report's text
    std::string launch_path;
    std::string draft_launch;                 // where that file is missing
    std::shared_ptr<const ForeignCode> code;  // null unless it can run
    TracedBlock first_block;
    std::function<TracedBlock(const std::array<int64_t, 3>&)> trace_block;
};

}  // namespace warpglass
