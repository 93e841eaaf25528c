// What the lanes of a warp do together: shuffles, reductions, votes and their own barrier.
#include <array>
#include <bit>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

Builder& outside_parallel(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    if (builder.in_parallel()) {
        call.fail(Code::unsupported, say("`T.{0}` needs all lanes of a warp, so it cannot stand inside a "
                                         "`T.Parallel` loop. Index by `T.get_thread_binding()`.",
                                         call.row.name));
    }
    return builder;
}

// Null for all lanes.
Expr mask_of(Call& call) {
    const Expr mask = call.has("mask") ? cast(call.index("mask"), DType::uint32) : nullptr;
    return mask && is_constant(mask, range_of(DType::uint32).high) ? nullptr : mask;
}

Expr emit_shuffle(Call& call, ShuffleMode mode, const Expr& value, const Expr& lane, const Expr& mask = {}) {
    Builder& builder = outside_parallel(call);
    const bool votes = mode == ShuffleMode::ballot;
    const Var result = builder.declare(
        {votes ? "votes" : "shuffled", value->dtype, votes ? range_of(value->dtype) : value->bounds});
    builder.emit(tile::Shuffle{mode, result, value, cast(lane, DType::int32), mask}, call.row.name);
    return use(result);
}

// Within groups narrower than a warp, the source lane is worked out here.
Expr source_lane(ShuffleMode mode, const Expr& own, const Expr& lane, int64_t width) {
    const Expr first = own / width * width;
    if (mode == ShuffleMode::index) {
        return first + (lane % width);
    }
    if (mode == ShuffleMode::up) {
        return select(less(own - lane, first), own, own - lane);
    }
    const Expr other = mode == ShuffleMode::down ? own + lane : binary(Op::bit_xor, own, lane);
    return select(less(other, first + width), other, own);
}

template <ShuffleMode Mode>
Value shuffle(Call& call) {
    const Expr value = to_expr(call.in, call["value"]);
    const Expr lane = cast(call.index(Mode == ShuffleMode::index ? "srcLane" : "delta"), DType::int32);
    const Expr mask = mask_of(call);
    const int64_t width = call.integer("width");
    if (!is_power_of_two(width) || width > warp_size) {
        refuse_value(call.in, call["width"], say("a power of two up to 32"));
    }
    const Expr own = use(outside_parallel(call).kernel.thread_index) % warp_size;
    return call.in.symbolic(width == warp_size ? emit_shuffle(call, Mode, value, lane, mask)
                                               : emit_shuffle(call, ShuffleMode::index, value,
                                                              source_lane(Mode, own, lane, width), mask));
}

// In a block's last warp, if it is short, only lane 0 is sure to meet every value.
template <Op Combine>
Value warp_reduction(Call& call) {
    Interpreter& in = call.in;
    Builder& builder = outside_parallel(call);
    const Expr thread = use(builder.kernel.thread_index);
    const bool is_short = builder.kernel.threads % warp_size != 0;
    Expr total = to_expr(in, call["value"]);
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        const Expr own = builder.let("partial", total);
        const Expr other = emit_shuffle(call, ShuffleMode::butterfly, own, integer(distance));
        total = to_expr(in, device_operation(in, Combine, in.symbolic(own), in.symbolic(other)));
        if (is_short) {
            total = select(less(binary(Op::bit_xor, thread, integer(distance)), builder.kernel.threads),
                           total, cast(own, total->dtype));
        }
    }
    if (!is_short) {
        return in.symbolic(total);
    }
    in.span = call.span;
    in.warn_of_tilelang(
        say("The block's last warp has only {0} lanes, and TileLang also combines those that it lacks. "
            "Launch a multiple of 32 threads.",
            builder.kernel.threads % warp_size));
    return in.symbolic(emit_shuffle(call, ShuffleMode::index, total, integer(0)));
}

Expr votes_for(Call& call, bool wanted) {
    const Expr holds = to_condition(call.in, call["predicate"]);
    return emit_shuffle(call, ShuffleMode::ballot,
                        cast(wanted ? holds : operation(Op::logical_not, {holds}), DType::uint32), integer(0),
                        mask_of(call));
}

Value ballot(Call& call) {
    return call.in.symbolic(cast(votes_for(call, true), DType::uint64));
}

template <bool All>
Value vote(Call& call) {
    return call.in.symbolic(
        cast(operation(All ? Op::equal : Op::not_equal, {votes_for(call, !All), integer(0, DType::uint32)}),
             DType::int32));
}

Expr lanes_where(Call& call, const Expr& holds, const Expr& mask) {
    return emit_shuffle(call, ShuffleMode::ballot, cast(holds, DType::uint32), integer(0), mask);
}

// Its mask is filled in once the branches around it are known.
Value active_lanes(Call& call) {
    return call.in.symbolic(cast(lanes_where(call, boolean(true), {}), DType::uint64));
}

