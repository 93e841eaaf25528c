#include "core/atlas/row_probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace warpglass::probes {
namespace {

using thread::Address;
using Source = std::function<Bits(int64_t)>;

Address start_of(const BufferRef& buffer) {
    return {buffer, integer(0)};
}

DType slot_dtype(const Operand& operand) {
    return operand.slot_bits == storage_bits(operand.dtype) ? operand.dtype : DType::uint8;
}

// Integers take their whole range, which tells signed from unsigned.
Source factors(Probe& probe, const Operand& operand) {
    std::vector<Bits> codes;
    const Interval range = is_float(operand.dtype) ? Interval{-4, 4} : range_of(operand.dtype);
    for (int64_t value = range.low; value <= range.high; ++value) {
        codes.push_back(from_integer(value, operand.dtype) << operand.bit_shift);
    }
    return [&probe, codes](int64_t) { return codes[probe.generator() % codes.size()]; };
}

// Unsigned products only add, so whether they overflow does not depend on the order of the sum.
Source addends(Probe& probe, const Instruction& row) {
    const bool near_overflow = row.a.dtype == DType::uint8 && row.b.dtype == DType::uint8;
    return [&probe, &row, near_overflow](int64_t index) {
        const int64_t base = near_overflow && index % 3 == 0 ? range_of(DType::int32).high - 64 : 0;
        return from_integer(base + probe.random(-64, 64), row.c.dtype);
    };
}

Address held(Probe& probe, std::string name, DType dtype, int slots, const Source& source) {
    return start_of(
        probe.load_registers(probe.tensor(std::move(name), dtype, {probe.kernel.threads, slots}, source)));
}

Address held(Probe& probe, std::string name, const Operand& operand) {
    return held(probe, std::move(name), slot_dtype(operand), count_of(operand.fragment.slots),
                factors(probe, operand));
}

// Every thread and byte differs, also those that selector 0 should ignore.
Address held_metadata(Probe& probe, const Instruction& row) {
    return held(probe, "metadata", DType::uint4, 8, [&](int64_t) {
        constexpr std::array<Bits, 6> nibbles{0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
        return nibbles.at(probe.random(0, row.group_size == 2 ? 1 : 5));
    });
}

Address held_scales(Probe& probe, std::string name, DType dtype) {
    return held(probe, std::move(name), dtype, 4,
                [&](int64_t) { return from_integer(1 << probe.random(0, 3), dtype); });
}

int depth_bytes(const Instruction& row, bool is_a) {
    return row.k * row.a.slot_bits / 8 / (is_a && row.metadata ? 2 : 1);
}

// The strides of a tile (PTX manual, "Shared Memory Matrix Layout"), chosen to differ from each other.
struct TileGeometry {
    int leading_bytes = 0;
    int stride_bytes = 0;
    int start_bytes = 0;
    int bytes = 0;
};

TileGeometry k_major_geometry(int lines, int depth, int swizzle_bytes) {
    if (swizzle_bytes == 0) {
        const int stride = 128 * (depth / 16 + 1);
        return {128, stride, 0, lines / 8 * stride};
    }
    return {16, 8 * swizzle_bytes, swizzle_bytes - depth, lines * swizzle_bytes};
}

TileGeometry mn_major_geometry(int lines, int depth, int swizzle_bytes) {
    const int width = std::max(swizzle_bytes, 16);
    const int along_k = 8 * width;
    const int along_mn = along_k * depth / 16;
    const auto bytes = static_cast<int>(ceil_div(2 * lines, width) * along_mn);
    return swizzle_bytes == 0 ? TileGeometry{along_k, along_mn, 0, bytes}
                              : TileGeometry{along_mn, along_k, 0, bytes};
}

thread::Descriptor shared_tile(Probe& probe, const Instruction& row, const Form& form, bool is_a) {
    const Operand& operand = is_a ? row.a : row.b;
    const bool mn_major = is_a ? form.a_mn_major : form.b_mn_major;
    const TileGeometry geometry = (mn_major ? mn_major_geometry : k_major_geometry)(
        is_a ? row.m : row.n, depth_bytes(row, is_a), form.swizzle_bytes);
    const int64_t elements = round_up(geometry.bytes, 16 * warpgroup_size) * 8 / operand.slot_bits;
    const BufferRef tile = probe.shared(is_a ? "a_tile" : "b_tile", operand.dtype, elements);
    probe.copy(probe.tensor(is_a ? "a" : "b", operand.dtype, {elements}, factors(probe, operand)), tile);
    return {{tile, integer(geometry.start_bytes * 8 / operand.slot_bits)},
            geometry.leading_bytes,
            geometry.stride_bytes,
            form.swizzle_bytes,
            mn_major};
}

void add_wgmma(Probe& probe, thread::Multiply multiply, const Form& form) {
    const Instruction& row = *multiply.instruction;
    std::vector registers{multiply.c.buffer};
    if (form.a_in_registers) {
        multiply.a = held(probe, "a", row.a);
        registers.push_back(std::get<Address>(multiply.a).buffer);
    } else {
        multiply.a = shared_tile(probe, row, form, true);
    }
    if (multiply.metadata) {
        registers.push_back(multiply.metadata->buffer);
    }
    multiply.b = shared_tile(probe, row, form, false);
    multiply.accumulate = boolean(row.n != 16);
    probe.add(thread::ProxyFence{});
    probe.sync();
    probe.add(thread::WgmmaFence{registers});
    probe.add(std::move(multiply));
    probe.add(thread::Commit{thread::Queue::wgmma});
    probe.add(thread::Wait{thread::Queue::wgmma, 0, registers});
}

void add_multiply(Probe& probe, const Instruction& row, const Form& form) {
    const int slots = count_of(row.c.fragment.slots);
    thread::Multiply multiply{.instruction = &row,
                              .c = held(probe, "c", row.c.dtype, slots, addends(probe, row))};
    if (row.metadata) {
        multiply.metadata = held_metadata(probe, row);
    }
    if (row.scale) {
        multiply.scale_a = held_scales(probe, "scale_a", row.scale->dtype);
        multiply.scale_b = held_scales(probe, "scale_b", row.scale->dtype);
    }
    if (row.family == Family::wgmma) {
        add_wgmma(probe, multiply, form);
    } else {
        multiply.a = held(probe, "a", row.a);
        multiply.b = held(probe, "b", row.b);
        probe.add(multiply);
    }
    probe.store_registers(multiply.c.buffer, probe.tensor("d", row.c.dtype, {row.threads, slots}));
}

// Every element has its own value, and the lanes supply the rows out of order.
void add_matrix_move(Probe& probe, const Instruction& row) {
    const BufferRef tile = probe.shared("tile", DType::uint16, warp_size * 8);
    probe.copy(probe.tensor("rows", DType::uint16, {warp_size, 8}, [](int64_t index) { return index; }),
               tile);
    probe.sync();
    const int slots = 2 * row.matrices;
    const Address registers =
        held(probe, "c", DType::uint16, slots, [](int64_t index) { return 1000 + index; });
    probe.add(thread::MatrixMove{&row, registers, {tile, (probe.thread() * 5 + 3) % warp_size * 8}});
    if (row.family == Family::ldmatrix) {
        probe.store_registers(registers.buffer, probe.tensor("d", DType::uint16, {warp_size, slots}));
    } else {
        probe.sync();
        probe.copy(tile, probe.tensor("d", DType::uint16, {warp_size, 8}));
    }
}

std::string title_of(const Instruction& row, const Form& form) {
    if (row.family != Family::wgmma) {
        return row.opcode;
    }
    const auto major = [](bool mn_major) { return mn_major ? "MN-major" : "K-major"; };
    return fmt::format("{} (A {}, B {}, swizzle {})", row.opcode,
                       form.a_in_registers ? "in registers" : major(form.a_mn_major), major(form.b_mn_major),
                       form.swizzle_bytes);
}

}  // namespace

std::vector<Form> forms_of(const Instruction& row) {
    if (row.family != Family::wgmma) {
        return {Form{}};
    }
    std::vector<Form> forms;
    for (const int swizzle_bytes : {0, 32, 64, 128}) {
        // A swizzled K-major row holds an instruction's whole depth.
        if (swizzle_bytes == 0 || swizzle_bytes >= depth_bytes(row, false)) {
            forms.push_back({true, false, false, swizzle_bytes});
            forms.push_back({false, false, false, swizzle_bytes});
            if (!row.needs_k_major) {
                forms.push_back({false, true, false, swizzle_bytes});
            }
        }
        if (!row.needs_k_major) {
            forms.push_back({true, false, true, swizzle_bytes});
            forms.push_back({false, false, true, swizzle_bytes});
            forms.push_back({false, true, true, swizzle_bytes});
        }
    }
    return forms;
}

Probe row_probe(const Instruction& row, const Form& form) {
    Probe probe(title_of(row, form), row.threads);
    if (row.matrices > 0) {
        add_matrix_move(probe, row);
    } else {
        add_multiply(probe, row, form);
    }
    return probe;
}

}  // namespace warpglass::probes
