// An opcode cut down to the parts that tell most, for a note beside a line of source.
#pragma once

#include <string>
#include <string_view>

namespace warpglass {

// "ldmatrix.sync.aligned.m8n8.x4.shared.b16" gives "ldmatrix.x4".
std::string short_opcode(std::string_view opcode);

}  // namespace warpglass
