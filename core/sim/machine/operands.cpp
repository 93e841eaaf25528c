#include "core/sim/machine/operands.h"

#include <bit>
#include <cstring>

#include "core/isa/tensor_memory.h"
#include "core/sim/flat/layout.h"
#include "core/sim/machine/descriptor.h"
#include "core/sim/machine/memory.h"
#include "core/sim/machine/tensor_memory.h"

namespace warpglass::machine {
namespace {

constexpr uint32_t tfloat32_mask = 0xFFFFE000;  // the multiplier ignores the low 13 bits
constexpr int descriptor_field_limit = 1 << 18;

// A dither keeps all, so that it shows what the cut costs.
uint32_t kept_of_float32(const Block& block) {
    return flat::dither_of(block.program) != nullptr ? ~0U : tfloat32_mask;
}

// Only a chain of wgmmas on one accumulator needs neither a wait nor a fence between them.
void claim_for_wgmma(Block& block, Warp& warp, const Place& place, int64_t first_word, int words) {
    const Site& site = block.program.sites[place.site];
    const bool accumulates = site.kind != AccessKind::load;
    const Agent queue = block.ordering.agents().wgmma(warp.number);
    const std::string& name = block.array(place).buffer->name;
    for (int64_t word = first_word; word < first_word + words; ++word) {
        Registers::Use& use = warp.registers.use(word);
        if (use.group > block.ordering.finished_groups(queue) && use.accumulates != accumulates) {
            const int line = block.program.sites[use.wgmma_site].span.line;
            block.report_race(
                site.span, line,
                say("The wgmma of line {0} uses the registers of `{1}` while that of line {2} may "
                    "still be at work on them. Wait for it first.",
                    site.span.line, name, line));
        }
        if (use.touched_after == warp.wgmma_fences || warp.wgmma_fences == 0) {
            const int line =
                use.touched_after < 0 ? site.span.line : block.program.sites[use.touch_site].span.line;
            if (block.races.is_new(site.span.line, line)) {
                block.report_race(site.span, line,
                                  say("The wgmma of line {0} uses the registers of `{1}` with no wgmma.fence "
                                      "after their use on line {2}.",
                                      site.span.line, name, line));
            }
        }
        use.group = block.ordering.open_group(queue);
        use.accumulates = accumulates;
        use.wgmma_site = place.site;
    }
}

template <typename Real>
void unpack_registers(const OperandTable& table, const PerLane<uint32_t>* words, uint32_t kept,
                      Real* matrix) {
    const uint16_t* positions = table.positions.data();
    const int step = table.slot_bits;
    for (int bit = 0; bit < table.words * 32; bit += step, positions += warp_size) {
        const PerLane<uint32_t>& word = words[bit / 32];
        const int shift = (bit % 32) + table.bit_shift;
        if (table.values != nullptr) {
            const float* values = table.values;
            const uint32_t mask = table.value_mask;
            for (int lane = 0; lane < warp_size; ++lane) {
                matrix[positions[lane]] = values[(word[lane] >> shift) & mask];
            }
        } else if (step == 32) {
            for (int lane = 0; lane < warp_size; ++lane) {
                matrix[positions[lane]] = std::bit_cast<float>(word[lane] & kept);
            }
        } else {
            for (int lane = 0; lane < warp_size; ++lane) {
                const uint64_t bits = word[lane] | uint64_t{words[(bit / 32) + 1][lane]} << 32;
                matrix[positions[lane]] = static_cast<Real>(std::bit_cast<double>(bits));
            }
        }
    }
}

template <typename Real>
void unpack_chunk(const OperandTable& table, const uint8_t* bytes, uint32_t kept, Real* target,
                  int64_t step) {
    std::array<uint32_t, chunk_bytes / 4> words{};
    std::memcpy(words.data(), bytes, chunk_bytes);
    const float* values = table.values;
    const uint32_t mask = table.value_mask;
    const int bits = table.slot_bits;
    for (const uint32_t word : words) {
        if (bits == 16) {
            target[0] = values[word & mask];
            target[step] = values[word >> 16];
            target += 2 * step;
        } else if (bits == 32) {
            *target = std::bit_cast<float>(word & kept);
            target += step;
        } else {
            for (int shift = table.bit_shift; shift < 32; shift += bits, target += step) {
                *target = values[(word >> shift) & mask];
            }
        }
    }
}

// In shared memory, sixteen values that have a byte each elsewhere are packed at the start of a chunk.
template <typename Real>
void unpack_padded_chunk(const OperandTable& table, const uint8_t* bytes, Real* target, int64_t step) {
    const int bits = std::popcount(table.value_mask);
    for (int bit = 0; bit < chunk_bytes * bits; bit += bits, target += step) {
        *target =
            table.values[((bytes[bit / 8] | (bytes[(bit / 8) + 1] << 8)) >> (bit % 8)) & table.value_mask];
    }
}

// A part of an operand: M or N from `first`, and all its K. The steps are those of the matrix to fill.
struct SharedPart {
    int first = 0;
    int count = 0;
    int depth = 0;
    int mn_step = 0;
    int k_step = 0;
};

void check_descriptor(const Instruction& row, const thread::Descriptor& descriptor, int depth_bytes) {
    ensure(row.family != Family::mma, "mma.sync takes no descriptor");
    ensure(!descriptor.mn_major || !row.needs_k_major, "this wgmma cannot transpose its operands");
    const int width = descriptor.swizzle_bytes;
    ensure(width == 0 || width == 32 || width == 64 || width == 128, "a descriptor has an unknown swizzle");
    ensure(descriptor.mn_major || width == 0 || depth_bytes <= width, "a wgmma is deeper than its swizzle");
    for (const int offset : {descriptor.leading_bytes, descriptor.stride_bytes}) {
        ensure(offset >= 0 && offset < descriptor_field_limit && offset % chunk_bytes == 0,
               "a descriptor's byte offset does not fit its field");
    }
}

template <typename Real>
void unpack_shared(Block& block, Warp& warp, const Instruction& row, const op::MultiplyOperand& operand,
                   const OperandTable& table, const SharedPart& part, Real* matrix) {
    const thread::Descriptor& descriptor = *operand.descriptor;
    check_descriptor(row, descriptor, part.depth * table.slot_bits / 8);
    const Array& array = block.array(operand.place);
    const int64_t start = locate_uniform(block, warp, operand.place, chunk_bytes, chunk_bytes);
    Memory memory(block, operand.place);
    const Agent queue = block.ordering.agents().wgmma(warp.number);
    memory.act_as(queue, block.ordering.open_group(queue), warp.thread(first_lane(warp.active)));
    const bool is_padded = table.slot_bits == 8 && info(table.dtype).bits < 8;
    const uint32_t kept = kept_of_float32(block);
    const auto unpack = [&](int line, int chunk, int64_t position, int step) {
        const int64_t byte = operand.has_wide_atoms ? wide_chunk_address(descriptor, start, line, chunk)
                                                    : chunk_address(descriptor, start, line, chunk);
        const int64_t offset = byte - array.base_byte;
        if (offset < 0 || (offset + chunk_bytes) * 8 > array.bits) {
            refuse(Code::out_of_bounds, block.span(operand.place),
                   say("`{0}` has {1} bytes, but the multiply of {2} reads 16 from byte {3}.",
                       array.buffer->name, array.bits / 8,
                       block.in_this_block(say("warp {0}", warp.own_number)), offset));
        }
        memory.note(byte, chunk_bytes);
        if (matrix != nullptr && is_padded) {
            unpack_padded_chunk(table, memory.at(byte), matrix + position, step);
        } else if (matrix != nullptr) {
            unpack_chunk(table, memory.at(byte), kept, matrix + position, step);
        }
    };
    const int run = chunk_bytes * 8 / table.slot_bits;
    if (descriptor.mn_major) {
        const int first_chunk = part.first / run;
        for (int k = 0; k < part.depth; ++k) {
            for (int mn = 0, chunk = first_chunk; mn < part.count; mn += run, ++chunk) {
                unpack(k, chunk, (mn * part.mn_step) + (k * part.k_step), part.mn_step);
            }
        }
        return;
    }
    for (int mn = 0; mn < part.count; ++mn) {
        for (int k = 0, chunk = 0; k < part.depth; k += run, ++chunk) {
            unpack(part.first + mn, chunk, (mn * part.mn_step) + (k * part.k_step), part.k_step);
        }
    }
}

template <typename Real>
void fetch(Block& block, Warp& warp, const op::Multiply& multiply, const op::MultiplyOperand& operand,
           const OperandTable& table, const SharedPart& part, Real* matrix) {
    const MultiplyTables& tables = *multiply.tables;
    if (operand.descriptor != nullptr) {
        unpack_shared(block, warp, *tables.row, operand, table, part, matrix);
    } else if (tables.row->family == Family::tcgen05_mma) {
        const int run = chunk_bytes * 8 / table.slot_bits;
        const int columns = part.depth * table.slot_bits / tensor_memory_cell_bits;
        const TmemRows tmem = claim_rows(block, warp, operand.place, part.count, columns, multiply.is_folded);
        for (int row = 0; matrix != nullptr && row < part.count; ++row) {
            for (int k = 0; k < part.depth; k += run) {
                unpack_chunk(table, tmem.of(row) + (k / run * chunk_bytes), kept_of_float32(block),
                             matrix + (row * part.mn_step) + k, 1);
            }
        }
    } else {
        ensure(table.words > 0, "this operand of a multiply cannot be in registers");
        const PerLane<uint32_t>* words = claim_registers(block, warp, tables, operand.place, table.words);
        if (matrix != nullptr) {
            unpack_registers(table, words, kept_of_float32(block), matrix);
        }
    }
}

}  // namespace

PerLane<uint32_t>* claim_registers(Block& block, Warp& warp, const MultiplyTables& tables, const Place& place,
                                   int words) {
    ensure(block.array(place).buffer->scope == Scope::local, "a multiply's register operand is in memory");
    const int64_t first_word =
        locate_uniform(block, warp, place, int64_t{words} * register_word_bytes, register_word_bytes) /
        register_word_bytes;
    if (tables.row->family == Family::wgmma && block.has_wgmma) {
        claim_for_wgmma(block, warp, place, first_word, words);
    } else {
        touch_registers(block, warp, place, first_word, words);
    }
    return warp.registers.from(first_word);
}

template <typename Real>
void fetch_a(Block& block, Warp& warp, const op::Multiply& multiply, Real* matrix) {
    const MultiplyTables& tables = *multiply.tables;
    const SharedPart part{.first = warp.own_number % (tables.row->m / tables.rows) * tables.rows,
                          .count = tables.rows,
                          .depth = tables.kept,
                          .mn_step = tables.kept,
                          .k_step = 1};
    fetch(block, warp, multiply, multiply.a, tables.a, part, matrix);
}

template <typename Real>
void fetch_b(Block& block, Warp& warp, const op::Multiply& multiply, Real* matrix) {
    const MultiplyTables& tables = *multiply.tables;
    const Instruction& row = *tables.row;
    fetch(block, warp, multiply, multiply.b, tables.b,
          {.first = multiply.b.first, .count = row.n, .depth = row.k, .mn_step = 1, .k_step = row.n}, matrix);
}

template void fetch_a(Block&, Warp&, const op::Multiply&, float*);
template void fetch_a(Block&, Warp&, const op::Multiply&, double*);
template void fetch_b(Block&, Warp&, const op::Multiply&, float*);
template void fetch_b(Block&, Warp&, const op::Multiply&, double*);

}  // namespace warpglass::machine
