// Loads, stores, atomics, fences and addresses (PTX manual, "Data Movement and Conversion Instructions" and
// "Memory Consistency Model").
#include <algorithm>

#include "core/ir/enum_facts.h"
#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

using flat::Space;
using Update = std::function<Bits(Bits, Bits, Bits)>;

constexpr int widest_access_bits = 256;
constexpr Bits rank_bits = Bits{0xff} << flat::rank_shift;

std::optional<MemoryOrder> take_order(Decoder& in) {
    const std::optional<size_t> index =
        in.take_any({"relaxed", "acquire", "release", "acq_rel", "sc", "volatile"});
    return index ? std::optional(static_cast<MemoryOrder>(*index % memory_order_names.size())) : std::nullopt;
}

// Whether it is narrower than the GPU.
bool take_scope(Decoder& in) {
    return in.take_any({"cta", "cluster", "gpu", "sys", "gl"}).value_or(2) < 2;
}

Type take_stored_type(Decoder& in, int count) {
    const Type type = in.take_type();
    if (type.bits() < 8 || type.dtype == DType::boolean || type.bits() * count > widest_access_bits) {
        in.lacks();
    }
    return type;
}

// One for each element of a vector.
void emit_atomics(Builder& out, flat::Atomic atomic, Type type, const Slots& operands, const Slots& results) {
    flat::Layout& layout = out.translation().layout;
    layout.has_global_atomics |=
        atomic.address.space == Space::generic || atomic.address.space == Space::global;
    layout.has_ordered_atomics |= atomic.order != MemoryOrder::relaxed;
    Slots previous;
    for (const Slot operand : operands) {
        atomic.operands[0] = operand;
        atomic.previous = previous.emplace_back(out.temporary());
        out.emit({atomic});
        atomic.address.offset = static_cast<int64_t>(static_cast<Bits>(atomic.address.offset) + atomic.bytes);
    }
    for (size_t index = 0; index < results.size(); ++index) {
        out.move(results[index],
                 type.is_signed() ? out.calculate(Extend(type), previous[index]) : previous[index]);
    }
}

// A kernel's parameters are known, so their loads become constants.
bool fold_load(Decoder& in, const flat::Transfer& load, Type type) {
    const flat::Address& address = load.address;
    const std::optional<Bits> bits =
        address.space == Space::constant && address.base == in.out.constant(0) && load.values.size() == 1
            ? in.out.placement().constant_at(address.offset, load.element_bytes)
            : std::nullopt;
    if (bits) {
        in.out.copy(load.values.front(), in.out.constant(type.is_signed() ? Extend(type)(*bits) : *bits));
    }
    return bits.has_value();
}

// st.async and red.async
void complete_on_barrier(Decoder& in, Space space, int bytes) {
    in.out.emit({flat::MbarrierUpdate{.kind = flat::MbarrierUpdate::Kind::complete_bytes,
                                      .barrier = in.address(2, space, AccessKind::load, Engine::mbarrier),
                                      .count = in.out.constant(0),
                                      .bytes = in.out.constant(bytes)}});
}

bool take_async(Decoder& in) {
    return in.has("mbarrier::complete_tx::bytes") && in.take("async") &&
           in.take("mbarrier::complete_tx::bytes");
}

// st.bulk stores zeros, as a loop of the thread's own stores would.
void translate_clearing(Decoder& in) {
    Builder& out = in.out;
    constexpr int step = sizeof(Bits);
    in.ignore({"weak"});
    flat::Address address = in.address(0, in.take_space(), AccessKind::store);
    const Slot size = in.value(1, word_type);
    in.immediate(2, 0, 0);
    const Slot done = out.temporary();
    const Label again = out.new_label();
    const Label end = out.new_label();
    out.copy(done, out.constant(0));
    out.place(again);
    out.jump(end, out.calculate([](Bits a, uint32_t b) { return a < b; }, done, size), false);
    address.base = out.calculate(std::plus<Bits>(), address.base, done);
    out.emit({flat::Transfer{address, true, step, false, {out.constant(0)}}});
    out.copy(done, out.calculate([](Bits a) { return a + step; }, done));
    out.jump(again);
    out.place(end);
}

