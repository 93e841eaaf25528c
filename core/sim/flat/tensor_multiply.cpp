// tcgen05.mma, whose shape and types are in a register (PTX manual, "Instruction descriptor").
#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "core/sim/flat/descriptors.h"
#include "core/sim/machine/multiply.h"
#include "core/sim/machine/multiply_tables.h"
#include "core/sim/machine/tensor_memory.h"

namespace warpglass::flat {
namespace {

namespace bits = instruction_fields;

constexpr BitField sparsity{2, 1};
constexpr BitField saturation{3, 1};
constexpr BitField negations{13, 2};
constexpr BitField b_scale_byte{4, 2};
constexpr BitField has_e8m0_scales{23, 1};
constexpr BitField a_scale_byte{29, 2};
constexpr BitField longer_depth{31, 1};
constexpr int widest_n = 256;
constexpr int depth_bits = 256;

// One part of the work: see `Split`.
struct TensorRow {
    warpglass::Instruction row;
    std::shared_ptr<const machine::MultiplyTables> tables;
};

// PTX manual, "Data Path Layout Organization". In a pair, each block has its own rows of A and of the result,
// and half of the columns of B. There, and with `.ws`, fewer than 128 rows are folded: each group of lanes
// has all the rows of one part of the columns.
struct Split {
    Split(const TensorMultiply& multiply, uint32_t description)
        : rows(field(description, bits::m_sixteenths) * 16 / (multiply.is_paired ? 2 : 1)),
          is_folded((multiply.is_paired && rows == 64) ||
                    (multiply.is_stationary && (rows == 32 || rows == 64))),
          parts(is_folded ? tensor_memory_lanes / rows : (multiply.is_paired ? 2 : 1)) {}

