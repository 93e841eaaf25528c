// A reducer is a fragment that many iterations of a T.Parallel loop may update at once. Each iteration
// updates its own element of a scratch fragment instead, which is reduced into the reducer after the loop.
// An update whose indices do not follow the loop's axes is an atomic.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

using Reducers = std::map<const Buffer*, tile::ReduceOp>;

struct PartialResults {
    tile::ReduceOp op = tile::ReduceOp::sum;
    BufferRef reducer;
    BufferRef scratch;          // one element for each iteration
    std::vector<Expr> indices;  // of the reducer: the loop's variables, in order, or invariants
    std::vector<Var> variables;
};

// The operation, if the loop uses a plain fragment only as it could use a reducer with no atomic.
std::optional<tile::ReduceOp> reduction_into(const BufferRef& fragment, const tile::Parallel& loop,
                                             const Var& thread);

// Emits what must come before the loop.
std::vector<PartialResults> divert_reducer_updates(Interpreter& in, tile::Parallel& loop,
                                                   const Reducers& reducers);
void combine_partial_results(Interpreter& in, const PartialResults& partial);

// Where a serial loop only updates a reducer, the threads keep their parts and combine them once, after it.
void combine_after_serial_loops(Interpreter& in);

}  // namespace warpglass::eval
