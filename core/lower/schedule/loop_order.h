// List scheduling of one iteration of a loop, from its dependences and latencies alone.
//
// The threads run statements in order, and the tensor cores run wgmmas in order beside them. Multiplies start
// as early as they can, those with the longest chain of work after them first. The threads wait for one only
// when nothing else is left that they can do. For attention, with its second gemm one iteration late:
//
//     start s = q k;  start out += p v (of the previous iteration)
//     wait for the first;   softmax of s
//     wait for the second;  rescale out;  p = s
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/dependences.h"

namespace warpglass {

// A statement of the body.
struct Operation {
    const tile::Statement* statement = nullptr;
    Effects effects;
    const tile::Gemm* multiply =
        nullptr;  // the wgmma that it ends with, which need not be waited for at once
    int64_t thread_cycles = 0;
    int64_t tensor_cycles = 0;
    bool uses_accumulator = false;  // of any wgmma of the kernel

    // Of its accumulator or its ring. Ties go by it, so that the order in the source plays no part.
    std::string name;
};

// The buffer that keeps `later` from running while the multiply is in flight; null if none does.
BufferRef hazard(const Operation& multiply, const Operation& later);

// Runs an operation, or waits for the oldest multiplies in flight. Operations are named by their position.
struct Action {
    std::optional<size_t> runs;
    std::vector<size_t> ends;
    std::vector<size_t> in_flight;  // before it
};

struct LoopOrder {
    std::vector<bool> is_deferred;  // for each operation: it belongs to the previous iteration
    std::vector<Action> actions;
    int64_t cycles = 0;
};

class LoopGraph {
public:
    explicit LoopGraph(std::vector<Operation> operations);

    const std::vector<Operation>& operations() const { return operations_; }

    // The operation, and all that depend on it within an iteration.
    std::vector<bool> with_successors(size_t operation) const;

    // The deferred operations must include all their successors.
    LoopOrder order(const std::vector<bool>& is_deferred) const;

private:
    std::vector<Operation> operations_;
    std::vector<std::vector<bool>> conflict_;  // through memory, in either order
};

}  // namespace warpglass
