// As in TileLang, an index counts from the end of its axis if it is proven to be negative. One that only some
// threads or data make negative lies outside the buffer.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

// From its bounds and from the conditions around it.
bool is_proven_negative(const Interpreter& in, const Expr& index);

// Of an index that is proven negative.
void warn_if_by_one_block(Interpreter& in, const Expr& index, const Buffer& buffer);

// Says that a tile which starts before its axis and reaches into it is taken as a halo.
void warn_of_halo(Interpreter& in, const Buffer& buffer);

}  // namespace warpglass::eval
