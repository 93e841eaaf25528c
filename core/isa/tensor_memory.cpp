#include "core/isa/tensor_memory.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace warpglass {
namespace {

constexpr int depth_bits = 256;  // of one multiply, along K
constexpr int widest_n = 256;
constexpr int most_moved_registers = 128;

struct Input {
    DType dtype;
    std::string_view kind;
    int code;
    bool mixes;  // with the other inputs of its kind
};

constexpr auto inputs = std::to_array<Input>({
    {DType::float16, "f16", 0, false},
    {DType::bfloat16, "f16", 1, false},
    {DType::tfloat32, "tf32", 2, false},
    {DType::float8_e4m3, "f8f6f4", 0, true},
    {DType::float8_e5m2, "f8f6f4", 1, true},
    {DType::uint8, "i8", 0, true},
    {DType::int8, "i8", 1, true},
});

int code_of(DType dtype) {
    return std::find_if(inputs.begin(), inputs.end(),
                        [&](const Input& input) { return input.dtype == dtype; })
        ->code;
}

// PTX manual, "Data Path Layout Organization": layouts D and F.
Fragment lane_fragment(int m, int columns) {
    if (m == tensor_memory_lanes) {
        return {{{m, 0, 1}}, {{columns, 1, 1}}};
    }
    return {{{16, 0, 1}, {2, Digit::replica, 0}, {4, 0, 16}}, {{columns, 1, 1}}};
}

void add_multiplies(std::vector<Instruction>& rows, const Input& a, const Input& b, int m) {
    const int bits = storage_bits(a.dtype);
    const int k = depth_bits / bits;
    const DType c = is_float(a.dtype) ? DType::float32 : DType::int32;
    const std::string head =
        "tcgen05.mma.cta_group::1.kind::" + std::string(a.kind) + "/m" + std::to_string(m) + "n";
    std::string tail = "k" + std::to_string(k);
    for (const DType dtype : {c, a.dtype, b.dtype}) {
        tail.append(".").append(info(dtype).ptx_name);
    }
    const int step = m == tensor_memory_lanes || c == DType::int32 ? 16 : 8;
    for (int n = step; n <= widest_n; n += step) {
        rows.push_back({.opcode = std::string(head).append(std::to_string(n)).append(tail),
                        .family = Family::tcgen05_mma,
                        .archs = {Arch::sm_100a},
                        .m = m,
                        .n = n,
                        .k = k,
                        .threads = tensor_memory_lanes,
                        .a = {a.dtype, lane_fragment(m, k), bits, 0},
                        .b = {b.dtype, {}, bits, 0},
                        .c = {c, lane_fragment(m, n), tensor_memory_cell_bits, 0},
                        // A transposed tf32 operand needs a swizzle of its own, which we do not lay out.
                        .needs_k_major = bits == 32});
    }
}

// PTX manual, "Matrix Fragments" of tcgen05. Each repeat moves along by the shape's columns.
struct MoveShape {
    std::string_view name;
    int lanes;
    int columns;
    Fragment once;
};

std::vector<MoveShape> move_shapes() {
    return {{"32x32b", 32, 1, {{{32, 0, 1}}, {}}},
            {"16x64b", 16, 2, {{{2, 0, 8}, {2, 1, 1}, {8, 0, 1}}, {}}},
            {"16x128b", 16, 4, {{{4, 1, 1}, {8, 0, 1}}, {{2, 0, 8}}}},
            {"16x256b", 16, 8, {{{4, 1, 2}, {8, 0, 1}}, {{2, 1, 1}, {2, 0, 8}}}}};
}

void add_moves(std::vector<Instruction>& rows, Family family, const MoveShape& shape) {
    for (int repeats = 1; repeats * count_of(shape.once.slots) <= most_moved_registers; repeats *= 2) {
        Fragment fragment = shape.once;
        fragment.slots.push_back({repeats, 1, shape.columns});
        std::string opcode = family == Family::tcgen05_load ? "tcgen05.ld" : "tcgen05.st";
        opcode.append(".sync.aligned.").append(shape.name).append(".x").append(std::to_string(repeats));
        rows.push_back({.opcode = opcode + ".b32",
                        .family = family,
                        .archs = {Arch::sm_100a},
                        .m = shape.lanes,
                        .n = shape.columns * repeats,
                        .c = {DType::uint32, std::move(fragment), tensor_memory_cell_bits, 0},
                        .selectable = false});
    }
}

}  // namespace

uint32_t instruction_descriptor(const Instruction& row, bool transposes_a, bool transposes_b) {
    using namespace instruction_fields;
    return static_cast<uint32_t>(c_type.holding(row.c.dtype == DType::int32 ? 2 : 1) |
                                 a_type.holding(code_of(row.a.dtype)) | b_type.holding(code_of(row.b.dtype)) |
                                 a_mn_major.holding(transposes_a ? 1 : 0) |
                                 b_mn_major.holding(transposes_b ? 1 : 0) | n_eighths.holding(row.n / 8) |
                                 m_sixteenths.holding(row.m / 16));
}

std::string_view ptx_opcode(const Instruction& row) {
    return std::string_view(row.opcode).substr(0, row.opcode.find('/'));
}

bool is_tcgen05(const Instruction& row) {
    return row.family == Family::tcgen05_mma || row.family == Family::tcgen05_load ||
           row.family == Family::tcgen05_store;
}

int allocated_columns(int used_columns) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(used_columns, 32))));
}

const Instruction* widest_move(Family family, std::string_view shape, int64_t columns, int most_registers) {
    const Instruction* widest = nullptr;
    for (const Instruction& row : catalogue()) {
        if (row.family == family && row.opcode.find(shape) != std::string::npos && columns % row.n == 0 &&
            count_of(row.c.fragment.slots) <= most_registers) {
            widest = &row;
        }
    }
    return widest;
}

void add_tensor_memory_rows(std::vector<Instruction>& rows) {
    for (const Input& a : inputs) {
        for (const Input& b : inputs) {
            if (&a == &b || (a.mixes && a.kind == b.kind)) {
                add_multiplies(rows, a, b, tensor_memory_lanes / 2);
                add_multiplies(rows, a, b, tensor_memory_lanes);
            }
        }
    }
    for (const Family family : {Family::tcgen05_load, Family::tcgen05_store}) {
        for (const MoveShape& shape : move_shapes()) {
            add_moves(rows, family, shape);
        }
    }
}

}  // namespace warpglass
