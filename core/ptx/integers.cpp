// PTX manual, "Integer Arithmetic Instructions" and "Extended-Precision Integer Arithmetic Instructions".
#include <algorithm>

#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

__extension__ using Huge = __int128;
__extension__ using UnsignedHuge = unsigned __int128;

Type take_integer(Decoder& in, bool may_be_packed = false) {
    const Type type = in.take_type();
    if (!is_integer(type.dtype) || type.bits() < 16 || (type.count > 1 && !may_be_packed)) {
        in.lacks();
    }
    return type;
}

Huge number_in(Bits bits, Extend extend) {
    return extend.is_signed ? Huge{static_cast<int64_t>(extend(bits))} : Huge{extend(bits)};
}

Slot saturated_sum(Builder& out, Slot left, Slot right, int sign) {
    return out.calculate(
        [sign](Bits a, Bits b) {
            using Limits = std::numeric_limits<int32_t>;
            return std::clamp<int64_t>(static_cast<int32_t>(a) + (int64_t{sign} * static_cast<int32_t>(b)),
                                       Limits::min(), Limits::max());
        },
        left, right);
}

// A subtraction adds the complement, so its carry is 1 where nothing was borrowed. The PTX manual calls it
// the borrow, but nvcc's 128-bit division reads it with `addc`.
Slot carried_sum(Decoder& in, Type type, Slot left, Slot right, int sign, bool takes_carry) {
    Builder& out = in.out;
    const int bits = type.bits();
    const auto total = [bits, sign](Bits a, Bits b, Bits carry) {
        const Bits mask = ~Bits{0} >> (64 - bits);
        return Huge{a & mask} + ((sign > 0 ? b : ~b) & mask) + carry;
    };
    const Slot carry = takes_carry ? carry_slot : out.constant(sign > 0 ? 0 : 1);
    const Slot sum = out.calculate(total, left, right, carry);
    if (in.take("cc")) {
        out.move(carry_slot,
                 out.calculate([total, bits](Bits a, Bits b, Bits c) { return (total(a, b, c) >> bits) & 1; },
                               left, right, carry));
    }
    return sum;
}

void translate_sum(Decoder& in) {
    Builder& out = in.out;
    const Type type = take_integer(in, true);
    const int sign = in.family().starts_with("add") ? 1 : -1;
    const Slots inputs{in.value(1, type), in.value(2, type)};
    if (type.dtype == DType::int32 && in.take("sat")) {
        in.give(saturated_sum(out, inputs[0], inputs[1], sign));
    } else if (in.family().ends_with('c') || in.has("cc")) {
        in.give(carried_sum(in, type, inputs[0], inputs[1], sign, in.family().ends_with('c')));
    } else {
        in.give(per_element(out, type, inputs, [&](const Slots& one) {
            return sign > 0 ? out.calculate([](Bits a, Bits b) { return a + b; }, one[0], one[1])
                            : out.calculate([](Bits a, Bits b) { return a - b; }, one[0], one[1]);
        }));
    }
}

// mul, mad, madc, mul24 and mad24.
void translate_product(Decoder& in) {
    Builder& out = in.out;
    const Type type = take_integer(in);
    const size_t part = in.take_one({"lo", "wide", "hi"});
    const bool adds = in.family().starts_with("mad");
    const bool is_short = in.family().ends_with("24");
    const bool carries = adds && (in.family() == "madc" || in.has("cc"));
    const bool saturates = adds && type.dtype == DType::int32 && in.take("sat");
    Extend extend(type);
    extend.spare = is_short ? 64 - 24 : extend.spare;
    const Slot left = in.value(1, type);
    const Slot right = in.value(2, type);
    const Slot term = adds && !carries && !saturates ? in.value(3, type) : out.constant(0);
    Slot result = 0;
    if (part == 2) {
        const int shift = is_short ? 16 : type.bits();
        result = out.calculate(
            [extend, shift](Bits a, Bits b, Bits c) {
                return ((static_cast<UnsignedHuge>(number_in(a, extend)) *
                         static_cast<UnsignedHuge>(number_in(b, extend))) >>
                        shift) +
                       c;
            },
            left, right, term);
    } else if (part == 1 || is_short) {
        result = out.calculate([extend](Bits a, Bits b, Bits c) { return (extend(a) * extend(b)) + c; }, left,
                               right, term);
    } else {
        result = out.calculate([](Bits a, Bits b, Bits c) { return (a * b) + c; }, left, right, term);
    }
    if (carries) {
        result = carried_sum(in, type, result, in.value(3, type), 1, in.family() == "madc");
    }
    in.give(saturates ? saturated_sum(out, result, in.value(3, type), 1) : result);
}