// ld, ldu and st. One that is volatile or has an order is an atomic access.
void translate_access(Decoder& in) {
    const bool stores = in.family() == "st";
    if (stores && in.take("bulk")) {
        translate_clearing(in);
        return;
    }
    const bool is_async = stores && take_async(in);
    const std::optional<MemoryOrder> order = take_order(in);
    const bool is_narrow = take_scope(in);
    in.ignore({"weak", "mmio"});
    in.take_cache_hints();
    const Space space = in.take_space();
    const bool is_wide = in.take("b128");
    const int count = is_wide ? 2 : in.take_vector();
    const Type type = is_wide ? wide_type : take_stored_type(in, count);
    const auto registers = [&] { return stores ? in.values(1, type, count) : in.targets(0, count); };
    const Slots slots = is_wide ? in.halves(stores ? 1 : 0) : registers();
    const int bytes = type.bits() / 8;
    if (order) {
        emit_atomics(in.out,
                     {.address = in.address(stores ? 0 : 1, space,
                                            stores ? AccessKind::atomic : AccessKind::atomic_load),
                      .kind = stores ? AtomicOp::store : AtomicOp::load,
                      .order = *order,
                      .is_narrow = is_narrow,
                      .bytes = bytes,
                      .update = [stores](Bits old, Bits value, Bits) { return stores ? value : old; }},
                     type, slots, stores ? Slots() : slots);
    } else {
        const flat::Transfer transfer{
            in.address(stores ? 0 : 1, space, stores ? AccessKind::store : AccessKind::load), stores, bytes,
            type.is_signed(), slots};
        if (stores || !fold_load(in, transfer, type)) {
            in.out.emit({transfer});
        }
    }
    if (is_async) {
        complete_on_barrier(in, space, bytes * count);
    }
}

Update take_update(Decoder& in, Type type) {
    const Extend extend(type);
    if (in.take("cas")) {
        return [extend](Bits old, Bits wanted, Bits value) {
            return extend(old) == extend(wanted) ? value : old;
        };
    }
    if (in.take("exch")) {
        return [](Bits, Bits value, Bits) { return value; };
    }
    if (const std::optional<size_t> way = in.take_any({"inc", "dec"})) {
        return [extend, rises = *way == 0](Bits old, Bits limit, Bits) {
            const Bits after_rise = old >= extend(limit) ? 0 : old + 1;
            const Bits after_fall = old == 0 || old > extend(limit) ? limit : old - 1;
            return rises ? after_rise : after_fall;
        };
    }
    return [type, op = take_reduction(in, type), dither = in.out.dither()](Bits old, Bits value, Bits) {
        const int bits = type.element_bits();
        Bits result = 0;
        for (int shift = 0; shift < type.bits(); shift += bits) {
            const std::array operands{from_storage(old >> shift, type.dtype),
                                      from_storage(value >> shift, type.dtype)};
            const Bits element = dither != nullptr ? dither->applied(op, type.dtype, operands)
                                                   : apply(op, type.dtype, type.dtype, operands);
            result |= element << (64 - bits) >> (64 - bits - shift);
        }
        return result;
    };
}

// A kernel that never looks at what an atomic finds cannot know that a release came first, though it does in
// the simulator's order of blocks. So such an atomic does not acquire.
void translate_atomic(Decoder& in) {
    const size_t first = in.family() == "atom" ? 1 : 0;
    const bool is_async = first == 0 && take_async(in);
    const bool is_read = first == 1 && in.is_result_read();
    const MemoryOrder order = take_order(in).value_or(MemoryOrder::relaxed);
    const MemoryOrder blind = releases(order) ? MemoryOrder::release : MemoryOrder::relaxed;
    const bool is_narrow = take_scope(in);
    in.ignore({"noftz"});
    in.take_cache_hints();
    const Space space = in.take_space();
    const int count = in.take_vector();
    const Type type = take_stored_type(in, count);
    std::optional<uint8_t> neutral_byte;
    if (!is_read && (in.has("and") || in.has("or") || in.has("xor"))) {
        neutral_byte = in.has("and") ? 0xff : 0;
    }
    const Slot second = in.has("cas") ? in.value(first + 2, type) : in.out.constant(0);
    emit_atomics(in.out,
                 {.address = in.address(first, space, AccessKind::atomic),
                  .order = is_read ? order : blind,
                  .is_narrow = is_narrow,
                  .bytes = type.bits() / 8,
                  .update = take_update(in, type),
                  .operands = {0, second},
                  .neutral_byte = neutral_byte},
                 type, in.values(first + 1, type, count), first == 1 ? in.targets(0, count) : Slots());
    if (is_async) {
        complete_on_barrier(in, space, type.bits() / 8);
    }
}

