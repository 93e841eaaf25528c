// PTX manual, "Asynchronous copy", "tensormap.replace" and "tensormap.cp_fenceproxy".
#include <algorithm>
#include <cstddef>

#include "core/isa/descriptors.h"
#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

using flat::Space;
using thread::Queue;

// Returns whether the statement is a commit or a wait.
bool translate_group(Decoder& in, Queue queue) {
    const std::optional<size_t> verb = in.take_any({"commit_group", "wait_all", "wait_group"});
    if (verb && *verb < 2) {
        in.out.emit_own(thread::Commit{queue});
    }
    if (verb && *verb > 0) {
        in.out.translation().layout.awaits_stores |= queue == Queue::tensor_store && !in.take("read");
        in.out.emit_own(machine::op::Wait{queue, *verb == 2 ? in.immediate(0, 0, 1 << 20) : 0});
    }
    return verb.has_value();
}

void translate_arrival(Decoder& in) {
    in.take_one({"arrive"});
    in.ignore({"b64"});
    in.out.emit(
        {flat::MbarrierUpdate{.kind = flat::MbarrierUpdate::Kind::after_copies,
                              .barrier = in.address(0, in.take_space(), AccessKind::load, Engine::mbarrier),
                              .count = in.out.constant(in.take("noinc") ? 1 : 0),
                              .bytes = in.out.constant(0)}});
}

// The fourth operand is how many bytes are read, or a predicate that says that none are.
void translate_small_copy(Decoder& in) {
    in.take_cache_hints();
    const int bytes = in.immediate(2, 4, 16);
    if (in.take_space() != Space::shared || in.take_space() != Space::global || !is_power_of_two(bytes)) {
        in.lacks();
    }
    Slot read = in.count() > 3 ? in.value(3, word_type) : in.out.constant(bytes);
    if (const Symbol* size = in.count() > 3 ? in.symbol_of(in.operand(3)) : nullptr;
        size != nullptr && size->type.dtype == DType::boolean) {
        read = in.out.calculate([bytes](Bits ignores) { return ignores != 0 ? 0 : bytes; }, read);
    }
    in.out.emit(
        {flat::AsyncCopy{in.address(0, Space::shared, AccessKind::delayed_store, Engine::cp_async),
                         in.address(1, Space::global, AccessKind::load, Engine::cp_async), bytes, read}});
}

// [map, {x, y}], or for four rows [map, {x, y0, y1, y2, y3}].
void take_box(Decoder& in, size_t index, AccessKind kind, flat::BulkCopy& copy) {
    const size_t axes = in.take_one({"1d", "2d", "3d", "4d", "5d"}) + 1;
    in.ignore({"tile", "cta_group::1"});
    copy.is_paired = in.take("cta_group::2");
    const bool has_rows = axes == 2 && in.take_any({"tile::gather4", "tile::scatter4"});
    const Operand& box = in.operand(index);
    if (box.kind != Operand::Kind::address || box.parts.size() != 2) {
        in.refuse_operands();
    }
    copy.global = in.address_of(box.parts[0], Space::generic, kind, Engine::tma);
    copy.map_site = in.out.site(AccessKind::load);
    for (const Operand& coordinate : in.elements(box.parts[1], has_rows ? 5 : axes)) {
        copy.coordinates.insert(copy.coordinates.begin(), in.value(coordinate, word_type));
    }
    if (has_rows) {
        copy.rows.assign(copy.coordinates.rbegin() + 1, copy.coordinates.rend());
        copy.coordinates = {in.out.constant(0), copy.coordinates.back()};
    }
    if (axes > 2 && in.take("im2col_no_offs")) {
        copy.im2col_offsets.emplace();
    }
}

