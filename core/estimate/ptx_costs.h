// About what ptxas makes of the statements of PTX.
#pragma once

#include "core/estimate/gpus.h"
#include "core/estimate/instruction_costs.h"
#include "core/run/foreign_run.h"

namespace warpglass::estimate {

struct StatementCost {
    InstructionCost cost;
    double latency = 0;        // until its results can be used, but for global memory
    std::vector<int> sources;  // the symbols of registers
    std::vector<int> targets;
    bool ends_window = false;  // ptxas moves nothing across it
    bool is_shuffle = false;
    bool is_local = false;  // an access to local memory
};

// For each operation. Only the first of a statement has one.
std::vector<std::optional<StatementCost>> costs_of(const ForeignCode& code, const Gpu& gpu);

// Of a thread: the most that are alive at once, up to what it may have.
int registers_of(const ForeignCode& code, const std::vector<std::optional<StatementCost>>& costs);

}  // namespace warpglass::estimate
