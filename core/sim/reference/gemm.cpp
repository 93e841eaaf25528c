// Dense, sparse and block-scaled gemm, and the bound on what a target's matrix units may make of one.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/sim/reference/dither.h"
#include "core/sim/reference/effects.h"
#include "core/sim/reference/products.h"
#include "core/support/diagnostic.h"
#include "core/types/tensor.h"

namespace warpglass::reference {
namespace {

constexpr Bits tfloat32_mask = 0xffffe000;

// A over (m, k), or B over (k, n).
struct Factor {
    Matrix values;
    Matrix errors;            // empty if there are none
    std::vector<Mark> marks;  // for each row of A, or column of B
    double largest = 0;       // finite magnitude

    // In a row of A, or a column of B.
    bool has_nan(bool is_a, size_t line) const {
        for (size_t term = 0; term < (is_a ? values.columns : values.rows); ++term) {
            if (std::isnan(is_a ? values.at(line, term) : values.at(term, line))) {
                return true;
            }
        }
        return false;
    }
};

size_t rows_of(const tile::Region& region) {
    return region.extents[region.extents.size() - 2];
}

size_t columns_of(const tile::Region& region) {
    return region.extents.back();
}

size_t depth_of(const tile::Gemm& gemm) {
    return gemm.transpose_b ? columns_of(gemm.b) : rows_of(gemm.b);
}

double truncated_to_tfloat32(double value) {
    return to_float(from_double(value, DType::float32) & tfloat32_mask, DType::float32);
}

double operand_error(Value value, DType dtype) {
    if (storage_bits(dtype) != 32 || !is_float(dtype)) {
        return value.doubt.error;
    }
    const double middle = to_float(value.bits, dtype);
    const double kept = truncated_to_tfloat32(middle);
    return std::max(truncated_to_tfloat32(middle + value.doubt.error) - kept,
                    kept - truncated_to_tfloat32(middle - value.doubt.error));
}

Factor factor_of(const Column& stored, const tile::Region& region, bool transposed, bool is_a,
                 const Evaluator& evaluator) {
    const DType dtype = region.buffer->dtype;
    const bool is_cut =
        is_float(dtype) && storage_bits(dtype) == 32 && !is_dithered(evaluator.memory().device(), dtype);
    const Bits mask = is_cut ? tfloat32_mask : ~Bits{0};
    const size_t height = rows_of(region);
    const size_t width = columns_of(region);
    Factor factor{.values = transposed ? Matrix(width, height) : Matrix(height, width)};
    factor.marks.resize(is_a ? factor.values.rows : factor.values.columns);
    for (size_t outer = 0; outer < height; ++outer) {
        for (size_t inner = 0; inner < width; ++inner) {
            const Value value = stored.value((outer * width) + inner);
            const auto [row, column] = transposed ? std::pair(inner, outer) : std::pair(outer, inner);
            const double number = to_double(value.bits & mask, dtype);
            factor.values.at(row, column) = number;
            factor.largest =
                std::isfinite(number) ? std::max(factor.largest, std::fabs(number)) : factor.largest;
            factor.marks[is_a ? row : column].add(value.doubt.mark);
            if (value.doubt.error != 0) {
                if (factor.errors.values.empty()) {
                    factor.errors = Matrix(factor.values.rows, factor.values.columns);
                }
                factor.errors.at(row, column) = operand_error(value, dtype);
            }
        }
    }
    return factor;
}

// A region whose rows pack small fields, lowest bits first.
class PackedRows {
public:
    PackedRows(const tile::Region& region, int field_bits, const Evaluator& evaluator, int thread)
        : words_(Box(region, evaluator, thread).read()),
          width_(columns_of(region)),
          field_bits_(field_bits),
          per_word_(storage_bits(region.buffer->dtype) / field_bits),
          line_(evaluator.span().line) {}

