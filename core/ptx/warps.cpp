// What the lanes of a warp tell each other (PTX manual, "shfl.sync", "vote.sync", "match.sync", "redux.sync",
// "elect.sync" and "movmatrix").
#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

using flat::Columns;
using machine::LaneMask;

Slot gather_members(Decoder& in, size_t index) {
    in.take_one({"sync"});
    const Slot mask = in.value(index, word_type);
    in.gather(mask);
    return mask;
}

// -1 where it is outside the lane's segment.
int source_lane(ShuffleMode mode, int lane, Bits distance, Bits bounds) {
    const auto step = static_cast<int>(distance & 31);
    const auto segment = static_cast<int>((bounds >> 8) & 31);
    const int end = (lane & segment) | (static_cast<int>(bounds & 31) & ~segment);
    const int source =
        std::array{(lane & segment) | (step & ~segment), lane - step, lane + step, lane ^ step}.at(
            static_cast<size_t>(mode));
    return (mode == ShuffleMode::up ? source >= end : source <= end) ? source : -1;
}

// A lane that takes no part gives all ones.
void translate_shuffle(Decoder& in) {
    const auto mode = static_cast<ShuffleMode>(in.take_one({"idx", "up", "down", "bfly"}));
    const Slots inputs{in.value(1, in.take_type()), in.value(2, word_type), in.value(3, word_type)};
    const Slot mask = gather_members(in, 4);
    // Cooperative groups let one lane acquire, and tell the others by a broadcast.
    if (mode == ShuffleMode::index && in.out.translation().layout.has_ordered_atomics) {
        in.out.emit_own(machine::op::SyncWarp{mask});
    }
    const auto shuffled = [mode](const Columns& columns, int lane, LaneMask members) {
        const int source = source_lane(mode, lane, columns[1][lane], columns[2][lane]);
        return source < 0 ? columns[0][lane] : ((members >> source) & 1) != 0 ? columns[0][source] : ~Bits{0};
    };
    in.give(in.out.exchange(shuffled, inputs, mask), [&] {
        return in.out.exchange(
            [mode](const Columns& columns, int lane, LaneMask) {
                return source_lane(mode, lane, columns[1][lane], columns[2][lane]) >= 0;
            },
            inputs, mask);
    });
}

LaneMask lanes_holding(const Bits* values, Bits wanted, int spare, LaneMask members) {
    LaneMask found = 0;
    machine::for_each_lane(members, [&](int lane) {
        found |= static_cast<LaneMask>((values[lane] ^ wanted) << spare == 0) << lane;
    });
    return found;
}

void translate_vote(Decoder& in) {
    const size_t mode = in.take_one({"all", "any", "uni", "ballot"});
    in.take_type();
    const Slot vote = in.value(1, predicate_type);
    in.give(in.out.exchange(
        [mode](const Columns& columns, int, LaneMask members) {
            const LaneMask yes = lanes_holding(columns[0], 1, 0, members);
            return std::array<Bits, 4>{yes == members, yes != 0, yes == members || yes == 0, yes}.at(mode);
        },
        {vote}, gather_members(in, 2)));
}

void translate_match(Decoder& in) {
    const bool needs_all = in.take_one({"any", "all"}) == 1;
    const Type type = in.take_type();
    const Slot value = in.value(1, type);
    const Slot same = in.out.exchange(
        [needs_all, spare = 64 - type.bits()](const Columns& columns, int lane, LaneMask members) {
            const LaneMask found = lanes_holding(columns[0], columns[0][lane], spare, members);
            return needs_all && found != members ? 0 : found;
        },
        {value}, gather_members(in, 2));
    in.give(same, [&] { return in.out.calculate([](Bits lanes) { return lanes != 0; }, same); });
}

void translate_reduction(Decoder& in) {
    const Type type = in.take_type();
    const DType dtype = type.dtype;
    Op op = take_reduction(in, type);
    Slot value = in.value(1, type);
    if (is_float(dtype)) {
        op = in.take("NaN") ? (op == Op::minimum ? Op::minimum_or_nan : Op::maximum_or_nan) : op;
        value = in.take("abs") ? float_operation(in.out, Op::absolute, dtype, {value}) : value;
    }
    in.give(in.out.exchange(
        [op, dtype](const Columns& columns, int lane, LaneMask members) {
            Bits total = from_storage(columns[0][lane], dtype);
            machine::for_each_lane(members & ~machine::lane_bit(lane), [&](int other) {
                total = apply(op, dtype, dtype, std::array{total, from_storage(columns[0][other], dtype)});
            });
            return total;
        },
        {value}, gather_members(in, 2)));
}

void translate_election(Decoder& in) {
    const Slot leader =
        in.out.exchange([](const Columns&, int, LaneMask members) { return machine::first_lane(members); },
                        {}, gather_members(in, 1));
    in.give(leader, [&] {
        return in.out.calculate([](Bits a, Bits b) { return a == b; }, leader,
                                special_register(in, "%laneid"));
    });
}

void translate_active(Decoder& in) {
    in.take_type();
    in.give(in.out.exchange([](const Columns&, int, LaneMask members) { return members; }, {},
                            in.out.constant(machine::all_lanes)));
}

// Lane 4 r + c holds columns 2 c and 2 c + 1 of row r.
void translate_transpose(Decoder& in) {
    for (const std::string_view word : {"m8n8", "trans", "b16"}) {
        in.take_one({word});
    }
    const Slot value = in.value(1, word_type);
    in.gather_warp();
    in.give(in.out.exchange(
        [](const Columns& columns, int lane, LaneMask) {
            const int column = lane / 4;
            const auto half = [&](int row) {
                return (columns[0][(row * 4) + (column / 2)] >> (column % 2 * 16)) & 0xffff;
            };
            return half(lane % 4 * 2) | (half((lane % 4 * 2) + 1) << 16);
        },
        {value}, in.out.constant(machine::all_lanes)));
}

}  // namespace

std::span<const OpcodeFamily> warp_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"shfl", translate_shuffle},
                                                                  {"vote", translate_vote},
                                                                  {"match", translate_match},
                                                                  {"redux", translate_reduction},
                                                                  {"elect", translate_election},
                                                                  {"activemask", translate_active},
                                                                  {"movmatrix", translate_transpose}});
    return families;
}

}  // namespace warpglass::ptx
