// A thread's run of neighbouring iterations: wide loads, then the iterations, then wide stores.
#pragma once

#include "core/lower/scalar_code.h"

namespace warpglass {

struct WideRun {
    thread::Block code;
    std::vector<BufferRef> narrow;  // buffers in memory that the run walks along one element at a time
};

// `member` numbers the iterations, from 0 to a power of two; those that are not `valid` are skipped.
WideRun lower_run(const Site& site, ScalarCode code, const tile::Block& body, const Var& member,
                  const Expr& valid);

}  // namespace warpglass
