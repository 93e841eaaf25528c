// Random numbers: the Philox4x32-10 generator, counted as cuRAND counts it.
#include <array>
#include <numbers>

#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

// The places in each thread's state.
enum Field : uint8_t { seed, sequence, position, after_spare };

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
                            call.index("off"), integer(0)};
    builder.random_state = builder.scratch("generator", DType::uint64, Scope::local, {fields.size()});
    for (const Field field : {seed, sequence, position, after_spare}) {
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

Expr field_of(Call& call, Field which) {
    if (!call.in.builder->random_state) {
        call.fail(Code::evaluation,
                  say("`T.{0}` needs `T.rng_init` before it, in the same kernel.", call.row.name));
    }
    return load(call.in.builder->random_state, {integer(which)});
}

void set_field(Call& call, Field which, const Expr& value) {
    call.in.builder->emit(tile::Store{call.in.builder->random_state, {integer(which)}, value}, call.row.name);
}

Expr word_at(Call& call, const Expr& drawn) {
    const Expr block = operation(Op::shift_right, {drawn, constant(2, DType::uint64)});
    const Expr number = field_of(call, sequence);
    const Expr key = field_of(call, seed);
    const std::array words =
        philox(*call.in.builder, {low_word(block), high_word(block), low_word(number), high_word(number)},
               {low_word(key), high_word(key)});
    Expr word = words[3];
    for (Bits place = 0; place < 3; ++place) {
        const Expr wanted = operation(Op::bit_and, {low_word(drawn), constant(3, DType::uint32)});
        word = select(operation(Op::equal, {wanted, constant(place, DType::uint32)}), words.at(place), word);
    }
    return call.in.builder->let("random", word);
}

Expr next_word(Call& call) {
    const Expr drawn = call.in.builder->let("drawn", field_of(call, position));
    set_field(call, position, drawn + constant(1, DType::uint64));
    return word_at(call, drawn);
}

Expr single(double value) {
    return constant(from_double(value, DType::float32), DType::float32);
}

// In (0, top].
Expr uniform(const Expr& word, double top) {
    return operation(Op::add, {operation(Op::multiply, {cast(word, DType::float32), single(top * 0x1p-32)}),
                               single(top * 0x1p-33)});
}

// Box and Muller's method makes two values of two words. The second is spare until the next call, which
// finds the words again just before `after_spare`.
Expr next_normal(Call& call) {
    Builder& builder = *call.in.builder;
    const auto wide = [](Bits value) { return constant(value, DType::uint64); };
    const Expr has_spare =
        builder.let("has_spare", operation(Op::not_equal, {field_of(call, after_spare), wide(0)}));
    const Expr end = builder.let(
        "drawn", select(has_spare, field_of(call, after_spare), field_of(call, position) + wide(2)));
    set_field(call, position, select(has_spare, field_of(call, position), end));
    set_field(call, after_spare, select(has_spare, wide(0), end));
    const Expr logarithm = operation(Op::log, {uniform(word_at(call, end - wide(2)), 1)});
    const Expr radius = operation(Op::sqrt, {operation(Op::multiply, {single(-2), logarithm})});
    const Expr angle = uniform(word_at(call, end - wide(1)), 2 * std::numbers::pi);
    return operation(Op::multiply,
                     {radius, select(has_spare, operation(Op::cos, {angle}), operation(Op::sin, {angle}))});
}

Value next_random_float(Call& call) {
    const std::string kind = call.text("dist");
    if (kind != "uniform" && kind != "normal") {
        refuse_value(call.in, call["dist"], say("`'uniform'` or `'normal'`"));
    }
    return call.in.symbolic(kind == "normal" ? next_normal(call) : uniform(next_word(call), 1));
}

constexpr auto random_rows = std::to_array<Builtin>({
    {"rng_init", "seed, seq=None, off=0, generator='curandStatePhilox4_32_10_t'", start_generator,
     "Starts this thread's Philox generator at position `off` of the sequence `seq`."},
    {"rng_rand", "", [](Call& call) { return call.in.symbolic(next_word(call)); },
     "The generator's next 32 bits."},
    {"rng_rand_float", "bit=32, dist='uniform'", next_random_float,
     "The generator's next float32: uniform in (0, 1], or with `dist='normal'` standard normal."},
});

}  // namespace

Builtins random_builtins() {
    return random_rows;
}

}  // namespace warpglass::eval
