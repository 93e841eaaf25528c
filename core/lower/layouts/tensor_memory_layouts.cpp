#include "core/lower/layouts/tensor_memory_layouts.h"

#include "core/ir/index.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int half_rows = tensor_memory_lanes / 2;
constexpr int column_alignment = 16;
constexpr int most_moved_registers = 64;

// Of cells: what the narrowest move of 64 rows takes, and one step of A along K.
constexpr int column_unit = 8;

int64_t extent_from_end(const Shape& shape, size_t back) {
    return shape[shape.size() - back];
}

int64_t cells_in_a_row(const Buffer& buffer) {
    return static_shape(buffer).back() / values_per_cell(buffer);
}

// These give a thread of 64 rows the same elements at each width of value, as wgmma's accumulator does.
std::string_view move_shape(const Buffer& buffer) {
    if (lane_rows(buffer) == tensor_memory_lanes) {
        return "32x32b";
    }
    return values_per_cell(buffer) == 1 ? "16x256b" : "16x128b";
}

bool is_inside(const tile::Region& region, size_t axis) {
    const Interval first = simplify(region.offsets[axis])->bounds;
    return first.low >= 0 && first.high + region.extents[axis] <= static_shape(*region.buffer)[axis];
}

struct Place {
    int64_t first_column = 0;
    int first_lane = 0;
};

// An A in tensor memory must lie in the same lanes as its accumulator.
bool may_share_columns(const tile::Kernel& kernel, const BufferRef& buffer) {
    return lane_rows(*buffer) == half_rows &&
           !tile::any_statement(kernel.body, [&](const tile::Statement& statement) {
               const tile::Gemm* gemm = tile::gemm_of(statement);
               return gemm != nullptr && in_tensor_memory(gemm->a) &&
                      (gemm->a.buffer == buffer || gemm->c.buffer == buffer);
           });
}

std::map<BufferRef, Place> places_of(const tile::Kernel& kernel, bool packs = false) {
    std::map<BufferRef, Place> places;
    std::map<int64_t, int64_t> half_free;  // from a width to its first column
    int64_t end = 0;
    for (const BufferRef& buffer : kernel.buffers) {
        if (buffer->scope != Scope::tensor_memory) {
            continue;
        }
        const int64_t width = columns_of(*buffer);
        const bool shares = packs && may_share_columns(kernel, buffer);
        if (shares && half_free.contains(width)) {
            places[buffer] = {half_free.extract(width).mapped(), warp_size / 2};
            continue;
        }
        if (shares) {
            half_free[width] = end;
        }
        places[buffer] = {std::exchange(end, end + width)};
    }
    return packs || end <= tensor_memory_columns ? places : places_of(kernel, true);
}

}  // namespace

int64_t packed_columns(const tile::Kernel& kernel) {
    int64_t columns = 0;
    for (const auto& [buffer, place] : places_of(kernel)) {
        columns = std::max(columns, place.first_column + columns_of(*buffer));
    }
    return columns;
}

int lane_rows(const Buffer& buffer) {
    return extent_from_end(static_shape(buffer), 2) % tensor_memory_lanes == 0 ? tensor_memory_lanes
                                                                               : half_rows;
}

int values_per_cell(const Buffer& buffer) {
    return tensor_memory_cell_bits / storage_bits(buffer.dtype);
}

int64_t columns_of(const Buffer& buffer) {
    return round_up(element_count(static_shape(buffer)) / lane_rows(buffer) / values_per_cell(buffer),
                    column_alignment);
}

std::optional<Message> why_not_in_lanes(const tile::Region& region) {
    const Buffer& buffer = *region.buffer;
    const int bits = storage_bits(buffer.dtype);
    if (buffer.shape.size() < 2 || buffer.alias_of || bits < 8 || bits > tensor_memory_cell_bits) {
        return say(
            "tensor memory holds matrices of 8, 16 or 32-bit values, with no views, and `{0}` is not one",
            buffer.name);
    }
    const size_t last = buffer.shape.size() - 1;
    const Shape shape = static_shape(buffer);
    const int rows = lane_rows(buffer);
    const int columns = column_unit * values_per_cell(buffer);
    const auto is_whole_units = [&](size_t axis, int unit) {
        return shape[axis] % unit == 0 && region.extents[axis] % unit == 0 &&
               provably_multiple(region.offsets[axis], unit);
    };
    if (!is_whole_units(last - 1, rows) || !is_whole_units(last, columns) ||
        element_count(region.extents) != region.extents[last - 1] * region.extents[last]) {
        return say(
            "tensor memory is used in blocks of {0} rows by {1} values, and `{2}` is {3} x {4}, of which {5} "
            "x {6} "
            "from [{7}, {8}] are used",
            rows, columns, buffer.name, shape[last - 1], shape[last], region.extents[last - 1],
            region.extents[last], to_text(region.offsets[last - 1]), to_text(region.offsets[last]));
    }
    return std::nullopt;
}