// Tensor maps and new mbarriers are seen as soon as a barrier orders them, so their fences do nothing here.
void translate_fence(Decoder& in) {
    const bool is_proxy = in.take("proxy");
    const bool is_async = is_proxy && in.take_any({"async", "async::generic"});
    const bool is_idle =
        is_proxy ? in.take_any({"alias", "tensormap::generic"}).has_value() : in.take("mbarrier_init");
    if (is_proxy && !is_async && !is_idle) {
        in.lacks();
    }
    in.take_starting("sync_restrict::");
    in.take_space();
    const flat::Fence fence{take_order(in).value_or(MemoryOrder::acq_rel), take_scope(in)};
    if (is_async) {
        in.out.emit_own(thread::ProxyFence{});
    } else if (is_idle) {
        in.skip_operands();
    } else {
        in.out.translation().layout.has_fences = true;
        in.out.translation().layout.has_ordered_atomics = true;
        in.out.emit({fence});
    }
}

void translate_address(Decoder& in) {
    const bool leaves_generic = in.take("to");
    const Space space = in.take_space();
    const Bits window = in.out.placement().window_of(space);
    const Slot value = in.value(1, in.take_type());
    if (space == Space::global) {
        in.give(value);
    } else {
        in.give(in.out.calculate(
            [window, leaves_generic](uint32_t low) { return leaves_generic ? low : window + low; }, value));
    }
}

void translate_space_test(Decoder& in) {
    const bool is_own = in.has("shared") || in.has("shared::cta");
    const Space space = in.take_space();
    const Bits window = in.out.placement().window_of(space);
    const Bits constants = in.out.placement().window_of(Space::constant);
    in.give(in.out.calculate(
        [=](Bits address, Bits rank) {
            const Bits high = address >> 32 << 32;
            if (space == Space::global) {
                return high != flat::shared_window && high != flat::local_window && high != constants;
            }
            return high == window && (!is_own || (address - high) >> flat::rank_shift == rank);
        },
        in.value(1, wide_type), rank_slot));
}

// mapa and getctarank. Shared and generic addresses have the rank in the same bits.
void translate_rank(Decoder& in) {
    in.take_space();
    const Slot address = in.value(1, in.take_type());
    if (in.family() == "mapa") {
        in.give(with_rank(in.out, address, in.value(2, word_type)));
    } else {
        in.give(in.out.calculate([](Bits a) { return (a & rank_bits) >> flat::rank_shift; }, address));
    }
}

// These change only the time, and one launch has nothing to wait for.
void translate_hint(Decoder& in) {
    in.take_rest();
    in.skip_operands();
    if (in.family() == "createpolicy") {
        in.give(in.out.constant(0));
    }
}

}  // namespace

Slot with_rank(Builder& out, Slot address, Slot rank) {
    return out.calculate([](Bits a, uint8_t b) { return (a & ~rank_bits) | (Bits{b} << flat::rank_shift); },
                         address, rank);
}

Op take_reduction(Decoder& in, Type type) {
    constexpr std::array operations{Op::add, Op::minimum, Op::maximum, Op::bit_and, Op::bit_or, Op::bit_xor};
    return operations.at(is_float(type.dtype) ? in.take_one({"add", "min", "max"})
                                              : in.take_one({"add", "min", "max", "and", "or", "xor"}));
}

std::span<const OpcodeFamily> memory_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"ld", translate_access},
                                                                  {"ldu", translate_access},
                                                                  {"st", translate_access},
                                                                  {"atom", translate_atomic},
                                                                  {"red", translate_atomic},
                                                                  {"fence", translate_fence},
                                                                  {"membar", translate_fence},
                                                                  {"cvta", translate_address},
                                                                  {"isspacep", translate_space_test},
                                                                  {"mapa", translate_rank},
                                                                  {"getctarank", translate_rank},
                                                                  {"prefetch", translate_hint},
                                                                  {"prefetchu", translate_hint},
                                                                  {"applypriority", translate_hint},
                                                                  {"createpolicy", translate_hint},
                                                                  {"nanosleep", translate_hint},
                                                                  {"pmevent", translate_hint},
                                                                  {"griddepcontrol", translate_hint}});
    return families;
}

}  // namespace warpglass::ptx
