#include "core/atlas/shared_tile.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/atlas/probe.h"
#include "core/device/job.h"
#include "core/ir/memory_layout.h"
#include "core/isa/tensor_memory.h"
#include "core/layout/banks.h"
#include "core/sim/machine/descriptor.h"

namespace warpglass::atlas {
namespace {

constexpr int box_rows = 16;

int depth_of(const Instruction& row, bool is_a) {
    return is_a && row.metadata ? row.k / 2 : row.k;
}

std::optional<Message> unknown_mode(int swizzle_bytes) {
    if (swizzle_mode(swizzle_bytes).bytes == swizzle_bytes) {
        return std::nullopt;
    }
    return say("A swizzle is 32, 64 or 128 bytes wide, or 0 for none, not {0}.", swizzle_bytes);
}

template <typename Address>
void fill_addresses(SharedTile& tile, const Address& address_of) {
    for (int row = 0; row < tile.rows; ++row) {
        for (int chunk = 0; chunk < tile.chunks; ++chunk) {
            tile.addresses.push_back(address_of(row, chunk));
        }
    }
}

Message codes_text(int SwizzleMode::* code) {
    return say("{0} for no swizzle; {1}, {2} and {3} for 32, 64 and 128 bytes.", swizzle_mode(0).*code,
               swizzle_mode(32).*code, swizzle_mode(64).*code, swizzle_mode(128).*code);
}

// The simulator is asked which step each offset is, by watching what moves when it changes.
Message meaning_of(const thread::Descriptor& descriptor, int thread::Descriptor::* offset,
                   const SharedTile& tile) {
    thread::Descriptor changed = descriptor;
    changed.*offset += 1024;
    const auto moves = [&](int row, int chunk) {
        return machine::chunk_address(changed, 0, row, chunk) !=
               machine::chunk_address(descriptor, 0, row, chunk);
    };
    const int atom_bytes = std::max(descriptor.swizzle_bytes, chunk_bytes);
    if (moves(swizzle_rows, 0)) {
        return say("{0} bytes from 8 rows along {1} to the next 8.", descriptor.*offset, tile.row_axis);
    }
    if (moves(0, atom_bytes / chunk_bytes)) {
        return say("{0} bytes from one swizzle atom, {1} bytes wide, to the next along {2}.",
                   descriptor.*offset, atom_bytes, tile.column_axis);
    }
    return say("Not read in this mode: a swizzled K-major row holds the instruction's whole depth.");
}

void add_descriptor(SharedTile& tile, const Instruction& row, const thread::Descriptor& descriptor) {
    namespace field = descriptor_field;
    uint64_t word = 0;
    const auto add = [&](const char* name, BitField bits, int value, Message meaning) {
        word |= bits.holding(value);
        tile.fields.push_back({name, bits, std::to_string(value), std::move(meaning)});
    };
    add("start", field::start, 0,
        say("The tile's address. It and the offsets count units of {0} bytes.", field::unit_bytes));
    add("leading", field::leading, descriptor.leading_bytes / field::unit_bytes,
        meaning_of(descriptor, &thread::Descriptor::leading_bytes, tile));
    add("stride", field::stride, descriptor.stride_bytes / field::unit_bytes,
        meaning_of(descriptor, &thread::Descriptor::stride_bytes, tile));
    if (row.family == Family::tcgen05_mma) {
        add("version", field::version, 1, say("Always 1 for tcgen05."));
    }
    add("base", field::base_offset, 0, say("0, since the tile starts where the swizzle's pattern does."));
    add("swizzle", field::swizzle, swizzle_mode(descriptor.swizzle_bytes).descriptor_code,
        codes_text(&SwizzleMode::descriptor_code));
    tile.descriptor = word;
}

void add_instruction_descriptor(SharedTile& tile, const Instruction& row, const TileChoice& choice) {
    namespace field = instruction_fields;
    const uint32_t word =
        instruction_descriptor(row, choice.mn_major && choice.is_a, choice.mn_major && !choice.is_a);
    const auto add = [&](const char* name, BitField bits, Message meaning) {
        tile.instruction_fields.push_back(
            {name, bits, std::to_string(word >> bits.first_bit & bits.mask()), std::move(meaning)});
    };
    add("c_type", field::c_type, verbatim(name_of(row.c.dtype)));
    add("a_type", field::a_type, verbatim(name_of(row.a.dtype)));
    add("b_type", field::b_type, verbatim(name_of(row.b.dtype)));
    add("a_major", field::a_mn_major, say("1 if {0} is MN-major.", "A"));
    add("b_major", field::b_mn_major, say("1 if {0} is MN-major.", "B"));
    add("n", field::n_eighths, verbatim(fmt::format("{} / 8", row.n)));
    add("m", field::m_sixteenths, verbatim(fmt::format("{} / 16", row.m)));
    tile.instruction_descriptor = word;
}

// What the worker would be given for this box.
TensorMapArgument argument_for(DType dtype, int box_columns, int swizzle_bytes) {
    probes::Probe probe("tensor map", warp_size);
    const BufferRef tensor =
        probe.tensor("A", dtype, {4 * box_rows, 4 * bank_line_bytes * 8 / storage_bits(dtype)});
    probe.kernel.tensor_maps.push_back({tensor, {box_rows, box_columns}, swizzle_bytes});
    const LaunchPlan plan = probes::batch_of({&probe, 1}, Arch::sm_90a).plan;
    return make_job(plan, bind_plan(plan, {}), {}).calls.at(0).tensor_maps.at(0);
}

std::vector<DescriptorField> fields_of(const TensorMapArgument& map) {
    const auto innermost_first = [](const Shape& shape) {
        return fmt::format("{{{}, {}}}", shape[1], shape[0]);
    };
    return {
        {"tensorDataType",
         {},
         map.element_bytes == 4 ? "FLOAT32" : fmt::format("UINT{}", 8 * map.element_bytes),
         say("Only the width matters to a copy. Values narrower than a byte move as bytes.")},
        {"tensorRank",
         {},
         std::to_string(map.shape.size()),
         say("From 1 to {0} axes.", tensor_map_most_axes)},
        {"globalDim",
         {},
         innermost_first(map.shape),
         say("The tensor's extents, innermost first. Outside them a load gives zeros.")},
        {"globalStrides",
         {},
         fmt::format("{{{}}}", map.shape[1] * map.element_bytes),
         say("Bytes from one row to the next: a multiple of {0}.", chunk_bytes)},
        {"boxDim",
         {},
         innermost_first(map.box),
         say("What one instruction copies: at most {0} a side, in rows as wide as the swizzle.",
             tensor_map_longest_side)},
        {"swizzle",
         {},
         std::to_string(swizzle_mode(map.swizzle_bytes).tensor_map_code),
         codes_text(&SwizzleMode::tensor_map_code)},
    };
}

}  // namespace

bool reads_shared_memory(const Instruction& row) {
    return row.family == Family::wgmma || row.family == Family::tcgen05_mma;
}

std::optional<Message> why_not(const Instruction& row, const TileChoice& choice) {
    const int depth_bytes = depth_of(row, choice.is_a) * row.a.slot_bits / 8;
    if (!reads_shared_memory(row)) {
        return say("This instruction takes no descriptor. Those of wgmma and tcgen05.mma do.");
    }
    if (choice.mn_major && row.needs_k_major) {
        return say("{0} operands are read only K-major.", name_of(row.b.dtype));
    }
    if (!choice.mn_major && choice.swizzle_bytes > 0 && choice.swizzle_bytes < depth_bytes &&
        !unknown_mode(choice.swizzle_bytes)) {
        return say("A swizzled K-major row must hold the instruction's whole depth, which is {0} bytes.",
                   depth_bytes);
    }
    return unknown_mode(choice.swizzle_bytes);
}

SharedTile operand_tile(const Instruction& row, const TileChoice& choice) {
    if (std::optional<Message> reason = why_not(row, choice)) {
        refuse(Code::usage, {}, std::move(*reason));
    }
    const int outer = choice.is_a ? row.m : row.n;
    const int depth = depth_of(row, choice.is_a);
    const int atom_bytes = std::max(choice.swizzle_bytes, chunk_bytes);
    const std::string_view outer_axis = choice.is_a ? "m" : "n";
    SharedTile tile{.rows = choice.mn_major ? depth : outer,
                    .chunk_elements = chunk_bytes * 8 / row.a.slot_bits,
                    .row_axis = choice.mn_major ? "k" : outer_axis,
                    .column_axis = choice.mn_major ? outer_axis : "k"};
    tile.chunks_read = static_cast<int>(ceil_div(choice.mn_major ? outer : depth, tile.chunk_elements));
    tile.chunks = static_cast<int>(round_up(tile.chunks_read, atom_bytes / chunk_bytes));
    const DescriptorOffsets offsets = descriptor_offsets(tile.rows, atom_bytes, choice.mn_major);
    const thread::Descriptor descriptor{
        {}, offsets.leading_bytes, offsets.stride_bytes, choice.swizzle_bytes, choice.mn_major};
    fill_addresses(tile,
                   [&](int line, int chunk) { return machine::chunk_address(descriptor, 0, line, chunk); });
    add_descriptor(tile, row, descriptor);
    if (is_tcgen05(row)) {
        add_instruction_descriptor(tile, row, choice);
    }
    return tile;
}

SharedTile tensor_copy_tile(DType dtype, int swizzle_bytes) {
    if (std::optional<Message> reason = unknown_mode(swizzle_bytes)) {
        refuse(Code::usage, {}, std::move(*reason));
    }
    const int row_bytes = swizzle_bytes > 0 ? swizzle_bytes : bank_line_bytes;
    SharedTile tile{.rows = box_rows,
                    .chunks = row_bytes / chunk_bytes,
                    .chunks_read = row_bytes / chunk_bytes,
                    .chunk_elements = chunk_bytes * 8 / storage_bits(dtype),
                    .row_axis = "i",
                    .column_axis = "j"};
    fill_addresses(tile, [&](int row, int chunk) {
        return machine::swizzled((row * row_bytes) + (chunk * chunk_bytes), swizzle_bytes);
    });
    tile.fields = fields_of(argument_for(dtype, tile.chunks * tile.chunk_elements, swizzle_bytes));
    return tile;
}

Message describe(const SharedTile& tile, int swizzle_bytes) {
    Request request{.bits = chunk_bytes * 8};
    for (int row = 0; row < std::min(tile.rows, swizzle_rows); ++row) {
        request.lanes.push_back({row, tile.address(row, 0) * 8});
    }
    const int ways = bank_ways(request, 0);
    const Message cost =
        ways == 1 ? say("One chunk from each of eight rows is read with no bank conflict.")
                  : say("One chunk from each of eight rows is read with {0}-way bank conflicts.", ways);
    if (swizzle_bytes == 0) {
        return say("With no swizzle, every 16-byte chunk stays where it is. {0}", cost);
    }
    return say("A 16-byte chunk's number is XORed with that of its 128-byte line, modulo {0}. {1}",
               swizzle_bytes / chunk_bytes, cost);
}

Message describe_chunk(const SharedTile& tile, int row, int chunk) {
    const int64_t address = tile.address(row, chunk);
    return say("{0} = {1}, {2} = {3}–{4} starts at byte {5}, in banks {6}–{7}.", tile.row_axis, row,
               tile.column_axis, chunk * tile.chunk_elements, ((chunk + 1) * tile.chunk_elements) - 1,
               address, bank_of(address), bank_of(address + chunk_bytes - 1));
}

}  // namespace warpglass::atlas
