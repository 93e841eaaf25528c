// The tcgen05 instructions as C. A buffer of tensor memory is named by the address of its first column.
#pragma once

#include "core/emit/expressions.h"

namespace warpglass::emit {

Code tensor_multiply_call(Expressions& printer, const thread::Multiply& multiply);
Code tensor_move_call(Expressions& printer, const thread::MatrixMove& move);
Code tensor_control_call(Expressions& printer, const thread::TensorMemoryControl& control,
                         const thread::Kernel& kernel);

}  // namespace warpglass::emit