// Lanes match if they vote alike on every bit in which values can differ.
template <bool All>
Value matching_lanes(Call& call) {
    Builder& builder = outside_parallel(call);
    const Expr given = to_expr(call.in, call["value"]);
    const bool is_wide = info(given->dtype).bits == 64;
    const DType word = is_wide ? DType::uint64 : DType::uint32;
    const Expr value =
        builder.let("matched", is_float(given->dtype)
                                   ? reinterpret(cast(given, is_wide ? DType::float64 : DType::float32), word)
                                   : cast(given, word));
    const bool is_bounded = !is_float(given->dtype) && !is_wide && given->bounds.low >= 0;
    const int bits = is_bounded ? static_cast<int>(std::bit_width(static_cast<uint64_t>(given->bounds.high)))
                                : info(word).bits;
    const Expr mask = mask_of(call);
    const Expr present = lanes_where(call, boolean(true), mask);
    Expr alike = present;
    for (int bit = 0; bit < bits; ++bit) {
        const Expr is_set =
            operation(Op::not_equal,
                      {operation(Op::bit_and, {value, constant(Bits{1} << bit, word)}), integer(0, word)});
        const Expr votes = lanes_where(call, is_set, mask);
        alike = builder.let(
            "alike", operation(Op::bit_and, {alike, select(is_set, votes, operation(Op::bit_not, {votes}))}));
    }
    call.in.span = call.span;
    call.in.remark(Severity::note, Code::slow_path,
                   say("`T.{0}` is carried out by {1} votes: one for each bit of the value, and one more.",
                       call.row.name, bits + 1));
    return call.in.symbolic(
        All ? select(operation(Op::equal, {alike, present}), present, integer(0, DType::uint32)) : alike);
}

// The iterations of a T.Parallel are independent, so there is nothing to order.
Value synchronise_warp(Call& call) {
    const Expr mask = mask_of(call);
    if (call.in.builder->in_parallel()) {
        call.in.note_unused(
            say("`T.sync_warp` orders nothing here: the iterations of `T.Parallel` belong to no lane."));
    } else {
        call.in.builder->emit(SyncWarp{mask}, call.row.name);
    }
    return {};
}

constexpr std::string_view shuffle_signature = "value, delta, width=32, mask=0xFFFFFFFF";

constexpr auto warp_rows = std::to_array<Builtin>({
    {"shfl_sync", "value, srcLane, width=32, mask=0xFFFFFFFF", shuffle<ShuffleMode::index>,
     "Another lane's value."},
    {"shfl_up", shuffle_signature, shuffle<ShuffleMode::up>, "The value of the lane `delta` below."},
    {"shfl_down", shuffle_signature, shuffle<ShuffleMode::down>, "The value of the lane `delta` above."},
    {"shfl_xor", shuffle_signature, shuffle<ShuffleMode::butterfly>,
     "The value of the lane whose number differs in the bits of `delta`."},
    {"tvm_warp_shuffle", "mask, value, srcLane, width=32, warp_size=32", shuffle<ShuffleMode::index>,
     "`shfl_sync` with the mask first."},
    {"tvm_warp_shuffle_up", "mask, value, delta, width=32, warp_size=32", shuffle<ShuffleMode::up>,
     "`shfl_up` with the mask first."},
    {"tvm_warp_shuffle_down", "mask, value, delta, width=32, warp_size=32", shuffle<ShuffleMode::down>,
     "`shfl_down` with the mask first."},
    {"warp_reduce_sum", "value", warp_reduction<Op::add>, "The sum over the warp, in every lane."},
    {"warp_reduce_max", "value", warp_reduction<Op::maximum>,
     "The largest value in the warp, in every lane."},
    {"warp_reduce_min", "value", warp_reduction<Op::minimum>,
     "The smallest value in the warp, in every lane."},
    {"warp_reduce_bitand", "value", warp_reduction<Op::bit_and>, "The bits that every lane has."},
    {"warp_reduce_bitor", "value", warp_reduction<Op::bit_or>, "The bits that any lane has."},
    {"any_sync", "predicate, mask=0xFFFFFFFF", vote<false>,
     "1 if the predicate holds in any lane of the warp, else 0."},
    {"all_sync", "predicate, mask=0xFFFFFFFF", vote<true>,
     "1 if the predicate holds in every lane of the warp, else 0."},
    {"ballot_sync", "predicate, mask=0xFFFFFFFF", ballot,
     "One bit for each lane in which the predicate holds."},
    {"ballot", "predicate, mask=0xFFFFFFFF", ballot, "Another name of `ballot_sync`."},
    {"activemask", "", active_lanes, "One bit for each lane that the branches around it let through."},
    {"match_any_sync", "value, mask=0xFFFFFFFF", matching_lanes<false>,
     "One bit for each lane whose value has the same bits as this lane's."},
    {"match_all_sync", "value, mask=0xFFFFFFFF", matching_lanes<true>,
     "The mask if all its lanes have the same value, else 0."},
    {"sync_warp", "mask=None", synchronise_warp,
     "Waits for the lanes of the mask, and orders their accesses."},
});

}  // namespace

Builtins warp_builtins() {
    return warp_rows;
}

}  // namespace warpglass::eval
