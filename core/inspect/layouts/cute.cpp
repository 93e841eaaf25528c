// A CuTe layout is a function from a coordinate to a number: the sum of its digits, each times a stride. For
// a tile in memory that number is an offset. For registers the coordinate is (thread, value), and the number
// is an element's column-major position in a tile whose shape the layout does not say, so a comment does.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "core/inspect/layouts/cute_terms.h"
#include "core/inspect/layouts/digits.h"
#include "core/inspect/layouts/notations.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

using Axes = std::vector<std::vector<Mode>>;

constexpr std::string_view tile_comment = "(thread, value) -> ";

std::string tuple_text(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts.front() : "(" + join(parts, ",") + ")";
}

std::string side_text(const Axes& axes, int64_t Mode::* number) {
    std::vector<std::string> parts;
    for (const std::vector<Mode>& modes : axes) {
        std::vector<std::string> numbers;
        for (const Mode& mode : modes.empty() ? std::vector{Mode()} : modes) {
            numbers.push_back("_" + std::to_string(mode.*number));
        }
        parts.push_back(tuple_text(numbers));
    }
    // A single axis of several modes must not read as several axes.
    return axes.size() == 1 && axes.front().size() > 1 ? "(" + parts.front() + ")" : tuple_text(parts);
}

std::string axes_text(const Axes& axes) {
    return side_text(axes, &Mode::extent) + ":" + side_text(axes, &Mode::stride);
}

// CuTe's B is (n, k) where ours is (k, n), so its positions are our row-major ones.
std::string thread_value_text(const RegisterLayout& layout, bool is_row_major) {
    const Shape tile = padded_shape(layout);
    Axes axes;
    for (const std::vector<Digit>& digits : {layout.threads, layout.slots}) {
        std::vector<Mode>& modes = axes.emplace_back();
        for (const Digit& digit : digits) {
            const auto axis = tile.begin() + std::max(digit.axis, 0);
            const Shape faster = is_row_major ? Shape(axis + 1, tile.end()) : Shape(tile.begin(), axis);
            modes.push_back({.extent = digit.extent, .stride = digit.stride * element_count(faster)});
        }
    }
    return fmt::format("{}  // {}{}, {}", axes_text(axes), tile_comment, numbers_text(tile, " x "),
                       is_row_major ? "row-major" : "column-major");
}

bool is_named(const Term& term, const std::set<std::string_view>& names) {
    return names.contains(term.name);
}

int64_t number_of(const Term& term) {
    if (!term.number) {
        refuse_cute(term.name.empty() ? "(" : term.name);
    }
    return *term.number;
}

const std::vector<Term>& tuple_of(const Term& term) {
    if (!is_named(term, {"", "Shape", "Stride", "tuple", "make_shape", "make_stride"})) {
        refuse_cute(term.name);
    }
    return term.parts;
}

// `stride` is null for a compact layout.
void flatten(const Term& shape, const Term* stride, std::vector<Mode>& modes) {
    if (stride != nullptr && (shape.number.has_value() != stride->number.has_value() ||
                              (!shape.number && tuple_of(shape).size() != tuple_of(*stride).size()))) {
        refuse(Code::usage, {}, say("The shape and the stride of a CuTe layout must nest in the same way."));
    }
    if (shape.number) {
        check_shape({*shape.number});
        modes.push_back({.extent = *shape.number, .stride = stride != nullptr ? number_of(*stride) : 0});
        return;
    }
    for (size_t part = 0; part < tuple_of(shape).size(); ++part) {
        flatten(shape.parts[part], stride != nullptr ? &stride->parts[part] : nullptr, modes);
    }
}

void make_compact(Axes& axes, bool from_right) {
    std::vector<Mode*> order;
    for (std::vector<Mode>& modes : axes) {
        for (Mode& mode : modes) {
            order.insert(from_right ? order.begin() : order.end(), &mode);
        }
    }
    int64_t stride = 1;
    for (Mode* mode : order) {
        mode->stride = stride;
        stride = saturating_multiply(stride, mode->extent);
    }
}

Axes axes_of(const Term& layout) {
    if (!is_named(layout, {"Layout", "make_layout"}) || layout.parts.empty() || layout.parts.size() > 2) {
        refuse_cute(layout.name);
    }
    const Term& shape = layout.parts.front();
    const Term& last = layout.parts.back();
    const bool from_right = is_named(last, {"LayoutRight", "GenRowMajor"});
    const bool is_compact = &last == &shape || from_right || is_named(last, {"LayoutLeft", "GenColMajor"});
    Axes axes(1);
    flatten(shape, is_compact ? nullptr : &last, axes.front());
    if (!shape.number) {
        axes.assign(shape.parts.size(), {});
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            flatten(shape.parts[axis], is_compact ? nullptr : &last.parts[axis], axes[axis]);
        }
    }
    if (is_compact) {
        make_compact(axes, from_right);
    }
    return axes;
}

