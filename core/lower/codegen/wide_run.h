// A thread's run of neighbouring iterations: wide loads, then the iterations, then wide stores.
#pragma once

#include "core/lower/codegen/scalar_code.h"

namespace warpglass {

struct WideRun {
    thread::Block code;
    std::vector<BufferRef> narrow;  // buffers in memory that the run walks along one element at a time
};

// `member` numbers the iterations, from 0 to a power of two; those that are not `valid` are skipped.
WideRun lower_run(const Site& site, ScalarCode code, const tile::Block& body, const Var& member,
                  const Expr& valid);

// A thread's runs, which `which` numbers, with all their wide loads first, so that those are in flight
// together.
thread::Block lower_runs(const Site& site, ScalarCode code, const tile::Block& body, const Var& which,
                         const Var& member, const Expr& valid);

// How many runs are worth loading together: 1 unless the CUDA compiler would wait for each in turn.
int runs_in_flight(const Site& site, const ScalarCode& code, const tile::Block& body, const Var& member,
                   const Expr& valid, int runs);

}  // namespace warpglass