void translate_bulk_copy(Decoder& in, bool reduces) {
    in.take_cache_hints();
    const Space target = in.take_space();
    const Space source = in.take_space();
    const bool stays_on_chip = source == Space::shared && !in.has("tensor");
    const bool loads = target == Space::shared && (source == Space::global || stays_on_chip) && !reduces;
    if (!loads && (target != Space::global || source != Space::shared)) {
        in.lacks();
    }
    in.take_one({loads ? "mbarrier::complete_tx::bytes" : "bulk_group"});
    const AccessKind written = reduces ? AccessKind::atomic : AccessKind::store;
    const AccessKind kind = loads ? AccessKind::load : written;
    flat::BulkCopy copy{.shared =
                            in.address(loads ? 0 : 1, Space::shared,
                                       loads ? AccessKind::delayed_store : AccessKind::load, Engine::tma)};
    size_t next = 2;
    if (in.take("tensor")) {
        take_box(in, loads ? 1 : 0, kind, copy);
    } else {
        copy.global = in.address(loads ? 1 : 0, loads ? source : target, kind, Engine::tma);
        copy.bytes = in.value(next++, word_type);
        copy.dtype = reduces ? in.take_type().dtype : DType::uint8;
    }
    if (is_sub_byte(copy.dtype)) {
        in.lacks();
    }
    if (reduces) {
        in.ignore({"noftz"});
        in.out.translation().layout.has_global_atomics = true;
        copy.reduces = take_reduction(in, {copy.dtype});
    }
    if (loads) {
        copy.barrier = in.address(next++, Space::shared, AccessKind::load, Engine::mbarrier);
        if (copy.coordinates.size() > 2 && in.take("im2col")) {
            copy.im2col_offsets = in.values(next++, word_type, copy.coordinates.size() - 2);
        }
        copy.ranks = in.take("multicast::cluster") ? std::optional(in.value(next, word_type)) : std::nullopt;
    }
    in.out.emit({std::move(copy)}, 2048);
}

void translate_copy(Decoder& in) {
    const bool reduces = in.take("reduce");
    in.take_one({"async"});
    const bool is_bulk = in.take("bulk");
    if (is_bulk && in.take("prefetch")) {
        in.take_rest();
        in.skip_operands();
    } else if (translate_group(in, is_bulk ? Queue::tensor_store : Queue::cp_async)) {
        return;
    } else if (is_bulk) {
        translate_bulk_copy(in, reduces);
    } else if (in.take("mbarrier")) {
        translate_arrival(in);
    } else {
        translate_small_copy(in);
    }
}

// Each lane copies a word.
void translate_map_copy(Decoder& in) {
    Builder& out = in.out;
    in.take_rest();
    in.immediate(2, flat::tensor_map_bytes, flat::tensor_map_bytes);
    const Slot offset = out.constant([](int lane) { return static_cast<Bits>(lane) * sizeof(uint32_t); });
    const Slot word = out.temporary();
    in.gather_warp();
    for (const bool stores : {false, true}) {
        flat::Address address = in.address(stores ? 0 : 1, stores ? Space::global : Space::shared,
                                           stores ? AccessKind::store : AccessKind::load);
        address.base = out.calculate([](Bits a, Bits b) { return a + b; }, address.base, offset);
        if (!stores) {
            sync_warp(in, out.constant(machine::all_lanes));
        }
        out.emit({flat::Transfer{address, stores, sizeof(uint32_t), false, {word}}});
    }
    sync_warp(in, out.constant(machine::all_lanes));
}

void translate_tensor_map(Decoder& in) {
    using Map = flat::EncodedMap;
    struct Field {
        size_t offset;
        int bytes;
        int count;
    };
    constexpr auto fields = std::to_array<Field>({{offsetof(Map, address), 8, 1},
                                                  {offsetof(Map, last_axis), 1, 1},
                                                  {offsetof(Map, box), 4, 5},
                                                  {offsetof(Map, extents), 4, 5},
                                                  {offsetof(Map, stride_bytes), 8, 4},
                                                  {offsetof(Map, steps), 1, 5},
                                                  {offsetof(Map, element_type), 1, 1},
                                                  {offsetof(Map, interleave), 1, 1},
                                                  {offsetof(Map, swizzle), 1, 1},
                                                  {offsetof(Map, swizzle_atom), 1, 1},
                                                  {offsetof(Map, fill), 1, 1}});
    if (in.take_one({"replace", "cp_fenceproxy"}) == 1) {
        translate_map_copy(in);
        return;
    }
    const Field field = fields.at(
        in.take_one({"global_address", "rank", "box_dim", "global_dim", "global_stride", "element_stride",
                     "elemtype", "interleave_layout", "swizzle_mode", "swizzle_atomicity", "fill_mode"}));
    in.ignore({"tile", "b1024", "b32", "b64"});
    flat::Address address = in.address(0, in.take_space(), AccessKind::store);
    const int axis = field.count > 1 ? in.immediate(1, 0, field.count - 1) : 0;
    address.offset =
        static_cast<int64_t>(address.offset + field.offset + static_cast<size_t>(axis * field.bytes));
    in.out.emit(
        {flat::Transfer{address, true, field.bytes, false, {in.value(field.count > 1 ? 2 : 1, wide_type)}}});
}

}  // namespace

std::span<const OpcodeFamily> copy_families() {
    static constexpr auto families =
        std::to_array<OpcodeFamily>({{"cp", translate_copy}, {"tensormap", translate_tensor_map}});
    return families;
}

}  // namespace warpglass::ptx