    // Adds the field's doubt to `mark`.
    Bits field(size_t row, size_t index, Mark& mark) const {
        if (index / per_word_ >= width_) {
            mark.add(Mark(Cause::invalid, line_));
            return 0;
        }
        const Value word = words_.value((row * width_) + (index / per_word_));
        mark.add(word.doubt.mark || word.doubt.error == 0 ? word.doubt.mark : Mark(Cause::rounding, line_));
        return (word.bits >> (index % per_word_ * field_bits_)) & ((Bits{1} << field_bits_) - 1);
    }

private:
    Column words_;
    size_t width_;
    size_t field_bits_;
    size_t per_word_;
    int line_;
};

// The dense column of each kept value: two of four, or for 32-bit values one of two.
std::vector<int> kept_columns(const tile::Gemm& gemm, const tile::Region& metadata, Factor& a,
                              const Evaluator& evaluator, int thread) {
    const PackedRows nibbles(metadata, 4, evaluator, thread);
    const int bits = storage_bits(gemm.a.buffer->dtype);
    const size_t per_group = bits == 32 ? 1 : 2;
    std::vector<int> columns;
    for (size_t row = 0; row < a.values.rows; ++row) {
        for (size_t kept = 0; kept < a.values.columns; ++kept) {
            const Bits nibble = nibbles.field(row, kept / per_group, a.marks[row]);
            const size_t within = kept % per_group;
            const size_t chosen = bits == 32 ? (nibble & 3) / 2 : (nibble >> (within * 2)) & 3;
            const bool valid = bits == 32 ? nibble == 0x4 || nibble == 0xe : (nibble & 3) < (nibble >> 2);
            if (!valid && a.values.at(row, kept) != 0) {
                a.marks[row].add(Mark(Cause::invalid, evaluator.span().line));
            }
            columns.push_back(static_cast<int>((kept / per_group * per_group * 2) + chosen));
        }
    }
    return columns;
}

void scale(Factor& factor, bool is_a, const tile::GemmScales& scales, size_t depth,
           const Evaluator& evaluator, int thread) {
    const PackedRows entries(is_a ? scales.a : scales.b, 8, evaluator, thread);
    const Column first = evaluator.value(scales.first_block, {thread});
    const size_t terms = is_a ? factor.values.columns : factor.values.rows;
    for (size_t line = 0; line < factor.marks.size(); ++line) {
        factor.marks[line].add(evaluator.deciding(first));
        for (size_t term = 0; term < terms; ++term) {
            const size_t block = first.at(0) + (term * (depth / terms) / scales.block);
            const double by = to_double(entries.field(line, block, factor.marks[line]), scales.dtype);
            if (by < 0) {
                factor.marks[line].add(Mark(Cause::invalid, evaluator.span().line));
            }
            const auto [row, column] = is_a ? std::pair(line, term) : std::pair(term, line);
            factor.values.at(row, column) *= by;
            if (!factor.errors.values.empty()) {
                factor.errors.at(row, column) *= by;
            }
        }
    }
}

// Matrix units align an instruction's terms to the largest and cut off the rest: after 23 bits or more, but
// after 13 for fp8 on Ada and Hopper. A narrow accumulator is also rounded, after eight terms at the soonest.
Accumulation accumulation_of(const tile::Gemm& gemm, const Factor& a, const Factor& b, Arch arch) {
    const DType operand = gemm.a.buffer->dtype;
    const DType accumulator = gemm.c.buffer->dtype;
    if (!is_float(accumulator)) {
        return {};
    }
    Accumulation accumulation{.per_term = accumulator == DType::float64 ? 0x1p-51 : 0x1p-22,
                              .floor = smallest_normal(accumulator)};
    if (is_float(operand) && info(operand).bits == 8 && (arch == Arch::sm_89 || arch == Arch::sm_90a)) {
        accumulation.per_term = 0x1.1p-13;
    }
    if (storage_bits(accumulator) < 32) {
        accumulation.per_term += unit_roundoff(accumulator) / 8;
    }
    // A subnormal operand is aligned as if it were the smallest normal one.
    if (is_float(operand) && is_float(gemm.b.buffer->dtype) && !gemm.scales) {
        accumulation.floor +=
            (smallest_normal(operand) * b.largest) + (smallest_normal(gemm.b.buffer->dtype) * a.largest);
    }
    return accumulation;
}

Matrix magnitudes(const Matrix& values, const Matrix& errors) {
    Matrix result = values;
    for (size_t index = 0; index < result.values.size(); ++index) {
        result.values[index] =
            std::fabs(result.values[index]) + (errors.values.empty() ? 0 : errors.values[index]);
    }
    return result;
}

void add_operand_errors(const Factor& a, const std::vector<int>& b_rows, const Factor& b, Matrix& errors) {
    if (a.errors.values.empty() && b.errors.values.empty()) {
        return;
    }
    Matrix unused(errors.rows, errors.columns);
    if (!a.errors.values.empty()) {
        multiply_add(a.errors, b_rows, magnitudes(b.values, b.errors), {}, errors, unused);
    }
    if (!b.errors.values.empty()) {
        multiply_add(magnitudes(a.values, {}), b_rows, b.errors, {}, errors, unused);
    }
}

// A partial sum that passes the accumulator's range becomes infinite, even if the whole sum would fit.
void doubt_overflows(const Factor& a, const std::vector<int>& b_rows, const Factor& b, DType dtype,
                     const Matrix& starts, Matrix& errors) {
    const double limit = largest_finite(dtype);
    if (!is_float(dtype) || a.largest * b.largest * static_cast<double>(a.values.columns) < limit / 2) {
        return;
    }
    Matrix worst = magnitudes(starts, {});
    Matrix unused(errors.rows, errors.columns);
    multiply_add(magnitudes(a.values, {}), b_rows, magnitudes(b.values, {}), {}, worst, unused);
    for (size_t index = 0; index < worst.values.size(); ++index) {
        if (std::isfinite(worst.values[index]) && worst.values[index] > limit) {
            errors.values[index] = std::numeric_limits<double>::infinity();
        }
    }
}

Value rounded(double sum, double error, DType dtype, int line) {
    if (dtype == DType::float32 && std::fabs(sum) + error < std::numeric_limits<float>::max()) {
        const auto nearest = static_cast<float>(sum);
        return {std::bit_cast<uint32_t>(nearest), doubt_of(error + std::fabs(nearest - sum), line)};
    }
    if (!is_float(dtype)) {
        Value value{from_integer(from_double(sum, DType::int64), dtype), doubt_of(error, line)};
        if (info(dtype).kind == NumberKind::signed_integer && to_double(value.bits, dtype) != sum) {
            value.doubt.mark.set_flaw({FlawKind::wrapped, line});
        }
        return value;
    }
    const Bits bits = from_double(sum, dtype);
    return {bits,
            std::isfinite(sum) ? doubt_of(error + std::fabs(to_double(bits, dtype) - sum), line) : Doubt{}};
}

void accumulate(const tile::Gemm& gemm, const Factor& a, const std::vector<int>& b_rows, const Factor& b,
                Column& c, Mark clear_mark, const Evaluator& evaluator) {
    const DType dtype = gemm.c.buffer->dtype;
    c.doubts.resize(c.size());
    Matrix sums(a.values.rows, b.values.columns);
    Matrix errors(sums.rows, sums.columns);
    for (size_t row = 0, index = 0; row < sums.rows; ++row) {
        for (size_t column = 0; column < sums.columns; ++column, ++index) {
            sums.at(row, column) = dtype == DType::float32
                                       ? std::bit_cast<float>(static_cast<uint32_t>(c.bits[index]))
                                       : to_double(c.bits[index], dtype);
            errors.at(row, column) = c.doubts[index].error;
        }
    }
    add_operand_errors(a, b_rows, b, errors);
    doubt_overflows(a, b_rows, b, dtype, sums, errors);
    multiply_add(a.values, b_rows, b.values, accumulation_of(gemm, a, b, evaluator.memory().device().arch),
                 sums, errors);
    const bool dithers = is_dithered(evaluator.memory().device(), dtype);
    const int line = evaluator.span().line;
    for (size_t row = 0, index = 0; row < sums.rows; ++row) {
        Mark row_mark = a.marks[row];
        row_mark.add(clear_mark);
        for (size_t column = 0; column < sums.columns; ++column, ++index) {
            Value value = dithers ? Value{dithered(sums.at(row, column), dtype)}
                                  : rounded(sums.at(row, column), errors.at(row, column), dtype, line);
            value.doubt.mark.add(c.doubts[index].mark);
            value.doubt.mark.add(row_mark);
            value.doubt.mark.add(b.marks[column]);
            if (std::isnan(sums.at(row, column)) && !std::isnan(to_double(c.bits[index], dtype)) &&
                !a.has_nan(true, row) && !b.has_nan(false, column)) {
                value.doubt.mark.add(Mark(Flaw(FlawKind::not_a_number, line)));
            }
            c.bits[index] = value.bits;
            c.doubts[index] = value.doubt;
        }
    }
}

// Calls `visit` with each lane, slot and place in the row-major matrix.
template <typename Visit>
void for_each_slot(const Fragment& fragment, int columns, const Visit& visit) {
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int slot = 0; slot < count_of(fragment.slots); ++slot) {
            const Cell cell = cell_of(fragment, lane, slot);
            visit(lane, slot, (cell.row * columns) + cell.column);
        }
    }
}

