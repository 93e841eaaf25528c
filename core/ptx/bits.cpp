// Moves, logic, shifts and bit fields (PTX manual, "Logic and Shift Instructions", "mov" and "prmt").
#include <algorithm>
#include <bit>

#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

Bits ones(Bits count) {
    return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1;
}

void translate_wide_move(Decoder& in) {
    const Slots sources = in.operand(1).parts.empty() ? in.halves(1) : in.values(1, wide_type, 2);
    const Slots targets = in.operand(0).parts.empty() ? in.halves(0) : in.targets(0, 2);
    in.out.copy(targets[0], sources[0]);
    in.out.copy(targets[1], sources[1]);
}

// A vector on either side is the parts of the other side, lowest first.
void translate_move(Decoder& in) {
    if (in.take("b128")) {
        translate_wide_move(in);
        return;
    }
    Builder& out = in.out;
    const Type type = in.take_type();
    const size_t sinks = std::max<size_t>(in.operand(0).parts.size(), 1);
    const size_t sources = std::max<size_t>(in.operand(1).parts.size(), 1);
    const size_t parts = sinks * sources;
    if (std::min(sinks, sources) > 1 || parts == 3 || parts > 4 || (parts > 1 && type.bits() < 16)) {
        in.refuse_operands();
    }
    const int bits = type.bits() / static_cast<int>(parts);
    const Slots values = in.values(1, sources > 1 ? word_type : type, sources);
    Slot whole = values.back();
    for (size_t part = sources - 1; part-- > 0;) {
        whole = packed(out, values[part], whole, bits);
    }
    if (sinks == 1) {
        in.give(whole);
        return;
    }
    const Slots targets = in.targets(0, sinks);
    for (size_t part = 0; part < sinks; ++part) {
        out.move(targets[part],
                 out.calculate([shift = part * bits](Bits all) { return all >> shift; }, whole));
    }
}

void translate_logic(Decoder& in) {
    const Type type = in.take_type();
    const Slot left = in.value(1, type);
    const Slot right = in.value(2, type);
    if (in.family() == "and") {
        in.give(in.out.calculate([](Bits a, Bits b) { return a & b; }, left, right));
    } else if (in.family() == "or") {
        in.give(in.out.calculate([](Bits a, Bits b) { return a | b; }, left, right));
    } else {
        in.give(in.out.calculate([](Bits a, Bits b) { return a ^ b; }, left, right));
    }
}

void translate_not(Decoder& in) {
    const Type type = in.take_type();
    const Extend extend(type);
    const bool is_logical = in.family() == "cnot" || type.dtype == DType::boolean;
    in.give(in.out.calculate([extend, is_logical](Bits a) { return is_logical ? Bits{extend(a) == 0} : ~a; },
                             in.value(1, type)));
}

void translate_table(Decoder& in) {
    const Type type = in.take_type();
    const int table = in.immediate(4, 0, 0xff);
    in.give(in.out.calculate(
        [table](Bits a, Bits b, Bits c) {
            Bits result = 0;
            for (int row = 0; row < 8; ++row) {
                result |= ((table >> row) & 1) == 0 ? 0
                                                    : ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) &
                                                          ((row & 1) != 0 ? c : ~c);
            }
            return result;
        },
        in.value(1, type), in.value(2, type), in.value(3, type)));
}

void translate_shift(Decoder& in) {
    const Type type = in.take_type();
    const Extend extend(type);
    const Slot value = in.value(1, type);
    const Slot count = in.value(2, word_type);
    if (in.family() == "shl") {
        in.give(in.out.calculate([](Bits a, uint32_t b) { return b < 64 ? a << b : 0; }, value, count));
    } else if (type.is_signed()) {
        in.give(in.out.calculate(
            [extend](Bits a, uint32_t b) { return static_cast<int64_t>(extend(a)) >> std::min(b, 63U); },
            value, count));
    } else {
        in.give(in.out.calculate(
            [mask = ones(type.bits())](Bits a, uint32_t b) { return b < 64 ? (a & mask) >> b : 0; }, value,
            count));
    }
}

// Reads a count of bits, which `.clamp` stops at 32 and `.wrap` takes modulo 32.
auto take_count_mode(Decoder& in) {
    return [wraps = in.take_one({"clamp", "wrap"}) == 1](uint32_t count) {
        return wraps ? count & 31 : std::min(count, 32U);
    };
}

void translate_funnel(Decoder& in) {
    const Type type = in.take_type();
    const bool goes_left = in.take_one({"r", "l"}) == 1;
    in.give(in.out.calculate(
        [goes_left, count_of = take_count_mode(in)](uint32_t low, Bits high, uint32_t count) {
            const Bits both = (high << 32) | low;
            return goes_left ? both << count_of(count) >> 32 : both >> count_of(count);
        },
        in.value(1, type), in.value(2, type), in.value(3, word_type)));
}

void translate_mask(Decoder& in) {
    in.take_type();
    in.give(in.out.calculate(
        [count_of = take_count_mode(in)](uint32_t first, uint32_t count) {
            return ones(count_of(count)) << count_of(first);
        },
        in.value(1, word_type), in.value(2, word_type)));
}

