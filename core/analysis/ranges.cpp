#include "core/analysis/ranges.h"

#include <algorithm>

#include "core/ir/bounds.h"
#include "core/ir/index.h"

namespace warpglass {
namespace {

Expr as_signed(const Expr& index) {
    const bool is_small = index->dtype == DType::int32 || fits(index->bounds, DType::int32);
    return cast(index, is_small ? DType::int32 : DType::int64);
}

}  // namespace

Expr as_assumed(const tile::Kernel& kernel, Expr size) {
    for (const auto& [scalar, known] : kernel.assumptions) {
        size = substitute(size, scalar, use(known));
    }
    return size;
}

Expr extent_of(const tile::Kernel& kernel, const BufferRef& buffer, size_t axis) {
    return as_assumed(kernel, buffer->shape[axis]);
}

Expr in_range(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices) {
    Expr inside = boolean(true);
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        const Expr index = simplify(as_signed(indices[axis]));
        const Expr extent = extent_of(kernel, buffer, axis);
        if (index->bounds.low < 0) {
            inside = both(inside, binary(Op::less_equal, integer(0), index));
        }
        if (index->bounds.high >= extent->bounds.low) {
            inside = both(inside, less(index, extent));
        }
    }
    return inside;
}

bool is_provably_inside(const tile::Kernel& kernel, const tile::Region& region) {
    std::vector<Expr> last = region.offsets;
    for (size_t axis = 0; axis < last.size(); ++axis) {
        last[axis] = last[axis] + (region.extents[axis] - 1);
    }
    return is_constant(
        both(in_range(kernel, region.buffer, region.offsets), in_range(kernel, region.buffer, last)), 1);
}

Expr safe_value(const tile::Kernel& kernel, const BufferRef& buffer) {
    const auto found = kernel.safe_values.find(buffer.get());
    return found == kernel.safe_values.end() ? constant(0, buffer->dtype)
                                             : cast(found->second, buffer->dtype);
}

bool is_empty(const Buffer& buffer) {
    return std::any_of(buffer.shape.begin(), buffer.shape.end(),
                       [](const Expr& extent) { return is_constant(extent, 0); });
}

bool is_whole(const tile::Region& region) {
    for (size_t axis = 0; axis < region.extents.size(); ++axis) {
        if (!is_constant(region.offsets[axis], 0) ||
            !is_constant(region.buffer->shape[axis], region.extents[axis])) {
            return false;
        }
    }
    return true;
}

bool is_viewed(const tile::Kernel& kernel, const BufferRef& buffer) {
    const auto& buffers = kernel.buffers;
    return buffer->alias_of || std::any_of(buffers.begin(), buffers.end(),
                                           [&](const BufferRef& other) { return other->alias_of == buffer; });
}

}  // namespace warpglass
