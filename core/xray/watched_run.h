// Runs single blocks of another compiler's kernel under an observer, and says what their instructions touch.
#pragma once

#include "core/layout/access_trace.h"
#include "core/run/foreign_run.h"
#include "core/sim/flat/instructions.h"
#include "core/sim/machine/block.h"

namespace warpglass::xray {

struct WatchedBlock {
    int64_t work = 0;  // in the simulator's units
    bool is_cut = false;
    std::optional<Diagnostic> fault;  // that stopped it
    std::vector<Diagnostic> races;
};

// No other block runs first. The tensors keep what one block leaves for the next.
class WatchedRun {
public:
    WatchedRun(const ForeignCode& code, const RunOptions& options);

    // With its cluster. Past `computed_work`, multiplies leave their results as they are.
    WatchedBlock run(const std::array<int64_t, 3>& block, machine::Observer& observer, int64_t most_work,
                     int64_t computed_work = INT64_MAX);

private:
    const machine::Program& program_;
    std::vector<Tensor> tensors_;
    Progress progress_;
};

// Null for one of the machine's own operations.
const flat::Instruction* flat_instruction(const machine::Program& program, int operation);

// What the lanes of a warp ask of one tensor or shared variable, from its start.
struct Access {
    int array = 0;
    AccessKind kind = AccessKind::read;
    Request request;
};

// For an instruction that is about to be executed. A cp.async gives its reads first.
std::vector<Access> accesses_of(const machine::Block& block, const machine::Warp& warp,
                                const flat::Instruction& instruction);

// The index of the variable that holds a byte of the cluster's shared memory.
int shared_array_at(const machine::Program& program, int64_t byte);

}  // namespace warpglass::xray