std::optional<Message> why_no_move(const tile::Region& region, ThreadRange threads) {
    if (threads.count < warpgroup_size || threads.first % warpgroup_size != 0) {
        return say(
            "only a whole warpgroup of {0} threads reaches all of `{1}` in tensor memory, and {2} threads "
            "from "
            "number {3} use it",
            warpgroup_size, region.buffer->name, threads.count, threads.first);
    }
    for (size_t axis = 0; axis < region.offsets.size(); ++axis) {
        if (!is_inside(region, axis)) {
            return say("a copy may reach outside `{0}`, and tensor memory has no guarded moves",
                       region.buffer->name);
        }
    }
    return why_not_in_lanes(region);
}

void keep_in_tensor_memory(tile::Kernel& kernel, const BufferRef& buffer) {
    const Shape shape = static_shape(*buffer);
    const int last = static_cast<int>(shape.size()) - 1;
    const int rows = lane_rows(*buffer);
    const auto height = static_cast<int>(shape[last - 1]);
    RegisterLayout layout{shape,
                          {{rows, last - 1, 1}},
                          {{static_cast<int>(shape[last]), last, 1}, {height / rows, last - 1, rows}}};
    if (rows == half_rows) {
        layout.threads = {
            {16, last - 1, 1}, {2, last - 1, height}, {4, last - 1, 16}};  // the middle makes holes
    }
    for (int axis = last - 2; axis >= 0; --axis) {
        layout.slots.push_back({static_cast<int>(shape[axis]), axis, 1});
    }
    const Place place = places_of(kernel).at(buffer);
    layout.first_thread = place.first_lane;
    kernel.storage[buffer] = {.tensor_memory = std::move(layout), .offset = place.first_column};
}

Expr cell_of(const tile::Region& region, const Expr& lane, const Expr& down, const Expr& column) {
    const Buffer& buffer = *region.buffer;
    const Shape shape = static_shape(buffer);
    Expr row = integer(0);
    for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
        row = row * shape[axis] + region.offsets[axis];
    }
    const Expr cell = (row / lane_rows(buffer) + down) * cells_in_a_row(buffer) +
                      (region.offsets.back() + column) / values_per_cell(buffer);
    return simplify(lane * columns_of(buffer) + cell);
}

ColumnMove plan_column_move(Family family, const tile::Region& region, ThreadRange threads) {
    const Buffer& buffer = *region.buffer;
    const int packed = values_per_cell(buffer);
    const int rows = lane_rows(buffer);
    const auto height = static_cast<int>(extent_from_end(region.extents, 2));
    const auto width = static_cast<int>(region.extents.back());
    ColumnMove move{.warpgroups = threads.count / warpgroup_size};
    while (width % (move.warpgroups * column_unit * packed) != 0) {
        --move.warpgroups;
    }
    const int share = width / move.warpgroups;
    move.row = widest_move(family, move_shape(buffer), share / packed, most_moved_registers);
    move.across = share / packed / move.row->n;

    Fragment fragment = move.row->c.fragment;
    for (std::vector<Digit>* digits : {&fragment.threads, &fragment.slots}) {
        for (Digit& digit : *digits) {
            digit.stride *= digit.axis == 1 ? packed : 1;
        }
    }
    RegisterLayout layout{{height, width}, fragment.threads, fragment.slots, threads.first};
    layout.threads.push_back({warpgroup_size / warp_size, 0, move.row->m});
    layout.threads.push_back({move.warpgroups, 1, share});
    layout.slots.insert(layout.slots.begin(), {packed, 1, 1});
    layout.slots.push_back({move.across, 1, move.row->n * packed});
    layout.slots.push_back({height / rows, 0, rows});
    move.layout = tidied(std::move(layout));
    return move;
}

std::vector<std::pair<BufferRef, RegisterLayout>> layouts_for_column_moves(const tile::Kernel& kernel) {
    std::vector<std::pair<BufferRef, RegisterLayout>> layouts;
    const auto add = [&](const tile::Region& columns, const tile::Region& other, ThreadRange threads) {
        if (columns.buffer->scope == Scope::tensor_memory && kernel.in_registers(other.buffer) &&
            kernel.storage.at(other.buffer).holders == threads && is_whole(other) &&
            other.extents.size() == 2) {
            layouts.emplace_back(other.buffer,
                                 plan_column_move(Family::tcgen05_load, columns, threads).layout);
        }
    };
    tile::for_each_block_statement(kernel.body, kernel.whole_block(),
                                   [&](const tile::Statement& statement, ThreadRange threads) {
                                       if (const auto* copy = std::get_if<tile::Copy>(&statement.node)) {
                                           add(copy->source, copy->target, threads);
                                           add(copy->target, copy->source, threads);
                                       }
                                   });
    return layouts;
}

}  // namespace warpglass
