// The instruction path. Its opcodes are read back from the generated code, so they cannot differ from it.
#pragma once

#include <functional>
#include <string>

#include "core/lower/load_selection.h"
#include "core/lower/site.h"

namespace warpglass {

std::string title_of(const tile::Statement& statement);

// Runs `generate` at a site that has a path step, and adds the step to the path.
thread::Block record_operation(const Site& outer, const tile::Statement& statement,
                               const std::function<thread::Block(const Site&)>& generate);

void record_load(const Site& site, const tile::Statement& statement, const LoadPlan& plan, int stages);

// For a copy to or from global memory by the threads themselves: why it is narrower than 16 bytes, if it is.
void record_width(const Site& site, const tile::Copy& copy, const thread::Block& code);

PathStep gemm_step(const tile::Statement& statement, const GemmPlan& plan);

}  // namespace warpglass
