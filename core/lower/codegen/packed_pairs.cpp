#include "core/lower/codegen/packed_pairs.h"

#include <algorithm>
#include <cmath>

#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/lower/storage.h"
#include "core/types/packed.h"

namespace warpglass {
namespace {

constexpr int largest_paired_value = 512;

Expr word(Bits bits) {
    return constant(bits, DType::uint32);
}
Expr twice(double value, DType dtype) {
    return word(from_double(value, dtype) * 0x10001);
}
Expr masked(const Expr& value, Bits mask) {
    return operation(Op::bit_and, {value, word(mask)});
}
Expr shifted_up(const Expr& value, int bits) {
    return operation(Op::shift_left, {value, word(bits)});
}

DType bits_type(DType dtype) {
    const int bits = storage_bits(dtype);
    return bits == 4 ? DType::uint4 : bits == 8 ? DType::uint8 : bits == 16 ? DType::uint16 : DType::uint32;
}

Expr bits_of(const Expr& value) {
    return cast(reinterpret(value, bits_type(value->dtype)), DType::uint32);
}

// A float that is exactly an integer plus a whole constant, and 0 only as +0.
struct Whole {
    Expr integer;
    int64_t offset = 0;
};

std::optional<Whole> as_whole(const Expr& value) {
    const double exact = std::ldexp(1.0, info(value->dtype).mantissa_bits);
    std::optional<Whole> whole;
    if (is_operation(value, Op::cast)) {
        const Expr& source = value->arguments[0];
        whole = is_float(source->dtype)     ? as_whole(source)
                : is_integer(source->dtype) ? std::optional(Whole{source})
                                            : std::nullopt;
    } else if ((is_operation(value, Op::add) || is_operation(value, Op::subtract)) &&
               value->arguments[1]->kind == ExprKind::constant) {
        const double term = to_double(value->arguments[1]->bits, value->dtype);
        whole = term == std::floor(term) && std::fabs(term) < exact ? as_whole(value->arguments[0])
                                                                    : std::nullopt;
        if (whole) {
            whole->offset += static_cast<int64_t>(value->op == Op::add ? term : -term);
        }
    }
    const auto fits = [&](int64_t end) {
        return std::fabs(static_cast<double>(end) + static_cast<double>(whole->offset)) < exact;
    };
    return whole && fits(whole->integer->bounds.low) && fits(whole->integer->bounds.high) ? whole
                                                                                          : std::nullopt;
}

// The value at two neighbouring iterations, as one word.
class Pairing {
public:
    Pairing(const Target& target, const thread::For& loop)
        : target_(target),
          counter_(loop.variable),
          pair_(make_index("pair", as_integer(loop.stop).value() / 2)) {}

    const Var& pair() const { return pair_; }
    Expr at(const Expr& value, int half) const {
        return simplify(substitute(value, counter_, use(pair_) * 2 + half));
    }

    // Null where it would gain nothing. The CUDA compiler pairs a bare cast to 16 bits by itself.
    Expr packed(const Expr& value) {
        if (storage_bits(value->dtype) == 8) {
            return is_operation(value, Op::cast) ? converted(value) : nullptr;
        }
        return row_for(Op::multiply_add, value->dtype) != nullptr ? computed(value) : nullptr;
    }

    // Words are moved whole, since the CUDA compiler does not undo a split into halves.
    thread::Address new_word(const std::string& name) {
        const BufferRef buffer = make_buffer(name, DType::uint32, Scope::local, {1});
        preparation.push_back({thread::Declare{buffer}});
        return {buffer, integer(0)};
    }

    thread::Block preparation;
    std::vector<std::string> opcodes;

private:
    const PackedOp* row_for(Op scalar, DType dtype) const {
        const PackedOp* row = find_packed(scalar, dtype);
        return row != nullptr && row->compute_capability <= target_.compute_capability ? row : nullptr;
    }

    Expr applied(const PackedOp& row, std::vector<Expr> operands) {
        add_once(opcodes, std::string(row.opcode));
        return operation(row.op, std::move(operands));
    }

