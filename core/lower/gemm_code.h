// A gemm as thread code: its operands brought into the registers or descriptors that its rows take, and the
// multiplies.
#pragma once

#include "core/lower/site.h"

namespace warpglass {

// With `in_flight`, the wgmmas are committed but not waited for.
thread::Block lower_gemm(const Site& site, const tile::Statement& statement, bool in_flight = false);

// Whether the gemm can be started now and waited for later, if its registers are left alone meanwhile.
bool can_start_early(const Lowering& lowering, const tile::Statement& statement);

// Whether the gemm touches no register but its accumulator, so that it can stay in flight.
bool can_stay_in_flight(const Lowering& lowering, const tile::Statement& statement);

}  // namespace warpglass