// What a division by zero gives is not defined.
void translate_division(Decoder& in) {
    const Type type = take_integer(in);
    const Extend extend(type);
    const bool gives_rest = in.family() == "rem";
    in.give(in.out.calculate(
        [extend, gives_rest](Bits a, Bits b) {
            const Bits top = extend(a);
            const Bits bottom = extend(b);
            if (bottom == 0) {
                return ~Bits{0};
            }
            const Bits by_sign =
                bottom == ~Bits{0}
                    ? 0 - top
                    : static_cast<Bits>(static_cast<int64_t>(top) / static_cast<int64_t>(bottom));
            const Bits quotient = extend.is_signed ? by_sign : top / bottom;
            return gives_rest ? top - (quotient * bottom) : quotient;
        },
        in.value(1, type), in.value(2, type)));
}

void translate_sign(Decoder& in) {
    const Type type = take_integer(in);
    const bool always = in.family() == "neg";
    const int top = type.bits() - 1;
    in.give(in.out.calculate([always, top](Bits a) { return always || ((a >> top) & 1) != 0 ? 0 - a : a; },
                             in.value(1, type)));
}

void translate_extreme(Decoder& in) {
    const Type type = take_integer(in, true);
    const Extend extend(type);
    const bool wants_less = in.family() == "min";
    const bool rectifies = in.take("relu");
    in.give(per_element(in.out, type, {in.value(1, type), in.value(2, type)}, [&](const Slots& one) {
        return in.out.calculate(
            [extend, wants_less, rectifies](Bits a, Bits b) {
                const Huge chosen =
                    number_in((number_in(a, extend) < number_in(b, extend)) == wants_less ? a : b, extend);
                return rectifies && chosen < 0 ? 0 : chosen;
            },
            one[0], one[1]);
    }));
}

void translate_distance(Decoder& in) {
    const Type type = take_integer(in);
    const Extend extend(type);
    in.give(in.out.calculate(
        [extend](Bits a, Bits b, Bits c) {
            return c + (number_in(a, extend) < number_in(b, extend) ? b - a : a - b);
        },
        in.value(1, type), in.value(2, type), in.value(3, type)));
}

// dp4a and dp2a.
void translate_dot(Decoder& in) {
    const int terms = in.family() == "dp4a" ? 4 : 2;
    const int first = terms == 2 ? static_cast<int>(in.take_one({"lo", "hi"})) * 16 : 0;
    Extend left(take_integer(in));
    Extend right(take_integer(in));
    left.spare = 64 - (32 / terms);
    right.spare = 64 - 8;
    in.give(in.out.calculate(
        [=](Bits a, Bits b, Bits sum) {
            for (int term = 0; term < terms; ++term) {
                sum += left(a >> (term * 32 / terms)) * right(b >> (first + (term * 8)));
            }
            return sum;
        },
        in.value(1, word_type), in.value(2, word_type), in.value(3, word_type)));
}

}  // namespace

std::span<const OpcodeFamily> integer_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"add", translate_sum},
                                                                  {"addc", translate_sum},
                                                                  {"sub", translate_sum},
                                                                  {"subc", translate_sum},
                                                                  {"mul", translate_product},
                                                                  {"mad", translate_product},
                                                                  {"madc", translate_product},
                                                                  {"mul24", translate_product},
                                                                  {"mad24", translate_product},
                                                                  {"div", translate_division},
                                                                  {"rem", translate_division},
                                                                  {"neg", translate_sign},
                                                                  {"abs", translate_sign},
                                                                  {"min", translate_extreme},
                                                                  {"max", translate_extreme},
                                                                  {"sad", translate_distance},
                                                                  {"dp4a", translate_dot},
                                                                  {"dp2a", translate_dot}});
    return families;
}

}  // namespace warpglass::ptx
