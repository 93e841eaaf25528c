#include "core/sim/machine/multiply.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/sim/flat/layout.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/operands.h"
#include "core/sim/machine/tensor_memory.h"

namespace warpglass::machine {
namespace {

constexpr int warpgroup_warps = warpgroup_size / warp_size;

// Metadata and scales are read when the instruction is issued.
const PerLane<uint32_t>& side_register(Block& block, Warp& warp, const Place& place) {
    const int64_t byte = locate_uniform(block, warp, place, register_word_bytes, register_word_bytes);
    return *warp.registers.from(byte / register_word_bytes);
}

unsigned field_of(const PerLane<uint32_t>& word, int holder, int bits) {
    return (word[holder % warp_size] >> (holder / warp_size * bits)) & ((1U << bits) - 1);
}

// For each kept value of A, its dense column. A nibble holds two positions among its group's four quarters.
void decode_metadata(const MultiplyTables& tables, const PerLane<uint32_t>& word,
                     std::vector<uint16_t>& columns) {
    const int size = tables.row->group_size;
    const int groups = tables.row->k / size;
    const int kept = size / 2;
    columns.clear();
    for (size_t entry = 0; entry < tables.metadata.size(); ++entry) {
        const unsigned nibble = field_of(word, tables.metadata[entry], 4);
        const int first = static_cast<int>(entry) % groups * size;
        for (int value = 0; value < kept; ++value) {
            const auto quarter = static_cast<int>(value * 2 < kept ? nibble & 3 : nibble >> 2);
            columns.push_back(
                static_cast<uint16_t>(first + (quarter * size / 4) + (value % ((size + 3) / 4))));
        }
    }
}

Scales scales_in_registers(Block& block, Warp& warp, const op::Multiply& multiply) {
    const MultiplyTables& tables = *multiply.tables;
    const BlockScale& scale = *tables.row->scale;
    const auto factors = [&](const Place& place, const Holders& holders) {
        const PerLane<uint32_t>& word = side_register(block, warp, place);
        std::vector<double> values;
        for (const uint16_t holder : holders) {
            // ue4m3 has no sign: its top bit is padding.
            values.push_back(std::fabs(to_double(field_of(word, holder, 8), scale.dtype)));
        }
        return values;
    };
    return {factors(multiply.scale_a, tables.scale_a), factors(multiply.scale_b, tables.scale_b)};
}

void apply_scales(const Block& block, const MultiplyTables& tables, const Scales& scales,
                  MultiplyScratch<double>& scratch) {
    const Instruction& row = *tables.row;
    const int blocks = static_cast<int>(scales.b.size()) / row.n;
    const int depth = row.k / blocks;
    for (int at = 0; at < tables.rows * tables.kept; ++at) {
        const int k = row.metadata ? block.dense_columns[at] : at % tables.kept;
        scratch.a[at] *= scales.a[(at / tables.kept * blocks) + (k / depth)];
    }
    for (int at = 0; at < row.k * row.n; ++at) {
        scratch.b[at] *= scales.b[(at / row.n / depth * row.n) + (at % row.n)];
    }
}

// The sums of a tile stay in the host's vector registers. Every n is a multiple of its width, and every m
// of its height.
constexpr int tile_width = 8;
constexpr int tile_height = 4;

// `b_row(at, k)` is the row of B that multiplies the value of A at a row-major position, in column k.
template <typename Real, typename RowOfB>
void sum_products(const MultiplyTables& tables, MultiplyScratch<Real>& scratch, RowOfB b_row) {
    const int n = tables.row->n;
    const int kept = tables.kept;
    const Real* a = scratch.a.data();
    for (int top = 0; top < tables.rows; top += tile_height) {
        for (int left = 0; left < n; left += tile_width) {
            std::array<std::array<Real, tile_width>, tile_height> sums{};
            for (int k = 0; k < kept; ++k) {
#pragma GCC unroll 4
                for (int line = 0; line < tile_height; ++line) {
                    const int at = ((top + line) * kept) + k;
                    const Real* b = &scratch.b[(b_row(at, k) * n) + left];
#pragma GCC unroll 8
                    for (int column = 0; column < tile_width; ++column) {
                        sums[line][column] += a[at] * b[column];
                    }
                }
            }
            for (int line = 0; line < tile_height; ++line) {
                std::memcpy(&scratch.sums[((top + line) * n) + left], sums[line].data(), sizeof(sums[line]));
            }
        }
    }
}

// With bits as +1 and -1, a sum of products is k less twice the number of bits that differ.
template <typename Real>
void count_differences(const MultiplyTables& tables, MultiplyScratch<Real>& scratch) {
    for (std::vector<Real>* bits : {&scratch.a, &scratch.b}) {
        std::transform(bits->begin(), bits->end(), bits->begin(), [](Real bit) { return 1 - (2 * bit); });
    }
    sum_products(tables, scratch, [](int, int k) { return k; });
    for (Real& sum : scratch.sums) {
        sum = (static_cast<Real>(tables.kept) - sum) / 2;
    }
}

// One instruction's integer sums stay below 2^24, so a float holds them exactly.
template <typename Real>
uint32_t add_integer(uint32_t old, Real sum, bool saturates) {
    using Limits = std::numeric_limits<int32_t>;
    const int64_t total = int64_t{static_cast<int32_t>(old)} + static_cast<int64_t>(sum);
    return static_cast<uint32_t>(saturates ? std::clamp<int64_t>(total, Limits::min(), Limits::max())
                                           : total);
}

// Of a float accumulator of up to 32 bits.
uint32_t add_in_dither(const flat::Dither& dither, const Instruction& row, uint32_t old, double sum) {
    const bool is_coarse = row.family == Family::wgmma && storage_bits(row.a.dtype) == 8;
    return static_cast<uint32_t>(dither.summed(to_double(old, row.c.dtype) + sum, row.c.dtype, is_coarse));
}

template <typename Real>
void accumulate(const MultiplyTables& tables, const Real* sums, bool keeps, const flat::Dither* dither,
                PerLane<uint32_t>* words) {
    const OperandTable& c = tables.c;
    if (!keeps) {
        std::fill_n(words, c.words, PerLane<uint32_t>{});
    }
    const uint16_t* positions = c.positions.data();
    for (int bit = 0; bit < c.words * 32; bit += c.slot_bits, positions += warp_size) {
        PerLane<uint32_t>& word = words[bit / 32];
        const auto each = [&](auto add) {
            for (int lane = 0; lane < warp_size; ++lane) {
                word[lane] = add(word[lane], sums[positions[lane]], lane);
            }
        };
        if (dither != nullptr) {
            each([&, shift = bit % 32, mask = ~0U >> (32 - c.slot_bits)](uint32_t old, Real sum, int) {
                return (old & ~(mask << shift)) |
                       (add_in_dither(*dither, *tables.row, (old >> shift) & mask, sum) << shift);
            });
        } else if (c.dtype == DType::float32) {
            each([](uint32_t old, Real sum, int) {
                return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<float>(old) + sum));
            });
        } else if (c.dtype == DType::int32) {
            each([&](uint32_t old, Real sum, int) { return add_integer(old, sum, tables.row->saturates); });
        } else if (c.dtype == DType::float16) {
            each([&, shift = bit % 32](uint32_t old, Real sum, int) {
                const Bits half = from_double(c.values[(old >> shift) & c.value_mask] + sum, DType::float16);
                return (old & ~(c.value_mask << shift)) | static_cast<uint32_t>(half << shift);
            });
        } else {
            each([&high = words[(bit / 32) + 1]](uint32_t old, Real sum, int lane) {
                const auto total =
                    std::bit_cast<uint64_t>(std::bit_cast<double>(old | uint64_t{high[lane]} << 32) + sum);
                high[lane] = static_cast<uint32_t>(total >> 32);
                return static_cast<uint32_t>(total);
            });
        }
    }
}