    Expr fused(DType dtype, const Expr& a, const Expr& b, const Expr& c) {
        return applied(*row_for(Op::multiply_add, dtype), {a, b, c});
    }

    Expr operand(const Expr& value) {
        if (value->buffer && value->buffer->scope == Scope::local) {
            const Expr first = at(value->arguments[0], 0);
            if (provably_multiple(first, 2) && provably_equal(at(value->arguments[0], 1), first + 1)) {
                const thread::Address held = new_word(value->buffer->name + "_pair");
                preparation.push_back({thread::Move{held, {value->buffer, first}, 4}});
                return load(held.buffer, {held.index});
            }
        }
        Expr both = computed(value);
        both = !both && is_operation(value, Op::cast) ? converted(value) : both;
        return both ? both
                    : operation(Op::bit_or, {bits_of(at(value, 0)), shifted_up(bits_of(at(value, 1)), 16)});
    }

    Expr converted(const Expr& value) {
        const Expr& source = value->arguments[0];
        const PackedOp* row = row_for(Op::cast, value->dtype);
        if (row == nullptr || !is_float(source->dtype) || source->dtype == DType::float64) {
            return nullptr;
        }
        const Expr wide = bits_of(cast(source, DType::float32));
        return applied(*row, {at(wide, 0), at(wide, 1)});
    }

    // A float32 has over twice the digits of these, so rounding through it is rounding once.
    Expr computed(const Expr& value) {
        const DType dtype = value->dtype;
        if (value->kind != ExprKind::operation || !depends_on(value, counter_)) {
            return nullptr;
        }
        if (const std::optional<Whole> whole = as_whole(value)) {
            if (Expr both = from_integers(*whole, dtype)) {
                return both;
            }
        }
        const std::vector<Expr>& parts = value->arguments;
        switch (value->op) {
        case Op::add:
        case Op::subtract:
        case Op::multiply: {
            const Expr left = operand(parts[0]);
            const Expr right = operand(parts[1]);
            return value->op == Op::multiply
                       ? fused(dtype, left, right, twice(-0.0, dtype))
                       : fused(dtype, right, twice(value->op == Op::add ? 1 : -1, dtype), left);
        }
        case Op::cast:
            return parts[0]->dtype == DType::float4_e2m1 ? from_e2m1(parts[0], dtype) : nullptr;
        default:
            return nullptr;
        }
    }

    // Each half gets its nibble in its lowest bits. Where they were one byte, the CUDA compiler finds that
    // byte again.
    Expr spread_nibbles(const Expr& bits) const {
        const Expr byte =
            operation(Op::bit_or, {masked(at(bits, 0), 15), shifted_up(masked(at(bits, 1), 15), 4)});
        return operation(Op::multiply, {byte, word(0x1001)});
    }

    // An integer in the mantissa of 2^m is 2^m more than itself.
    Expr from_integers(const Whole& whole, DType dtype) {
        const auto [low, high] = whole.integer->bounds;
        const int64_t base = int64_t{1} << info(dtype).mantissa_bits;
        const int64_t lift =
            low >= 0 ? 0
                     : static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max(-low, high + 1))));
        const auto span = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(high + lift + 1)));
        const int64_t mask = (low >= 0 ? span : 2 * lift) - 1;
        if (mask >= base || std::abs(whole.offset - base - lift) > 2 * base) {
            return nullptr;
        }
        const Expr bits = cast(whole.integer, DType::uint32);
        const Expr spread =
            mask < 16 ? spread_nibbles(bits)
                      : operation(Op::bit_or, {masked(at(bits, 0), 0xffff), shifted_up(at(bits, 1), 16)});
        const Expr biased =
            applied(*find_packed(Op::masked_xor),
                    {spread, word(mask * 0x10001), twice(static_cast<double>(base + lift), dtype)});
        return fused(dtype, biased, twice(1, dtype),
                     twice(static_cast<double>(whole.offset - base - lift), dtype));
    }

    // With its fields in the lowest places of the wider ones, it is off by a power of two, subnormal or not.
    Expr from_e2m1(const Expr& source, DType dtype) {
        const DTypeInfo& wide = info(dtype);
        const Expr spread = spread_nibbles(bits_of(source));
        const Expr placed =
            operation(Op::bit_or, {shifted_up(masked(spread, 0x70007), wide.mantissa_bits - 1),
                                   shifted_up(masked(spread, 0x80008), 12)});
        return fused(dtype, placed, twice(std::ldexp(1.0, (1 << (wide.exponent_bits - 1)) - 2), dtype),
                     twice(-0.0, dtype));
    }

    const Target& target_;
    Var counter_;
    Var pair_;
};

