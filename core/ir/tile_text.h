// Tile IR as text, in a notation close to Python's. tile_notation.h defines it.
#pragma once

#include <string>
#include <string_view>

#include "core/ir/tile.h"

namespace warpglass::tile {

// With `shows_lines`, a comment says where in the source each statement comes from.
std::string to_text(Program program, bool shows_lines = false);

// Spans are those of the text. A name means its latest binding, and an integer's bounds are derived again.
// Embedded C is not part of the text. Throws UserError.
Program parse_program(std::string_view text);

}  // namespace warpglass::tile