template <typename Real>
void accumulate_in_tmem(const Instruction& row, const Real* sums, bool keeps, const flat::Dither* dither,
                        const TmemRows& tmem) {
    std::vector<uint32_t> line(row.n);
    const size_t bytes = line.size() * sizeof(uint32_t);
    for (int top = 0; top < row.m; ++top, sums += row.n) {
        std::memcpy(line.data(), tmem.of(top), bytes);
        for (int column = 0; column < row.n; ++column) {
            const uint32_t old = keeps ? line[column] : 0;
            if (dither != nullptr) {
                line[column] = add_in_dither(*dither, row, old, sums[column]);
            } else if (row.c.dtype == DType::float32) {
                line[column] =
                    std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<float>(old) + sums[column]));
            } else if (row.c.dtype == DType::int32) {
                line[column] = add_integer(old, sums[column], row.saturates);
            } else {
                line[column] = static_cast<uint32_t>(
                    from_double(to_double(old, row.c.dtype) + sums[column], row.c.dtype));
            }
        }
        std::memcpy(tmem.of(top), line.data(), bytes);
    }
}

const flat::Dither* dither_of_sums(const Block& block, const Instruction& row) {
    const flat::Dither* dither = flat::dither_of(block.program);
    return dither != nullptr && dither->covers(row.c.dtype) ? dither : nullptr;
}

