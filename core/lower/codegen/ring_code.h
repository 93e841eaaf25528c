// The waits and arrivals by which threads go round a ring of stages.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

// These two put the ring's buffers in `stages`.
thread::Block lower_wait(const Site& site, const tile::WaitForLoads& wait, std::map<BufferRef, Expr>& stages);
thread::Block lower_acquire(const Site& site, const tile::Acquire& acquire,
                            std::map<BufferRef, Expr>& stages);

thread::Block lower_reacquire(const Site& site, const tile::Reacquire& again);
thread::Block lower_release(const Site& site, const tile::Release& release);

}  // namespace warpglass
