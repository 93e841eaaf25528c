// CUDA's intrinsics that find a set bit, made of population counts.
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

Expr count_of_bits(const Expr& word) {
    return cast(operation(Op::popcount, {word}), DType::int32);
}

Value first_set_bit(Call& call) {
    const Expr given = to_expr(call.in, call["value"]);
    if (!is_integer(given->dtype)) {
        call.in.fail(Code::dtype,
                     say("Bits can be combined only in integers, and this is {0}. Use `T.reinterpret` first.",
                         name_of(given->dtype)));
    }
    const DType dtype = info(given->dtype).bits == 64 ? DType::uint64 : DType::uint32;
    const Expr word = cast(given, dtype);
    const Expr up_to_first =
        operation(Op::bit_xor, {word, operation(Op::subtract, {word, integer(1, dtype)})});
    return call.in.symbolic(
        select(operation(Op::equal, {word, integer(0, dtype)}), integer(0), count_of_bits(up_to_first)));
}

// PTX manual, "fns": a positive offset counts up from the base, a negative one down, and 0 tests the base.
Value nth_set_bit(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const Expr mask = cast(call.index("mask"), DType::uint32);
    const Expr base = cast(call.index("base"), DType::int32);
    const Expr offset = builder.let("offset", cast(call.index("offset"), DType::int32));
    const Expr one = integer(1, DType::uint32);
    const auto bit = [&](const Expr& place) {
        return operation(Op::shift_left, {one, cast(place, DType::uint32)});
    };
    const auto below = [&](const Expr& place) { return operation(Op::subtract, {bit(place), one}); };
    const Expr downwards = less(offset, 0);
    const Expr searched = select(downwards, operation(Op::bit_or, {below(base), bit(base)}),
                                 select(equal(offset, 0), bit(base), operation(Op::bit_not, {below(base)})));
    const Expr bits = builder.let("bits", operation(Op::bit_and, {mask, searched}));
    const Expr rank = builder.let(
        "rank", select(downwards, count_of_bits(bits) + offset + 1, binary(Op::maximum, offset, integer(1))));
    Expr place = integer(0);
    for (int step = 16; step > 0; step /= 2) {
        const Expr passed = count_of_bits(operation(Op::bit_and, {bits, below(place + step)}));
        place = builder.let("place", select(less(passed, rank), place + step, place));
    }
    const Expr found = both(less(integer(0), rank), operation(Op::less_equal, {rank, count_of_bits(bits)}));
    return call.in.symbolic(select(found, cast(place, DType::uint32), integer(-1, DType::uint32)));
}

constexpr auto bit_search_rows = std::to_array<Builtin>({
    {"__ffs", "value", first_set_bit, "The place of the lowest set bit, counted from 1; 0 if there is none."},
    {"__fns", "mask, base, offset", nth_set_bit,
     "The place of the `offset`-th set bit from `base`, downwards if it is negative; 0xFFFFFFFF if there is "
     "none."},
});

}  // namespace

Builtins bit_search_builtins() {
    return bit_search_rows;
}

}  // namespace warpglass::eval
