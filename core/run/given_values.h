// The user's values in a tensor's dtype. They may be rounded, and are never changed by more.
#pragma once

#include "core/ir/expr.h"
#include "core/types/tensor.h"

namespace warpglass {

// The value of one element. Throws a `usage` UserError for one out of the dtype's range, a fraction for an
// integer, or an infinity or a NaN that the dtype lacks.
Bits held_by(const Buffer& tensor, const Shape& shape, int64_t element, Bits value, DType dtype);

Tensor in_dtype_of(const Buffer& tensor, Tensor values);

}  // namespace warpglass