// Checks the accesses of a multiply, and leaves the accumulator as it is.
void touch_operands(Block& block, Warp& warp, const op::Multiply& multiply) {
    const MultiplyTables& tables = *multiply.tables;
    fetch_a<float>(block, warp, multiply, nullptr);
    fetch_b<float>(block, warp, multiply, nullptr);
    if (tables.row->family == Family::tcgen05_mma) {
        claim_rows(block, warp, multiply.c, tables.row->m, tables.row->n);
    } else {
        claim_registers(block, warp, tables, multiply.c, tables.c.words);
    }
}

template <typename Real>
void multiply_in(Block& block, Warp& warp, const op::Multiply& multiply, MultiplyScratch<Real>& scratch) {
    if (!warp.computes && block.launch.shortcut->multiply_lines.contains(block.current(warp).span.line)) {
        touch_operands(block, warp, multiply);
        return;
    }
    const MultiplyTables& tables = *multiply.tables;
    const Instruction& row = *tables.row;
    scratch.a.resize(static_cast<size_t>(tables.rows) * tables.kept);
    scratch.b.resize(static_cast<size_t>(row.k) * row.n);
    scratch.sums.resize(static_cast<size_t>(tables.rows) * row.n);
    fetch_a(block, warp, multiply, scratch.a.data());
    fetch_b(block, warp, multiply, scratch.b.data());
    if (row.metadata) {
        decode_metadata(tables, side_register(block, warp, multiply.metadata), block.dense_columns);
    }
    if constexpr (std::is_same_v<Real, double>) {
        if (multiply.scales != nullptr) {
            apply_scales(block, tables, *multiply.scales, scratch);
        } else if (row.scale) {
            apply_scales(block, tables, scales_in_registers(block, warp, multiply), scratch);
        }
    }
    if (row.exclusive_or) {
        count_differences(tables, scratch);
    } else if (row.metadata) {
        sum_products(tables, scratch,
                     [columns = block.dense_columns.data()](int at, int) { return columns[at]; });
    } else {
        sum_products(tables, scratch, [](int, int k) { return k; });
    }
    if (multiply.negates) {
        std::ranges::transform(scratch.sums, scratch.sums.begin(), std::negate());
    }
    const LaneMask keeping = block.value(warp, multiply.accumulate).true_lanes();
    if (row.family == Family::tcgen05_mma) {
        accumulate_in_tmem(row, scratch.sums.data(), (keeping & warp.active) != 0, dither_of_sums(block, row),
                           claim_rows(block, warp, multiply.c, row.m, row.n, multiply.is_folded));
        return;
    }
    ensure(keeping == 0 || keeping == all_lanes, "the lanes of a wgmma disagree on whether it accumulates");
    accumulate(tables, scratch.sums.data(), keeping != 0, dither_of_sums(block, row),
               claim_registers(block, warp, tables, multiply.c, tables.c.words));
}

}  // namespace

void execute(Block& block, Warp& warp, const op::Multiply& multiply) {
    const Instruction& row = *multiply.tables->row;
    if (row.family == Family::tcgen05_mma) {
        ensure(std::has_single_bit(warp.active), "several threads issue one tcgen05.mma");
        warp.multiplier = warp.thread(first_lane(warp.active));
    } else {
        require_convergence(block, warp, row.opcode);
        ensure((warp.own_thread(0) / row.threads + 1) * row.threads <= block.program.kernel->threads,
               "a partial warp or warpgroup executes a multiply");
    }
    warp.wgmmas += row.family == Family::wgmma ? 1 : 0;
    // Scales reach 2^127, so a scaled value need not fit a float though its product does.
    if (row.scale || multiply.scales != nullptr || row.c.dtype == DType::float64 ||
        dither_of_sums(block, row) != nullptr) {
        multiply_in(block, warp, multiply, block.double_scratch);
    } else {
        multiply_in(block, warp, multiply, block.float_scratch);
    }
    if (Observer* observer = block.launch.observer) {
        observer->multiplies(block, warp, multiply);
    }
}

void execute(Block& block, Warp& warp, const op::WgmmaFence& /*fence*/) {
    require_convergence(block, warp, "wgmma.fence");
    ++warp.wgmma_fences;
}

void check_warpgroups(const Block& block) {
    for (const Warp& warp : block.warps) {
        const Warp& first = block.warps[warp.number - (warp.own_number % warpgroup_warps)];
        if (warp.wgmmas != first.wgmmas) {
            refuse(
                Code::deadlock, block.program.kernel->span,
                say("The four warps of a warpgroup execute each wgmma together, but {0} issues {1} and warp "
                    "{2} issues {3}. Make the conditions around a multiply the same for all 128 threads.",
                    block.in_block_of(first, say("warp {0}", first.own_number)), first.wgmmas,
                    warp.own_number, warp.wgmmas));
        }
    }
}

}  // namespace warpglass::machine