struct Composed {
    Axes axes;
    Swizzle swizzle;
    int64_t offset = 0;
    int64_t pointer_bits = 0;  // of an element, where the swizzle is a pointer's

    Shape shape() const {
        Shape extents;
        for (const std::vector<Mode>& modes : axes) {
            extents.push_back(1);
            for (const Mode& mode : modes) {
                extents.back() = saturating_multiply(extents.back(), mode.extent);
            }
        }
        return extents;
    }

    int64_t operator()(Shape coordinates) const {
        int64_t sum = offset;
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            for (const Mode& mode : axes[axis]) {
                sum = saturating_add(sum, saturating_multiply(coordinates[axis] % mode.extent, mode.stride));
                coordinates[axis] /= mode.extent;
            }
        }
        return swizzle(sum);
    }
};

// A pointer's swizzle is of byte addresses.
Composed composed_of(const Term& term) {
    if (!is_named(term, {"composition", "ComposedLayout", "make_composed_layout"})) {
        return {.axes = axes_of(term)};
    }
    if (term.parts.size() < 2 || term.parts.size() > 3) {
        refuse_cute(term.name);
    }
    const Term& swizzle = term.parts.front();
    if (!is_named(swizzle, {"Sw", "S", "Swizzle", "make_swizzle"}) || swizzle.parts.size() != 3) {
        refuse_cute(swizzle.name);
    }
    Composed composed{.axes = axes_of(term.parts.back())};
    int64_t base = number_of(swizzle.parts[1]);
    if (const Term& middle = term.parts[1]; middle.name.starts_with("smem_ptr") && !middle.parts.empty()) {
        composed.pointer_bits = number_of(middle.parts.front());
        base = saturating_add(base, 3 - std::countr_zero(static_cast<uint64_t>(composed.pointer_bits)));
    } else if (term.parts.size() == 3) {
        composed.offset = number_of(middle);
    }
    composed.swizzle = checked_swizzle(number_of(swizzle.parts[0]), base, number_of(swizzle.parts[2]));
    return composed;
}

DType dtype_of(const Composed& layout, DType wanted) {
    for (const DType dtype :
         {wanted, DType::uint4, DType::uint8, DType::float16, DType::float32, DType::float64}) {
        if (layout.pointer_bits == 0 || layout.pointer_bits == storage_bits(dtype)) {
            return dtype;
        }
    }
    refuse_cute(fmt::format("smem_ptr[{}b]", layout.pointer_bits));
}

BufferView thread_value_view(const Composed& layout, const Shape& tile, bool is_row_major, DType dtype) {
    const Shape counts = layout.shape();
    if (counts.size() != 2) {
        refuse(
            Code::usage, {},
            say("A layout over a tile has two modes, the thread and the value, and this has {0}. Leave the "
                "tile's shape out to draw it as a layout of memory.",
                counts.size()));
    }
    const Shape reversed(tile.rbegin(), tile.rend());
    const auto element_at = [&](Owner owner) {
        const int64_t position = layout({owner.thread, owner.slot});
        if (is_row_major || position < 0 || position >= element_count(tile)) {
            return position;
        }
        const Shape coordinates = unflatten(position, reversed);
        return position_of({coordinates.rbegin(), coordinates.rend()}, tile);
    };
    return register_view(pasted_entry(tile, dtype), tabulate_owners(tile, counts[0], counts[1], element_at));
}

}  // namespace

std::string cute_text(const BufferView& view) {
    if (view.in_registers()) {
        const std::optional<RegisterLayout> layout = register_digits(view);
        if (!layout) {
            refuse_strides("CuTe");
        }
        return thread_value_text(*layout, view.entry.role == BufferRole::operand_b);
    }
    const std::optional<MemoryDigits> digits = memory_digits(view);
    if (!digits) {
        refuse_strides("CuTe");
    }
    const auto [bits, base, shift] = digits->swizzle;
    return (bits == 0 ? "" : fmt::format("Sw<{},{},{}> o _0 o ", bits, base, shift)) +
           axes_text(digits->axes);
}

BufferView parse_cute(std::string_view text, const Reading& reading) {
    const Composed layout = composed_of(parse_term(text));
    std::string_view comment = text.substr(std::min(text.find(tile_comment), text.size()));
    comment.remove_prefix(std::min(tile_comment.size(), comment.size()));
    const Shape tile =
        reading.tile.empty() ? parse_tile(comment.substr(0, comment.find_first_of(",\n"))) : reading.tile;
    if (!tile.empty()) {
        return thread_value_view(layout, tile, comment.find("row-major") != std::string_view::npos,
                                 reading.dtype);
    }
    const Shape shape = layout.shape();
    check_shape(shape);
    std::vector<int64_t> offsets;
    for (int64_t element = 0; element < element_count(shape); ++element) {
        offsets.push_back(layout(unflatten(element, shape)));
    }
    return memory_view(pasted_entry(shape, dtype_of(layout, reading.dtype)), offsets);
}

}  // namespace warpglass::layouts
