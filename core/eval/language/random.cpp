// Random numbers: the Philox4x32-10 generator, counted as cuRAND counts it.
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// The places in each thread's state.
enum Field : uint8_t { seed, sequence, position };

constexpr int philox_rounds = 10;
constexpr std::array<Bits, 2> philox_multipliers{0xD2511F53, 0xCD9E8D57};
constexpr std::array<Bits, 2> philox_key_steps{0x9E3779B9, 0xBB67AE85};

Expr low_word(const Expr& value) {
    return cast(value, DType::uint32);
}

Expr high_word(const Expr& value) {
    return low_word(operation(Op::shift_right, {value, constant(32, DType::uint64)}));
}

// TileLang's number, which counts along x alone, and then the other axes above it.
Expr own_sequence(Call& call) {
    const Builder& builder = *call.in.builder;
    Expr number = integer(0, DType::int64);
    for (size_t axis = builder.thread_extents.size(); axis-- > 0;) {
        const Expr block =
            (number * builder.kernel.grid.at(axis)) + use(builder.kernel.block_indices.at(axis));
        number = simplify((block * builder.thread_extents.at(axis)) + builder.thread_axis(axis));
    }
    if (builder.kernel.threads != builder.thread_extents[0] || !is_constant(builder.kernel.grid[1], 1) ||
        !is_constant(builder.kernel.grid[2], 1)) {
        call.in.span = call.span;
        call.in.warn_of_tilelang(
            say("Each thread gets a sequence of its own here, but TileLang gives the same numbers "
                "to threads and blocks that differ only in y or z. Pass `seq`."));
    }
    return number;
}

Value start_generator(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const std::array fields{call.index("seed"), call.has("seq") ? call.index("seq") : own_sequence(call),
                            call.index("off")};
    builder.random_state = builder.scratch("generator", DType::uint64, Scope::local, {fields.size()});
    for (const Field field : {seed, sequence, position}) {
        builder.emit(
            tile::Store{builder.random_state, {integer(field)}, cast(fields.at(field), DType::uint64)},
            call.row.name);
    }
    return {};
}

std::array<Expr, 4> philox(Builder& builder, std::array<Expr, 4> counter, std::array<Expr, 2> key) {
    const auto mixed = [&](const Expr& product, const Expr& word, const Expr& key_word) {
        return builder.let(
            "mixed", operation(Op::bit_xor, {operation(Op::bit_xor, {high_word(product), word}), key_word}));
    };
    for (int round = 0; round < philox_rounds; ++round) {
        const Expr first = builder.let(
            "product", cast(counter[0], DType::uint64) * constant(philox_multipliers[0], DType::uint64));
        const Expr second = builder.let(
            "product", cast(counter[2], DType::uint64) * constant(philox_multipliers[1], DType::uint64));
        const auto round_key = [&](size_t half) {
            return key.at(half) + constant(philox_key_steps.at(half) * round & 0xFFFFFFFFU, DType::uint32);
        };
        counter = {mixed(second, counter[1], round_key(0)), low_word(second),
                   mixed(first, counter[3], round_key(1)), low_word(first)};
    }
    return counter;
}

Expr next_word(Call& call) {
    Builder& builder = *call.in.builder;
    if (!builder.random_state) {
        call.fail(Code::evaluation,
                  say("`T.{0}` needs `T.rng_init` before it, in the same kernel.", call.row.name));
    }
    const auto field = [&](Field which) { return load(builder.random_state, {integer(which)}); };
    const Expr drawn = builder.let("drawn", field(position));
    builder.emit(tile::Store{builder.random_state, {integer(position)}, drawn + constant(1, DType::uint64)},
                 call.row.name);
    const Expr block = operation(Op::shift_right, {drawn, constant(2, DType::uint64)});
    const std::array words = philox(
        builder, {low_word(block), high_word(block), low_word(field(sequence)), high_word(field(sequence))},
        {low_word(field(seed)), high_word(field(seed))});
    Expr word = words[3];
    for (Bits place = 0; place < 3; ++place) {
        const Expr wanted = operation(Op::bit_and, {low_word(drawn), constant(3, DType::uint32)});
        word = select(operation(Op::equal, {wanted, constant(place, DType::uint32)}), words.at(place), word);
    }
    return builder.let("random", word);
}

// In (0, 1].
Value next_uniform(Call& call) {
    const auto power = [](double value) {
        return constant(from_double(value, DType::float32), DType::float32);
    };
    return call.in.symbolic(operation(
        Op::add,
        {operation(Op::multiply, {cast(next_word(call), DType::float32), power(0x1p-32)}), power(0x1p-33)}));
}

constexpr auto random_rows = std::to_array<Builtin>({
    {"rng_init", "seed, seq=None, off=0, generator='curandStatePhilox4_32_10_t'", start_generator,
     "Starts this thread's Philox generator at position `off` of the sequence `seq`."},
    {"rng_rand", "", [](Call& call) { return call.in.symbolic(next_word(call)); },
     "The generator's next 32 bits."},
    {"rng_rand_float", "bit=32, dist='uniform'", next_uniform,
     "The generator's next float32, uniform in (0, 1]."},
});

}  // namespace

Builtins random_builtins() {
    return random_rows;
}

}  // namespace warpglass::eval
