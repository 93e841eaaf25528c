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

constexpr BitField negations{13, 2};
constexpr BitField b_scale_byte{4, 2};
constexpr BitField has_e8m0_scales{23, 1};
constexpr BitField a_scale_byte{29, 2};
constexpr int widest_n = 256;

// What one block computes from one block's part of B.
struct TensorRow {
    warpglass::Instruction row;
    std::shared_ptr<const machine::MultiplyTables> tables;
};

// The catalogue has only what our compiler chooses, so the row is made from one that is like it.
std::optional<warpglass::Instruction> row_of(const TensorMultiply& multiply, uint32_t description) {
    const int group = multiply.is_paired ? 2 : 1;
    const int m = field(description, bits::m_sixteenths) * 16 / group;
    const int n = field(description, bits::n_eighths) * 8 / group;
    const bool is_fp4 = multiply.kind.starts_with("mxf4");
    const bool sums_halves = !multiply.scales && field(description, bits::c_type) == 0;
    Bits known = bits::a_mn_major.holding(1) | bits::b_mn_major.holding(1) | negations.holding(3) |
                 bits::n_eighths.holding(~0U) | bits::m_sixteenths.holding(~0U);
    known |= multiply.scales ? has_e8m0_scales.holding(1) | a_scale_byte.holding(3) : 0;
    known |= multiply.scales || sums_halves ? bits::c_type.holding(3) : 0;
    // The code of e2m1 is there that of e5m2.
    const std::string kind = "kind::" + (multiply.scales ? "f8f6f4" : multiply.kind);
    const auto like = std::ranges::find_if(catalogue(), [&](const warpglass::Instruction& row) {
        return row.family == Family::tcgen05_mma && row.m == m && ptx_opcode(row).ends_with(kind) &&
               (instruction_descriptor(row, false, false) | known) == (description | known);
    });
    if (like == catalogue().end() || n == 0 || n % 8 != 0 || n * group > widest_n ||
        ((multiply.is_paired || multiply.scales) && m != tensor_memory_lanes)) {
        return std::nullopt;
    }
    warpglass::Instruction row = *like;
    row.n = n;
    row.c.dtype = sums_halves ? DType::float16 : row.c.dtype;
    if (is_fp4) {
        row.a = row.b = {.dtype = DType::float4_e2m1, .slot_bits = 4};
        row.k *= 2;
        row.needs_k_major = true;
    }
    return row;
}

const TensorRow& find_row(const Block& block, const Warp& warp, const TensorMultiply& multiply,
                          uint32_t description) {
    static std::mutex mutex;
    static std::map<std::tuple<std::string, bool, uint32_t>, TensorRow> rows;
    const std::scoped_lock lock(mutex);
    const std::tuple key(multiply.kind, multiply.is_paired, description);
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

// Row r of A, or column r of B, has its scales in the bytes of lane r % 32 and column r / 32.
std::vector<double> read_scales(Block& block, Warp& warp, const TensorMultiply& multiply,
                                const warpglass::Instruction& row, int rank, bool of_b, int first) {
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
            lanes.of((first + line) % warp_size) + ((first + line) / warp_size * column_bytes);
        for (int part = 0; part < blocks; ++part) {
            scales[of_b ? (part * count) + line : (line * blocks) + part] =
                std::fabs(to_double(cell[(first_byte + part) % column_bytes], dtype));
        }
    }
    return scales;
}

// In a pair, each block has its own rows of A and of the result, and half of the columns of B.
void multiply_part(Block& block, Warp& warp, const TensorMultiply& multiply, int rank, int b_rank) {
    const uint32_t description = word_of(block, warp, multiply.description);
    const auto& [row, tables] = find_row(block, warp, multiply, description);
    const int first = multiply.is_paired ? b_rank % 2 * row.n : 0;
    std::array<Described, 2> operands{multiply.a, multiply.b};
    operands[0].mn_major = field(description, bits::a_mn_major) != 0;
    operands[1].mn_major = field(description, bits::b_mn_major) != 0;
    Address c = multiply.c;
    c.offset = static_cast<uint32_t>(c.offset) + int64_t{first};
    std::array<thread::Descriptor, 2> descriptors;
    machine::op::Multiply found{
        .tables = tables,
        .b = decode(block, warp, row, operands[1], b_rank, descriptors[1], 1),
        .c = place_rows_of(block, warp, c, rank, row.m, row.n, 2),
        .accumulate = multiply.accumulate,
        .negates = std::has_single_bit(static_cast<unsigned>(field(description, negations)))};
    if (multiply.a.in_tensor_memory) {
        found.a.place = place_rows_of(block, warp, multiply.a.address, rank, row.m,
                                      row.k * row.a.slot_bits / tensor_memory_cell_bits, 0);
    } else {
        found.a = decode(block, warp, row, operands[0], rank, descriptors[0], 0);
    }
    machine::Scales scales;
    if (multiply.scales) {
        scales = {read_scales(block, warp, multiply, row, rank, false, 0),
                  read_scales(block, warp, multiply, row, rank, true, first)};
        found.scales = &scales;
    }
    machine::execute(block, warp, found);
}

}  // namespace

void run(Block& block, Warp& warp, const TensorMultiply& multiply) {
    for_each_thread(warp, [&] {
        for_each_of_group(block, warp, multiply.is_paired, [&](int rank) {
            for_each_of_group(block, warp, multiply.is_paired,
                              [&](int b_rank) { multiply_part(block, warp, multiply, rank, b_rank); });
        });
    });
}

}  // namespace warpglass::flat
