// PTX manual, "wmma". Which element a lane holds is not defined, so a fragment is here some tiles of an
// mma.sync. A shape of 8 rows and 32 columns is the transpose of one with 32 rows, in which A and B have
// changed places.
#include <fmt/core.h>

#include "core/ptx/matrices.h"

namespace warpglass::ptx {
namespace {

constexpr size_t half_fragment_registers = 8;  // of A and B in float16, whatever the shape

struct WmmaShape {
    int m;
    int n;
    int k;
    bool is_transposed = false;
};

WmmaShape take_shape(Decoder& in) {
    constexpr auto shapes = std::to_array<WmmaShape>(
        {{16, 16, 16}, {32, 8, 16}, {32, 8, 16, true}, {16, 16, 8}, {8, 8, 4}, {8, 8, 32}});
    return shapes.at(in.take_one({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4", "m8n8k32"}));
}

const Instruction& row_for(Decoder& in, const WmmaShape& shape, DType a, DType b, DType c, bool saturates) {
    const Instruction* row = find_instruction(
        fmt::format("mma.sync.aligned.m{0}n8k{1}.row.col{2}.{3}.{4}.{5}.{3}", std::min(shape.m, 16), shape.k,
                    saturates ? ".satfinite" : "", info(c).ptx_name, info(a).ptx_name, info(b).ptx_name));
    if (row == nullptr) {
        in.lacks();
    }
    return *row;
}

DType sum_type_of(DType input) {
    const DType of_floats = input == DType::float64 ? input : DType::float32;
    return is_float(input) ? of_floats : DType::int32;
}

// One of the three matrices, as tiles in row-major order.
struct Tiles {
    const warpglass::Operand* tile = nullptr;
    std::vector<Cell> corners;
};

Tiles tiles_of(Decoder& in, const WmmaShape& shape, size_t matrix, DType dtype) {
    const std::map<int, DType> by_depth{{4, DType::float64},
                                        {8, DType::tfloat32},
                                        {16, is_float(dtype) ? DType::float16 : DType::int8},
                                        {32, DType::int4}};
    const DType input = matrix == 2 ? by_depth.at(shape.k) : dtype;
    const Instruction& row =
        row_for(in, shape, input, input, matrix == 2 ? dtype : sum_type_of(dtype), false);
    Tiles tiles{std::array{&row.a, &row.b, &row.c}.at(matrix)};
    for (int top = 0; top < (matrix == 1 ? 1 : shape.m); top += row.m) {
        for (int left = 0; left < (matrix == 0 ? 1 : shape.n); left += row.n) {
            tiles.corners.push_back({top, left});
        }
    }
    return tiles;
}

// Where one lane's element is. Sub-byte elements are moved a register at a time.
struct Matrix {
    flat::Address start;
    Slot stride = 0;
    bool rows_lead = true;
    int element_bits = 0;

    flat::Address at(Builder& out, const Fragment& fragment, Cell corner, int slot) const {
        const auto coordinate = [&](bool of_row) {
            return out.constant([&](int lane) {
                const Cell cell = cell_of(fragment, lane, slot);
                return static_cast<Bits>(of_row ? corner.row + cell.row : corner.column + cell.column);
            });
        };
        flat::Address address = start;
        address.base = out.calculate(
            [bits = element_bits](Bits base, uint32_t pitch, Bits line, Bits along) {
                return base + (((line * pitch) + along) * bits / 8);
            },
            start.base, stride, coordinate(rows_lead), coordinate(!rows_lead));
        return address;
    }
};

// Moves one register of a tile, and returns it.
Slot move_register(Builder& out, const Matrix& memory, const Fragment& fragment, Cell corner, int number,
                   std::optional<Slot> stored) {
    const int bits = memory.element_bits < 8 ? 32 : memory.element_bits;
    const int first = number * std::max(32 / memory.element_bits, 1);
    Slot whole = 0;
    for (int part = std::max(32 / bits, 1); part-- > 0;) {
        const Slot value = stored ? shifted_down(out, *stored, part * bits) : out.temporary();
        out.emit({flat::Transfer{
            memory.at(out, fragment, corner, first + part), stored.has_value(), bits / 8, false, {value}}});
        whole = stored || (part + 1) * bits >= 32 ? value : packed(out, value, whole, bits);
    }
    return whole;
}

// The warp moves a matrix as one, so it is ordered with what each lane does before and after.
void translate_fragment_move(Decoder& in, bool stores) {
    Builder& out = in.out;
    const WmmaShape shape = take_shape(in);
    const size_t named = stores ? 2 + in.take_one({"d"}) : in.take_one({"a", "b", "c"});
    const bool is_row_major = in.take_one({"col", "row"}) == 1;
    const flat::Space space = in.take_space();
    const Type type = in.take_type();
    const Tiles tiles = tiles_of(in, shape, shape.is_transposed && named < 2 ? 1 - named : named, type.dtype);
    const auto [m, n] = shape.is_transposed ? std::pair(shape.n, shape.m) : std::pair(shape.m, shape.n);
    const int dense = is_row_major ? (named == 0 ? shape.k : n) : (named == 1 ? shape.k : m);
    const Matrix memory{in.address(stores ? 0 : 1, space, stores ? AccessKind::store : AccessKind::load),
                        in.count() > 2 ? in.value(2, word_type) : out.constant(dense),
                        is_row_major != shape.is_transposed, type.element_bits()};
    const size_t each = register_count(*tiles.tile);
    const size_t held = each * tiles.corners.size();
    const Slots slots =
        stores ? in.values(1, type, held)
               : in.targets(0, type.dtype == DType::float16 && named < 2 ? half_fragment_registers : held);
    sync_warp(in, out.constant(machine::all_lanes));
    Slots moved;
    for (size_t index = 0; index < held; ++index) {
        moved.push_back(move_register(out, memory, tiles.tile->fragment, tiles.corners[index / each],
                                      static_cast<int>(index % each),
                                      stores ? std::optional(slots[index]) : std::nullopt));
    }
    for (size_t index = 0; !stores && index < slots.size(); ++index) {
        out.copy(slots[index], moved[index % held]);
    }
    sync_warp(in, out.constant(machine::all_lanes));
}

// The types are those of D and C for float16, and else of D, A, B and C.
void translate_fragment_multiply(Decoder& in) {
    const WmmaShape shape = take_shape(in);
    in.ignore({"row", "col", "rn"});
    std::vector<Type> types;
    while (in.next_type()) {
        types.push_back(in.take_type());
    }
    const bool is_half = types.size() == 2;
    types.insert(types.begin() + (is_half ? 1 : 0), is_half ? 2 : 0, Type{DType::float16});
    if (types.size() != 4 || types.front().dtype != types.back().dtype) {
        in.lacks();
    }
    const size_t left = shape.is_transposed ? 2 : 1;
    const Instruction& row =
        row_for(in, shape, types[left].dtype, types[3 - left].dtype, types[0].dtype, in.take("satfinite"));
    const size_t down = shape.m / row.m;
    const size_t across = shape.n / row.n;
    const size_t sums = register_count(row.c) * down * across;
    const Slots a =
        in.values(left, types[left], is_half ? half_fragment_registers : register_count(row.a) * down);
    const Slots b = in.values(3 - left, types[3 - left],
                              is_half ? half_fragment_registers : register_count(row.b) * across);
    const Slots c = in.values(3, types[3], sums);
    Slots d(sums);
    std::ranges::generate(d, [&] { return in.out.temporary(); });
    const auto tile = [](const Slots& all, const warpglass::Operand& operand, size_t number) {
        const auto first = all.begin() + static_cast<int>(number * register_count(operand));
        return Slots(first, first + static_cast<int>(register_count(operand)));
    };
    for (size_t number = 0; number < down * across; ++number) {
        Staging staging(in.out);
        emit_multiply(in.out, warp_multiply(in.out, staging, row,
                                            {tile(d, row.c, number), tile(a, row.a, number / across),
                                             tile(b, row.b, number % across), tile(c, row.c, number)}));
    }
    const Slots targets = in.targets(0, sums);
    for (size_t index = 0; index < sums; ++index) {
        in.out.copy(targets[index], d[index]);
    }
}

void translate_wmma(Decoder& in) {
    in.gather_warp();
    const size_t verb = in.take_one({"load", "store", "mma"});
    if (verb == 2) {
        translate_fragment_multiply(in);
    } else {
        translate_fragment_move(in, verb == 1);
    }
}

}  // namespace

std::span<const OpcodeFamily> wmma_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"wmma", translate_wmma}});
    return families;
}

}  // namespace warpglass::ptx