Column gathered(const tile::Region& slots, const Fragment& fragment, int columns, const Evaluator& evaluator,
                int first_thread) {
    Column matrix = Column::sized(static_cast<size_t>(warp_size) * count_of(fragment.slots));
    Column own;
    for_each_slot(fragment, columns, [&](int lane, int slot, int place) {
        if (slot == 0) {
            own = Box(slots, evaluator, first_thread + lane).read();
        }
        matrix.set(place, own.value(slot));
    });
    return matrix;
}

}  // namespace

int64_t count_gemm(const tile::Gemm& gemm, Tally& tally) {
    const auto products = static_cast<int64_t>(rows_of(gemm.c) * columns_of(gemm.c) * depth_of(gemm));
    tally.flops += 2 * static_cast<double>(products);
    return products / 4;
}

void execute(const tile::Gemm& gemm, const Evaluator& evaluator, const Lanes& lanes) {
    Tally& tally = evaluator.memory().tally();
    tally.work += count_gemm(gemm, tally);

    const int thread = lanes.front();
    Factor a = factor_of(Box(gemm.a, evaluator, thread).read(), gemm.a, gemm.transpose_a, true, evaluator);
    Factor b = factor_of(Box(gemm.b, evaluator, thread).read(), gemm.b, gemm.transpose_b, false, evaluator);
    std::vector<int> b_rows;
    if (gemm.metadata) {
        b_rows = kept_columns(gemm, *gemm.metadata, a, evaluator, thread);
    }
    if (gemm.scales) {
        scale(a, true, *gemm.scales, depth_of(gemm), evaluator, thread);
        scale(b, false, *gemm.scales, depth_of(gemm), evaluator, thread);
    }
    const Column clear = evaluator.value(gemm.clear, {thread});
    const Mark clear_mark = evaluator.deciding(clear);
    const Box target(gemm.c, evaluator, thread);
    Column c = clear.at(0) != 0 ? Column::sized(target.size()) : target.read();
    accumulate(gemm, a, b_rows, b, c, clear_mark, evaluator);
    target.write(c);
}

