// The instruction path. Its opcodes are read back from the generated code, so they cannot differ from it.
#pragma once

#include "core/lower/codegen/site.h"

namespace warpglass {

// Adds the code to what the site's step came to.
void record_code(const Site& site, const thread::Block& code);

// For a copy to or from global memory by the threads themselves: why it is narrower than 16 bytes, if it is.
void record_width(const Site& site, const tile::Copy& copy, const thread::Block& code);

// The swizzles that we chose for what it writes, and for a parallel loop the width of each access to memory.
void record_memory(const Site& site, const tile::Statement& statement, const thread::Block& code);

// Once all the code is there.
void record_instructions(const KernelCode& code);

}  // namespace warpglass
