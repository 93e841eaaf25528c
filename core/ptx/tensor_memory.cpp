// PTX manual, "TensorCore 5th Generation Family Instructions", for one block at a time (cta_group::1).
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

void emit_tensor_move(Builder& out, const Instruction& row, const flat::Address& address,
                      const Slots& slots) {
    const auto [staged, place] = Staging(out).take(slots);
    out.emit({flat::MatrixMove{{&row, place}, address, staged}}, row.n * 4);
}

// 16x32bx2 is two moves of 16 lanes, one for each half of the warp. Both halves take part in each.
void translate_split_move(Decoder& in, bool loads) {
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
            emit_tensor_move(out, row, address, halves.at(half));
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
    in.gather_warp();
    if (in.take("16x32bx2")) {
        in.take_one({"ld", "st"});
        translate_split_move(in, loads);
        return;
    }
    const Instruction& row = take_row(in);
    const size_t count = register_count(row.c);
    emit_tensor_move(in.out, row, tensor_address(in, loads ? 1 : 0, !loads),
                     loads ? in.targets(0, count) : in.values(1, word_type, count));
}

void translate_tensor_multiply(Decoder& in) {
    Builder& out = in.out;
    const std::optional<std::string_view> kind = in.take_starting("kind::");
    in.take_starting("collector::");
    if (!kind || in.has("sp") || in.has("block_scale")) {
        in.lacks();
    }
    const auto described = [&](size_t index) {
        return flat::Described{
            {.base = in.value(index, wide_type), .site = out.site(AccessKind::load, Engine::tcgen05)}};
    };
    const bool has_mask = in.operand(4).kind == Operand::Kind::vector;
    for (const Slot disabled : has_mask ? in.values(4, word_type, 4) : Slots()) {
        out.exchange(
            [lack = in.lack()](const flat::Columns& masks, int lane, machine::LaneMask) -> Bits {
                if (static_cast<uint32_t>(masks[0][lane]) != 0) {
                    throw UserError(lack);
                }
                return 0;
            },
            {disabled}, disabled);
    }
    const size_t last = has_mask ? 5 : 4;
    if (in.count() > last + 1 && in.immediate(last + 1, 0, 15) != 0) {
        in.lacks();
    }
    out.emit({flat::TensorMultiply{.opcode = "tcgen05.mma.cta_group::1." + std::string(*kind),
                                   .description = in.value(3, word_type),
                                   .a = in.operand(1).kind == Operand::Kind::address
                                            ? flat::Described{tensor_address(in, 1, false), true}
                                            : described(1),
                                   .b = described(2),
                                   .c = tensor_address(in, 0, true),
                                   .accumulate = in.value(last, predicate_type)}},
             1024);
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
    in.ignore({"cta_group::1"});
    if (in.has("ld") || in.has("st")) {
        translate_tensor_move(in);
    } else if (in.take("mma")) {
        translate_tensor_multiply(in);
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
