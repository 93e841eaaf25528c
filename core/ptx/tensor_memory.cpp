// PTX manual, "TensorCore 5th Generation Family Instructions".
#include "core/isa/tensor_memory.h"

#include "core/ptx/matrices.h"

namespace warpglass::ptx {
namespace {

using flat::Space;
using Control = thread::TensorMemoryControl::Kind;

constexpr int half_warp = warp_size / 2;

flat::Address tensor_address(Decoder& in, size_t index, bool writes) {
    return in.address(index, Space::generic, writes ? AccessKind::delayed_store : AccessKind::load,
                      Engine::tcgen05);
}

// With 16-bit packing, a register is the low halves of two neighbouring columns.
void emit_tensor_move(Builder& out, const Instruction& plain, bool packs, const flat::Address& address,
                      const Slots& slots) {
    const bool loads = plain.family == Family::tcgen05_load;
    const Instruction* row = &plain;
    Slots moved = packs ? Slots() : slots;
    if (packs) {
        Instruction& wide = out.translation().rows.emplace_back(plain);
        for (std::vector<Digit>* digits : {&wide.c.fragment.threads, &wide.c.fragment.slots}) {
            for (Digit& digit : *digits) {
                digit.stride *= digit.axis == 1 ? 2 : 1;
            }
        }
        wide.c.fragment.slots.insert(wide.c.fragment.slots.begin(), {2, 1, 1});
        wide.n *= 2;
        row = &wide;
        for (const Slot slot : slots) {
            moved.push_back(loads ? out.temporary() : slot);
            moved.push_back(loads ? out.temporary() : shifted_down(out, slot, 16));
        }
    }
    const auto [staged, place] = Staging(out).take(moved);
    out.emit({flat::MatrixMove{{row, place}, address, staged}}, row->n * 4);
    for (size_t index = 0; packs && loads && index < slots.size(); ++index) {
        out.move(slots[index], packed(out, moved[2 * index], moved[(2 * index) + 1], 16));
    }
}

// 16x32bx2 is two moves of 16 lanes, one for each half of the warp. Both halves take part in each.
void translate_split_move(Decoder& in, bool loads, bool packs) {
    Builder& out = in.out;
    in.take_one({"b32"});
    const int columns = 1 << in.take_one({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
    const Instruction& row = out.translation().rows.emplace_back(
        Instruction{.opcode = in.statement().opcode,
                    .family = loads ? Family::tcgen05_load : Family::tcgen05_store,
                    .m = half_warp,
                    .n = columns,
                    .c = {DType::uint32,
                          {{{half_warp, 0, 1}, {2, Digit::replica, 0}}, {{columns, 1, 1}}},
                          tensor_memory_cell_bits}});
    flat::Address address = tensor_address(in, loads ? 1 : 0, !loads);
    const int distance = in.immediate(loads ? 2 : 1, 0, tensor_memory_columns);
    const Slots slots = loads ? in.targets(0, columns) : in.values(2, word_type, columns);
    const Slot all = out.constant(machine::all_lanes);
    std::array<Slots, 2> halves;
    for (const int half : {0, 1}) {
        const auto of_half = [half](const flat::Columns& values, int lane, machine::LaneMask) {
            return values[0][(half * half_warp) + (lane % half_warp)];
        };
        for (const Slot slot : slots) {
            halves.at(half).push_back(loads ? out.temporary() : out.exchange(of_half, {slot}, all));
        }
        if (loads || half == 1 || distance > 0) {
            emit_tensor_move(out, row, packs, address, halves.at(half));
        }
        address.offset = static_cast<uint32_t>(address.offset) + int64_t{distance};
    }
    for (int column = 0; loads && column < columns; ++column) {
        const auto own = [](const flat::Columns& values, int lane, machine::LaneMask) {
            return values.at(lane / half_warp)[lane];
        };
        out.move(slots[column], out.exchange(own, {halves[0][column], halves[1][column]}, all));
    }
}

void translate_tensor_move(Decoder& in) {
    const bool loads = in.has("ld");
    const bool packs = in.take(loads ? "pack::16b" : "unpack::16b");
    in.gather_warp();
    if (in.take("16x32bx2")) {
        in.take_one({"ld", "st"});
        translate_split_move(in, loads, packs);
        return;
    }
    const Instruction& row = take_row(in);
    const size_t count = register_count(row.c);
    emit_tensor_move(in.out, row, packs, tensor_address(in, loads ? 1 : 0, !loads),
                     loads ? in.targets(0, count) : in.values(1, word_type, count));
}

flat::Described described(Decoder& in, size_t index) {
    return {{.base = in.value(index, wide_type), .site = in.out.site(AccessKind::load, Engine::tcgen05)}};
}

// A mask is a register, so only the run can tell that it leaves nothing out.
void require_zeros(Decoder& in, const Slots& masks) {
    for (const Slot disabled : masks) {
        in.out.exchange(
            [lack = in.lack()](const flat::Columns& values, int lane, machine::LaneMask) -> Bits {
                if (static_cast<uint32_t>(values[0][lane]) != 0) {
                    throw UserError(lack);
                }
                return 0;
            },
            {disabled}, disabled);
    }
}

int take_scale_count(Decoder& in, std::string_view kind) {
    const int usual = kind == "mxf8f6f4" ? 1 : 2;
    const std::optional<size_t> size =
        in.take_any({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X", "block16", "block32"});
    return size ? std::array{1, 2, 4, 2 * usual, usual}.at(*size) : usual;
}

void translate_tensor_multiply(Decoder& in, bool is_paired) {
    constexpr std::string_view prefix = "kind::";
    const std::string_view kind = in.take_starting(prefix).value_or(prefix).substr(prefix.size());
    const bool is_scaled = in.take("block_scale");
    in.take_starting("collector::");
    if (kind.empty() || in.has("sp") || is_scaled != kind.starts_with("mx")) {
        in.lacks();
    }
    flat::TensorMultiply multiply{.kind = std::string(kind),
                                  .is_paired = is_paired,
                                  .description = in.value(3, word_type),
                                  .a = in.operand(1).kind == Operand::Kind::address
                                           ? flat::Described{tensor_address(in, 1, false), true}
                                           : described(in, 1),
                                  .b = described(in, 2),
                                  .c = tensor_address(in, 0, true),
                                  .is_stationary = !is_paired && in.take("ws")};
    size_t next = 4;
    if (is_scaled) {
        multiply.scales = {tensor_address(in, 4, false), tensor_address(in, 5, false)};
        multiply.scale_count = take_scale_count(in, kind);
        next += 2;
    } else if (in.operand(next).kind == Operand::Kind::vector) {
        require_zeros(in, in.values(next++, word_type, is_paired ? 8 : 4));
    }
    multiply.accumulate = in.value(next++, predicate_type);
    // The last operand scales the accumulator, or with `.ws` masks columns of B.
    if (in.count() > next) {
        require_zeros(in, {in.value(next, word_type),
                           shifted_down(in.out, in.value(next, wide_type), multiply.is_stationary ? 32 : 0)});
    }
    in.out.emit({std::move(multiply)}, 1024);
}

void translate_tensor_copy(Decoder& in, bool is_paired) {
    constexpr auto quarters =
        std::to_array<std::array<int, 4>>({{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0, 1, 2, 3}});
    const size_t shape = in.take_one({"128x256b", "128x128b", "64x128b", "32x128b"});
    const size_t spread = shape < 2 ? 3 : in.take_one({"warpx4", "warpx2::02_13", "warpx2::01_23"});
    in.out.emit({flat::TensorMemoryCopy{tensor_address(in, 0, true), described(in, 1), shape == 0 ? 2 : 1,
                                        quarters.at(spread), is_paired}});
}

void translate_commit(Decoder& in) {
    in.ignore({"mbarrier::arrive::one", "b64"});
    in.out.emit({flat::MbarrierUpdate{
        .kind = flat::MbarrierUpdate::Kind::after_multiplies,
        .barrier = in.address(0, in.take_space(), AccessKind::load, Engine::mbarrier),
        .count = in.out.constant(1),
        .bytes = in.out.constant(0),
        .ranks = in.take("multicast::cluster") ? std::optional(in.value(1, word_type)) : std::nullopt}});
}

void translate_allocation(Decoder& in, bool releases) {
    in.ignore({"b32"});
    in.gather_warp();
    // This site also tells that the program has tensor memory. The word that receives the address needs no
    // proxy fence, as an mbarrier needs none.
    const uint16_t site = in.out.site(AccessKind::delayed_store, Engine::tcgen05);
    const flat::Address address = releases
                                      ? flat::Address{.base = in.value(0, word_type), .site = site}
                                      : in.address(0, in.take_space(), AccessKind::store, Engine::mbarrier);
    in.out.emit({flat::TensorMemoryAllocation{releases, address, in.value(1, word_type)}});
}

void translate_tcgen05(Decoder& in) {
    const bool is_paired = in.take_any({"cta_group::1", "cta_group::2"}) == 1;
    if (in.has("ld") || in.has("st")) {
        translate_tensor_move(in);
    } else if (in.take("mma")) {
        translate_tensor_multiply(in, is_paired);
    } else if (in.take("cp")) {
        translate_tensor_copy(in, is_paired);
    } else if (in.take("commit")) {
        translate_commit(in);
    } else if (const std::optional<size_t> way = in.take_any({"alloc", "dealloc"})) {
        translate_allocation(in, *way == 1);
    } else if (const std::optional<size_t> moves = in.take_any({"wait::ld", "wait::st"})) {
        in.gather_warp();
        in.out.emit_own(machine::op::TensorMemoryControl{*moves == 0 ? Control::wait_for_loads
                                                                     : Control::wait_for_stores});
    } else if (in.take("relinquish_alloc_permit")) {
        in.gather_warp();
    } else {
        in.take_one({"fence::before_thread_sync", "fence::after_thread_sync"});
    }
}

}  // namespace

std::span<const OpcodeFamily> tensor_memory_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"tcgen05", translate_tcgen05}});
    return families;
}

}  // namespace warpglass::ptx
