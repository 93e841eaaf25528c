// A strided tensor is run as the flat memory that it spans. Users give and get it in its declared shape.
#pragma once

#include "core/report/run.h"

namespace warpglass {

// The strided view that the author declared, or else the tensor itself.
BufferRef declared_form(const tile::Program& program, const BufferRef& tensor);

Shape bound_sizes(const std::vector<Expr>& sizes, const ScalarValues& scalars);

// What lies between the elements is zero.
Tensor as_stored(Tensor values, const Buffer& declared, const ScalarValues& scalars);

void show_as_declared(const tile::Program& program, const ScalarValues& scalars, RunReport& run);

}  // namespace warpglass
