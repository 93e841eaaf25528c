// What the interpreter must know of a branch or a loop before it runs it.
#pragma once

#include "core/sim/reference/evaluator.h"

namespace warpglass::reference {

// Whether it must follow all that its threads did before, in other tasks too.
bool touches_memory(const tile::Statement& statement);

bool waits_at_barrier(const tile::If& branch);
bool breaks_out(const tile::Statement& statement);  // of a loop around it

// Whether it only binds and stores, so that both sides can be followed where the condition is in doubt.
bool can_follow_both_sides(const tile::If& branch);

// Puts all that the block writes in doubt.
void lose_writes(const tile::Block& block, Mark mark, BlockMemory& memory);

// A thread's own buffers, as an iteration of a Parallel sees them: any thread may run any iteration, so what
// differs between threads, or was left by another iteration, is marked.
class IterationLocals {
public:
    IterationLocals() = default;
    IterationLocals(const tile::Parallel& loop, const Evaluator& evaluator, const Lanes& team);

    void end_iterations(const Lanes& team) const;

private:
    std::vector<const View*> written_;
    Mark mark_;
};

}  // namespace warpglass::reference