    int rows;
    bool is_folded;
    int parts;
};

std::optional<Operand> input_of(std::string_view kind, int code) {
    struct Input {
        std::string_view kind;
        int code;
        DType dtype;
        int slot_bits;
    };
    constexpr auto inputs = std::to_array<Input>({{"f16", 0, DType::float16, 16},
                                                  {"f16", 1, DType::bfloat16, 16},
                                                  {"tf32", 2, DType::tfloat32, 32},
                                                  {"i8", 0, DType::uint8, 8},
                                                  {"i8", 1, DType::int8, 8},
                                                  {"f8f6f4", 0, DType::float8_e4m3, 8},
                                                  {"f8f6f4", 1, DType::float8_e5m2, 8},
                                                  {"f8f6f4", 3, DType::float6_e2m3, 8},
                                                  {"f8f6f4", 4, DType::float6_e3m2, 8},
                                                  {"f8f6f4", 5, DType::float4_e2m1, 8},
                                                  {"f4", 1, DType::float4_e2m1, 4},
                                                  {"f4nvf4", 1, DType::float4_e2m1, 4}});
    kind.remove_prefix(kind.starts_with("mx") ? 2 : 0);
    for (const Input& input : inputs) {
        if (input.kind == kind && input.code == code) {
            const bool is_in_byte = input.dtype == DType::float4_e2m1 && input.slot_bits == 8;
            return Operand{input.dtype, {}, input.slot_bits, is_in_byte ? 2 : 0};
        }
    }
    return std::nullopt;
}

// The catalogue has only what our compiler chooses.
std::optional<warpglass::Instruction> row_of(const TensorMultiply& multiply, uint32_t description) {
    const Split split(multiply, description);
    const int columns = field(description, bits::n_eighths) * 8;
    const std::optional<Operand> a = input_of(multiply.kind, field(description, bits::a_type));
    const std::optional<Operand> b = input_of(multiply.kind, field(description, bits::b_type));
    const int sum_code = multiply.scales ? 1 : field(description, bits::c_type);
    const bool has_rows = split.is_folded || split.rows == tensor_memory_lanes ||
                          (split.rows == tensor_memory_lanes / 2 && !multiply.scales);
    const bool splits_chunks = field(description, bits::b_mn_major) != 0 && b &&
                               columns / split.parts * b->slot_bits % (machine::chunk_bytes * 8) != 0;
    if (!a || !b || !has_rows || columns == 0 || columns > widest_n || columns % (8 * split.parts) != 0 ||
        splits_chunks || sum_code > 2 || (sum_code == 2) == is_float(a->dtype) ||
        field(description, sparsity) != 0 || (multiply.scales && field(description, longer_depth) != 0)) {
        return std::nullopt;
    }
    return warpglass::Instruction{.opcode = "tcgen05.mma.kind::" + multiply.kind,
                                  .family = Family::tcgen05_mma,
                                  .m = split.rows,
                                  .n = columns / split.parts,
                                  .k = depth_bits / a->slot_bits,
                                  .threads = tensor_memory_lanes,
                                  .a = *a,
                                  .b = *b,
                                  .c = {std::array{DType::float16, DType::float32, DType::int32}.at(sum_code),
                                        {},
                                        tensor_memory_cell_bits},
                                  .needs_k_major = a->slot_bits < 8,
                                  .saturates = field(description, saturation) != 0};
}

const TensorRow& find_row(const Block& block, const Warp& warp, const TensorMultiply& multiply,
                          uint32_t description) {
    static std::mutex mutex;
    static std::map<std::tuple<std::string, bool, bool, uint32_t>, TensorRow> rows;
    const std::scoped_lock lock(mutex);
    const std::tuple key(multiply.kind, multiply.is_paired, multiply.is_stationary, description);
    if (const auto found = rows.find(key); found != rows.end()) {
        return found->second;
    }
    std::optional<warpglass::Instruction> row = row_of(multiply, description);
    if (!row) {
        refuse(Code::unsupported, block.current(warp).span,
               say("The simulator lacks `{0}` with the instruction descriptor {1}. Run the kernel on a GPU.",
                   "tcgen05.mma.kind::" + multiply.kind, fmt::format("{:#x}", description)));
    }
    TensorRow& made = rows[key] = {std::move(*row)};
    made.tables = std::make_shared<const machine::MultiplyTables>(machine::tables_of(made.row));
    return made;
}

// Row r of A, or column r of B, has its scales in the bytes of lane r % 32 and column r / 32, of
// each quarter of the lanes that works on it.
std::vector<double> read_scales(Block& block, Warp& warp, const TensorMultiply& multiply,
                                const warpglass::Instruction& row, int rank, bool of_b, int first,
                                int top_lane) {
    const uint32_t description = word_of(block, warp, multiply.description);
    const int count = of_b ? row.n : row.m;
    const int blocks = multiply.scale_count;
    const int columns = static_cast<int>(ceil_div(first + count, warp_size));
    const Place place = place_rows_of(block, warp, multiply.scales.value().at(of_b ? 1 : 0), rank,
                                      tensor_memory_lanes, columns, 3);
    const machine::TmemRows lanes = machine::claim_rows(block, warp, place, tensor_memory_lanes, columns);
    const int first_byte = field(description, of_b ? b_scale_byte : a_scale_byte);
    const DType dtype = field(description, has_e8m0_scales) != 0 ? DType::float8_e8m0 : DType::float8_e4m3;
    std::vector<double> scales(static_cast<size_t>(count) * blocks);
    for (int line = 0; line < count; ++line) {
        const uint8_t* cell =
            lanes.of(top_lane + ((first + line) % warp_size)) + ((first + line) / warp_size * column_bytes);
        for (int part = 0; part < blocks; ++part) {
            scales[of_b ? (part * count) + line : (line * blocks) + part] =
                std::fabs(to_double(cell[(first_byte + part) % column_bytes], dtype));
        }
    }
    return scales;
}

void multiply_part(Block& block, Warp& warp, const TensorMultiply& multiply, int rank, int part) {
    const uint32_t description = word_of(block, warp, multiply.description);
    const auto& [row, tables] = find_row(block, warp, multiply, description);
    const bool is_folded = Split(multiply, description).is_folded;
    const int first_column = is_folded ? 0 : part * row.n;
    const int top_lane = is_folded ? part * row.m : 0;
    const auto place_of = [&, m = row.m](Address address, int column, int columns, int scratch) {
        address.offset = static_cast<uint32_t>(address.offset) + int64_t{column};
        const Place place =
            place_rows_of(block, warp, address, rank, is_folded ? tensor_memory_lanes : m, columns, scratch);
        machine::Value& byte = warp.values[place.index];
        byte.fill(byte.lanes[0] + (top_lane * lane_bytes));
        return place;
    };
    std::array<Described, 2> operands{multiply.a, multiply.b};
    operands[0].mn_major = field(description, bits::a_mn_major) != 0;
    operands[1].mn_major = field(description, bits::b_mn_major) != 0;
    std::array<thread::Descriptor, 2> descriptors;
    machine::op::Multiply found{
        .tables = tables,
        .b = decode(block, warp, row, operands[1], multiply.is_paired ? (rank & ~1) + part : rank,
                    descriptors[1], 1),
        .c = place_of(multiply.c, first_column, row.n, 2),
        .accumulate = multiply.accumulate,
        .negates = std::has_single_bit(static_cast<unsigned>(field(description, negations))),
        .is_folded = is_folded};
    found.b.first = multiply.is_paired ? 0 : part * row.n;
    if (multiply.a.in_tensor_memory) {
        found.a.place = place_of(multiply.a.address, 0, depth_bits / tensor_memory_cell_bits, 0);
    } else {
        found.a = decode(block, warp, row, operands[0], rank, descriptors[0], 0);
    }
    machine::Scales scales;
    if (multiply.scales) {
        scales = {read_scales(block, warp, multiply, row, rank, false, 0, top_lane),
                  read_scales(block, warp, multiply, row, rank, true, first_column, top_lane)};
        found.scales = &scales;
    }
    machine::execute(block, warp, found);
}

}  // namespace

void run(Block& block, Warp& warp, const TensorMultiply& multiply) {
    for_each_thread(warp, [&] {
        const int parts = Split(multiply, word_of(block, warp, multiply.description)).parts;
        for_each_of_group(block, warp, multiply.is_paired, [&](int rank) {
            for (int part = 0; part < parts; ++part) {
                multiply_part(block, warp, multiply, rank, part);
            }
        });
    });
}

}  // namespace warpglass::flat