void execute(const tile::WarpMultiply& multiply, const Evaluator& evaluator, const Lanes& lanes) {
    const Instruction& row = *multiply.instruction;
    const tile::Gemm gemm{.a = {.buffer = multiply.a.buffer, .extents = {row.m, row.k}},
                          .b = {.buffer = multiply.b.buffer, .extents = {row.k, row.n}},
                          .c = {.buffer = multiply.c.buffer, .extents = {row.m, row.n}}};
    for (size_t first = 0; first < lanes.size(); first += warp_size) {
        const int thread = lanes[first];
        if (thread % warp_size != 0 || first + warp_size > lanes.size() ||
            lanes[first + warp_size - 1] != thread + warp_size - 1) {
            refuse(Code::deadlock, evaluator.span(),
                   say("Only some lanes of warp {0} reach this multiply, which needs all {1}.",
                       thread / warp_size, warp_size));
        }
        Tally& tally = evaluator.memory().tally();
        tally.work += count_gemm(gemm, tally) + (int64_t{row.m} * row.k * warp_size);
        const Factor a = factor_of(gathered(multiply.a, row.a.fragment, row.k, evaluator, thread), gemm.a,
                                   false, true, evaluator);
        const Factor b = factor_of(gathered(multiply.b, row.b.fragment, row.n, evaluator, thread), gemm.b,
                                   false, false, evaluator);
        Column c = gathered(multiply.c, row.c.fragment, row.n, evaluator, thread);
        accumulate(gemm, a, {}, b, c, {}, evaluator);
        Column own = Column::sized(count_of(row.c.fragment.slots));
        for_each_slot(row.c.fragment, row.n, [&](int lane, int slot, int place) {
            own.set(slot, c.value(place));
            if (slot + 1 == std::ssize(own.bits)) {
                Box(multiply.c, evaluator, thread + lane).write(own);
            }
        });
    }
}

}  // namespace warpglass::reference
