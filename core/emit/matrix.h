// The catalogue's instructions as calls. Each distinct form gets one device function in the prelude.
#pragma once

#include "core/emit/expressions.h"

namespace warpglass::emit {

Code descriptor_call(Expressions& printer, const Instruction& row, const thread::Descriptor& tile);
Code multiply_call(Expressions& printer, const thread::Multiply& multiply);
Code matrix_move_call(Expressions& printer, const thread::MatrixMove& move);

}  // namespace warpglass::emit
