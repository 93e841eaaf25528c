// A strided tensor is run as the flat memory that it spans. Users give and get it in its declared shape.
#pragma once

#include "core/run/run.h"

namespace warpglass {

// The strided view that the author declared, or else the tensor itself.
BufferRef declared_form(const tile::Program& program, const BufferRef& tensor);

Shape bound_sizes(const std::vector<Expr>& sizes, const ScalarValues& scalars);

// Calls `visit(element, place)` in row-major order, with where each element is stored.
template <typename Visit>
void for_each_place(const Buffer& declared, const ScalarValues& scalars, Visit visit) {
    const Shape shape = bound_sizes(declared.shape, scalars);
    const Shape strides = bound_sizes(declared.strides, scalars);
    const int64_t count = element_count(shape);
    Shape at(strides.size());
    for (int64_t element = 0, place = 0; element < count; ++element) {
        visit(element, strides.empty() ? element : place);
        for (size_t axis = strides.size(); axis-- > 0;) {
            place += strides[axis];
            if (++at[axis] < shape[axis]) {
                break;
            }
            place -= strides[axis] * shape[axis];
            at[axis] = 0;
        }
    }
}

// What lies between the elements is zero.
Tensor as_stored(Tensor values, const Buffer& declared, const ScalarValues& scalars);

void show_as_declared(const tile::Program& program, const ScalarValues& scalars, RunReport& run);

}  // namespace warpglass
