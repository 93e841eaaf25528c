#include "core/ir/memory_layout.h"

#include <algorithm>

#include "core/ir/index.h"

namespace warpglass {
namespace {

constexpr int line_bytes = 128;

Expr row_major(const Shape& shape, const std::vector<Expr>& coordinates, size_t axes) {
    Expr index = integer(0);
    for (size_t axis = 0; axis < axes; ++axis) {
        index = index * shape[axis] + coordinates[axis];
    }
    return index;
}

// Where the element's row starts within its atom.
Expr row_start(const MemoryLayout& layout, const std::vector<Expr>& coordinates) {
    const size_t row_axis = layout.shape.size() - 2;
    const int64_t panels = layout.shape.back() / layout.atom_columns();
    const Expr atom =
        row_major(layout.shape, coordinates, row_axis) * panels + coordinates.back() / layout.atom_columns();
    return (atom * layout.atom_rows() + coordinates[row_axis]) * layout.atom_columns();
}

}  // namespace

MemoryLayout swizzled_layout(const Shape& shape, int element_bits, int widest_atom_bytes) {
    MemoryLayout layout{shape, element_bits};
    for (int bytes = widest_atom_bytes; shape.size() >= 2 && bytes >= chunk_bytes; bytes /= 2) {
        if (shape.back() * element_bits % (int64_t{bytes} * 8) == 0) {
            layout.atom_bytes = bytes;
            break;
        }
    }
    return layout;
}

Expr unswizzled_index_of(const MemoryLayout& layout, const std::vector<Expr>& coordinates) {
    if (const auto& order = layout.authored) {
        return simplify(rewrite(order->index, [&](const Expr& node) {
            const auto axis = std::ranges::find(order->coordinates, node->variable);
            return axis == order->coordinates.end() ? node : coordinates[axis - order->coordinates.begin()];
        }));
    }
    if (layout.atom_bytes == 0) {
        return simplify(row_major(layout.shape, coordinates, coordinates.size()));
    }
    return simplify(row_start(layout, coordinates) + coordinates.back() % layout.atom_columns());
}

Expr index_of(const MemoryLayout& layout, const std::vector<Expr>& coordinates) {
    if (layout.swizzle_bytes() == 0) {
        return unswizzled_index_of(layout, coordinates);
    }
    const int64_t chunk_columns = chunk_bytes * 8 / layout.element_bits;
    const int64_t chunks = layout.atom_bytes / chunk_bytes;
    const Expr line = coordinates[coordinates.size() - 2] / (line_bytes / layout.atom_bytes);
    const Expr chunk = binary(Op::bit_xor, coordinates.back() / chunk_columns % chunks, line % chunks);
    return simplify(row_start(layout, coordinates) + chunk * chunk_columns +
                    coordinates.back() % chunk_columns);
}

std::vector<int64_t> bit_offsets(const MemoryLayout& layout) {
    std::vector<Var> axes;
    std::vector<Expr> symbols;
    for (const int64_t extent : layout.shape) {
        axes.push_back(make_index("axis", extent));
        symbols.push_back(use(axes.back()));
    }
    const Expr index = index_of(layout, symbols);
    std::vector<int64_t> offsets(element_count(layout.shape));
    for (size_t position = 0; position < offsets.size(); ++position) {
        const Shape coordinates = unflatten(static_cast<int64_t>(position), layout.shape);
        const auto coordinate = [&](const Variable& variable) -> std::optional<Bits> {
            size_t axis = 0;
            while (axes[axis].get() != &variable) {
                ++axis;
            }
            return coordinates[axis];
        };
        offsets[position] =
            static_cast<int64_t>(evaluate(index, coordinate).value_or(0)) * layout.element_bits;
    }
    return offsets;
}

int64_t alignment_bytes(const MemoryLayout& layout) {
    return layout.atom_bytes == 0 ? line_bytes : int64_t{layout.atom_bytes} * swizzle_rows;
}

int64_t size_bytes(const MemoryLayout& layout) {
    Shape padded = layout.shape;
    if (layout.atom_bytes != 0) {
        padded[padded.size() - 2] = layout.atom_rows();
    }
    constexpr int64_t beyond_any_target = int64_t{1} << 48;
    const int64_t elements =
        std::min(layout.authored ? layout.authored->elements : element_count(padded), beyond_any_target);
    return round_up(ceil_div(elements * layout.element_bits, 8), alignment_bytes(layout));
}

}  // namespace warpglass