Bits extended_field(Bits field, Bits count, bool is_signed) {
    const bool is_negative = is_signed && count > 0 && ((field >> (count - 1)) & 1) != 0;
    return is_negative ? field | ~ones(count) : field & ones(count);
}

void translate_extension(Decoder& in) {
    const Type type = in.take_type();
    in.give(in.out.calculate(
        [count_of = take_count_mode(in), is_signed = type.is_signed()](Bits a, uint32_t count) {
            return extended_field(a, count_of(count), is_signed);
        },
        in.value(1, type), in.value(2, word_type)));
}

void translate_extract(Decoder& in) {
    const Type type = in.take_type();
    const Extend extend(type);
    in.give(in.out.calculate(
        [extend](Bits a, uint8_t first, uint8_t count) {
            const Bits field =
                extend.is_signed
                    ? static_cast<Bits>(static_cast<int64_t>(extend(a)) >> std::min<int>(first, 63))
                    : (first < 64 ? extend(a) >> first : 0);
            return extended_field(field, std::min<int>(count, 64), extend.is_signed);
        },
        in.value(1, type), in.value(2, word_type), in.value(3, word_type)));
}

void translate_insert(Decoder& in) {
    const Type type = in.take_type();
    in.give(in.out.calculate(
        [](Bits field, Bits base, uint8_t first, uint8_t count) {
            return first < 64 ? (base & ~(ones(count) << first)) | ((field & ones(count)) << first) : base;
        },
        in.value(1, type), in.value(2, type), in.value(3, word_type), in.value(4, word_type)));
}

// popc, clz, brev and bfind.
void translate_count(Decoder& in) {
    const Type type = in.take_type();
    const Extend extend(type);
    const int bits = type.bits();
    const Slot value = in.value(1, type);
    if (in.family() == "popc") {
        in.give(in.out.calculate([extend](Bits a) { return std::popcount(a << extend.spare); }, value));
    } else if (in.family() == "clz") {
        in.give(in.out.calculate(
            [extend, bits](Bits a) { return std::min(std::countl_zero(a << extend.spare), bits); }, value));
    } else if (in.family() == "brev") {
        in.give(in.out.calculate(
            [bits](Bits a) {
                Bits reversed = 0;
                for (int bit = 0; bit < bits; ++bit) {
                    reversed = (reversed << 1) | ((a >> bit) & 1);
                }
                return reversed;
            },
            value));
    } else {
        in.give(in.out.calculate(
            [extend, bits, gives_shift = in.take("shiftamt")](Bits a) {
                const Bits number = extend(a);
                const int top =
                    63 - std::countl_zero(extend.is_signed && number >> 63 != 0 ? ~number : number);
                return gives_shift && top >= 0 ? bits - 1 - top : top;
            },
            value));
    }
}

void translate_nth_set(Decoder& in) {
    in.take_type();
    in.give(in.out.calculate(
        [](Bits mask, uint32_t base, int32_t offset) {
            int64_t left = std::max<int64_t>(std::abs(int64_t{offset}), 1);
            for (uint32_t bit = base; bit < 32 && (offset != 0 || bit == base); bit += offset > 0 ? 1 : -1) {
                left -= static_cast<int64_t>((mask >> bit) & 1);
                if (left == 0) {
                    return bit;
                }
            }
            return ~0U;
        },
        in.value(1, word_type), in.value(2, word_type), in.value(3, word_type)));
}

// A mode is four selectors of the plain form, of which the operand's low two bits choose one.
void translate_permute(Decoder& in) {
    constexpr std::array<Bits, 6> modes{0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                        0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    in.take_type();
    Slot selector = in.value(3, word_type);
    if (const auto mode = in.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
        selector =
            in.out.calculate([all = modes.at(*mode)](Bits c) { return all >> (c % 4 * 16); }, selector);
    }
    in.give(in.out.calculate(
        [](uint32_t low, Bits high, Bits nibbles) {
            const Bits bytes = (high << 32) | low;
            Bits result = 0;
            for (int place = 0; place < 4; ++place, nibbles >>= 4) {
                const Bits byte = (bytes >> (nibbles % 8 * 8)) & 0xff;
                result |= ((nibbles & 8) != 0 ? (byte >> 7) * 0xff : byte) << (place * 8);
            }
            return result;
        },
        in.value(1, word_type), in.value(2, word_type), selector));
}

}  // namespace

std::span<const OpcodeFamily> bit_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>(
        {{"mov", translate_move},    {"and", translate_logic},   {"or", translate_logic},
         {"xor", translate_logic},   {"not", translate_not},     {"cnot", translate_not},
         {"lop3", translate_table},  {"shl", translate_shift},   {"shr", translate_shift},
         {"shf", translate_funnel},  {"bmsk", translate_mask},   {"szext", translate_extension},
         {"bfe", translate_extract}, {"bfi", translate_insert},  {"popc", translate_count},
         {"clz", translate_count},   {"brev", translate_count},  {"bfind", translate_count},
         {"fns", translate_nth_set}, {"prmt", translate_permute}});
    return families;
}

}  // namespace warpglass::ptx
