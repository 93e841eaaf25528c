// From a tensor map in the kernel's memory, and a copy's coordinates, to the box that it moves.
#pragma once

#include "core/sim/flat/operations.h"
#include "core/sim/machine/tensor_box.h"

namespace warpglass::flat {

// The operands of one bulk copy, which last until it has landed.
struct BulkOperands {
    void view_as(const Array& tensor, int64_t first_byte, DType dtype, Shape shape);

    machine::op::TensorCopy copy;
    thread::TensorMap map;
    machine::BoxForm form;
    Array view;
};

// Fills all but `operands.copy`, for the first active lane.
Place find_tensor(Block& block, Warp& warp, const BulkCopy& copy, BulkOperands& operands);

}  // namespace warpglass::flat
