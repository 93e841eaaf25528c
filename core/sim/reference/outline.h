// Runs a statement in outline: its addresses and faults, without its arithmetic.
//
// That is right if what it gives decides nothing, no access that is left out can fault, and all that it reads
// is sound. It then stores zeros, or does nothing at all. Any other statement runs in full.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/sim/reference/evaluator.h"
#include "core/sim/reference/relevance.h"

namespace warpglass::reference {

class Outline {
public:
    Outline(const tile::Program& program, const std::map<const Buffer*, Usage>& usages);

    // Whether something that the program writes to a tensor decides what it does, so that it must be
    // computed.
    bool needs_results() const { return needs_results_; }

    // Returns false, having changed nothing, if the statement must run in full.
    bool run(const tile::Statement& statement, const Evaluator& evaluator, const Lanes& lanes) const;

private:
    struct Plan {
        std::vector<BufferRef> buffers;  // on chip; they must be sound, like the variables
        std::vector<const Variable*> variables;
        std::vector<tile::Region> regions;  // the last is the target
        int64_t work = 0;                   // that it spares; for a thread's own statement, in each lane
    };

    bool is_result(const BufferRef& buffer) const;
    bool can_leave_out(const Expr& value) const;
    bool can_leave_out(const tile::Parallel& loop) const;
    void plan(const tile::Statement& statement);

    const std::map<const Buffer*, Usage>& usages_;
    Holders deciding_;
    bool needs_results_ = false;
    std::unordered_map<const tile::Statement*, Plan> plans_;
};

}  // namespace warpglass::reference