// The loop's one store, with the names before it written out. Nothing unless each iteration has the next
// register and reads no other of that array.
std::optional<thread::Store> only_store(const thread::For& loop) {
    const auto* last = loop.body.empty() ? nullptr : std::get_if<thread::Store>(&loop.body.back().node);
    const int64_t trips = as_integer(loop.stop).value_or(0);
    if (last == nullptr || last->target.buffer->scope != Scope::local || !is_float(last->value->dtype) ||
        storage_bits(last->value->dtype) > 16 || !loop.unrolled || loop.step != 1 ||
        !is_constant(loop.start, 0) || trips < 2 || trips % 2 != 0) {
        return std::nullopt;
    }
    thread::Store store = *last;
    for (auto earlier = loop.body.rbegin() + 1; earlier != loop.body.rend(); ++earlier) {
        const auto* let = std::get_if<thread::Let>(&earlier->node);
        if (let == nullptr || store.value->size > largest_paired_value ||
            store.target.index->size > largest_paired_value) {
            return std::nullopt;
        }
        store.value = substitute(store.value, let->variable, let->value);
        store.target.index = simplify(substitute(store.target.index, let->variable, let->value));
    }
    const Expr first = simplify(store.target.index - use(loop.variable));
    bool is_apart = store.value->size <= largest_paired_value && !first->reads_memory &&
                    !depends_on(first, loop.variable) && provably_multiple(first, 2);
    for_each_node(is_apart ? store.value : first, [&](const Expr& node) {
        is_apart = is_apart && (node->buffer != store.target.buffer ||
                                provably_equal(node->arguments[0], store.target.index));
    });
    return is_apart ? std::optional(store) : std::nullopt;
}

void pair_up(thread::For& loop, Span outer, const Context& context) {
    const std::optional<thread::Store> store = only_store(loop);
    if (!store) {
        return;
    }
    Pairing pairing(context.target, loop);
    const Expr packed = pairing.packed(store->value);
    if (!packed) {
        return;
    }
    const Span span = loop.body.back().span.line != 0 ? loop.body.back().span : outer;
    const DType dtype = store->value->dtype;
    const thread::Address both = pairing.new_word("both");
    loop.body = std::move(pairing.preparation);
    append(loop.body,
           {{thread::Store{both, packed}},
            {thread::Move{
                {store->target.buffer, pairing.at(store->target.index, 0)}, both, storage_bits(dtype) / 4}}});
    std::ranges::for_each(loop.body, [&](thread::Statement& statement) { statement.span = span; });
    loop.variable = pairing.pair();
    loop.stop = integer(loop.variable->bounds.high + 1);
    context.remarks.explain_kernel(say("On line {0}, two {1} values are made at a time, by {2}.", span.line,
                                       name_of(dtype), join(pairing.opcodes)),
                                   &Rules::packed_pairs);
}

}  // namespace

thread::Kernel pack_pairs(thread::Kernel kernel, const Context& context) {
    walk_statements(kernel.body, [&](thread::Statement& statement) {
        if (auto* loop = std::get_if<thread::For>(&statement.node);
            loop != nullptr && context.rules.packed_pairs) {
            pair_up(*loop, statement.span, context);
        }
    });
    return kernel;
}

}  // namespace warpglass
