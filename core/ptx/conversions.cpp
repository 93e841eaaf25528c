// PTX manual, "cvt" and "Comparison and Selection Instructions".
#include <algorithm>
#include <cmath>

#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

// It holds every integer of 64 bits, and every float.
using Exact = long double;

Exact exact_value(Bits bits, DType dtype) {
    if (is_float(dtype)) {
        return to_double(bits, dtype);
    }
    const Bits number = from_storage(bits, dtype);
    return dtype == DType::uint64 ? static_cast<Exact>(number)
                                  : static_cast<Exact>(static_cast<int64_t>(number));
}

// The nearest value, or its neighbour where that is on the wrong side.
Bits rounded(Bits bits, DType from, DType to, Rounding rounding) {
    const Bits nearest = convert(is_float(from) ? bits : from_storage(bits, from), from, to);
    if (rounding == Rounding::nearest) {
        return nearest;
    }
    const Exact wanted = exact_value(bits, from);
    const Exact found = std::fabs(exact_value(nearest, to));
    const bool grows = rounding == (wanted < 0 ? Rounding::down : Rounding::up);
    const Bits step = to == DType::tfloat32 ? Bits{1} << 13 : 1;
    if (grows) {
        return found < std::fabs(wanted) && storage_bits(to) > 8 ? nearest + step : nearest;
    }
    return found > std::fabs(wanted) && nearest != 0 ? nearest - step : nearest;
}

Bits saturated(Exact value, DType to) {
    const Exact held = std::clamp(value, exact_value(lowest_of(to), to), exact_value(highest_of(to), to));
    return held < 0 ? static_cast<Bits>(static_cast<int64_t>(held)) : static_cast<Bits>(held);
}

struct Conversion {
    DType to;
    DType from;
    Rounding rounding = Rounding::nearest;
    std::optional<Op> to_whole;
    bool ties_away = false;
    bool flushes = false;
    bool saturates = false;
    bool rectifies = false;
    bool stays_finite = false;
};

Slot to_integer(Builder& out, const Conversion& how, Slot value) {
    const DType from = how.from;
    const DType to = how.to;
    if (!is_float(from) && !how.saturates) {
        return out.calculate(
            [inner = Extend({from}), outer = Extend({to})](Bits a) { return outer(inner(a)); }, value);
    }
    return out.calculate(
        [from, to](Bits a) {
            const Exact number = exact_value(a, from);
            return std::isnan(number) ? convert(a, from, to) : saturated(number, to);
        },
        value);
}

// In a dither, a value moves a little before it is quantised. One that is whole already is settled.
Slot nudged(Builder& out, const Conversion& how, Slot value) {
    const bool makes_whole = how.to_whole.has_value();
    if (out.dither() == nullptr || out.dither()->nudge == 0 || !is_float(how.from) ||
        (!makes_whole && storage_bits(how.to) > 8)) {
        return value;
    }
    return out.calculate(
        [from = how.from, makes_whole, factor = 1 + out.dither()->nudge](Bits a) {
            const double number = to_double(a, from);
            return makes_whole && number == std::floor(number) ? a : from_double(number * factor, from);
        },
        value);
}

Slot converted(Builder& out, const Conversion& how, Slot value) {
    const DType from = how.from;
    const DType to = how.to;
    value = how.flushes && from == DType::float32 ? flushed(out, from, value) : value;
    value = nudged(out, how, value);
    value = how.to_whole ? float_operation(out, *how.to_whole, from, {value}) : value;
    if (!is_float(to)) {
        return to_integer(out, how, value);
    }
    if (const flat::Dither* dither = out.dither();
        dither != nullptr && dither->covers(to) && from != to && how.rounding == Rounding::nearest) {
        value = out.calculate(
            [dither, from, to](Bits a) {
                return dither->rounded(static_cast<double>(exact_value(a, from)), to);
            },
            value);
    } else if (how.ties_away) {
        value = out.calculate(
            [](Bits a) { return std::isfinite(to_float(a, DType::float32)) ? (a + 0x1000) & 0xffffe000 : a; },
            value);
    } else if (from != to) {
        value = out.calculate(
            [from, to, rounding = how.rounding](Bits a) { return rounded(a, from, to, rounding); }, value);
    }
    if (how.stays_finite && storage_bits(to) > 8) {
        const Bits step = to == DType::tfloat32 ? Bits{1} << 13 : 1;
        value =
            out.calculate([to, step](Bits a) { return std::isinf(to_double(a, to)) ? a - step : a; }, value);
    }
    value = how.flushes && to == DType::float32 ? flushed(out, to, value) : value;
    return clamped(out, to, value, how.saturates, how.rectifies);
}

// cvt.pack.sat
void translate_pack(Decoder& in) {
    in.take_one({"sat"});
    const Type to = in.take_type();
    const Type from = in.take_type();
    const bool has_rest = in.take("b32");
    if (!is_integer(to.dtype) || to.bits() > 16 || from.dtype != DType::int32) {
        in.lacks();
    }
    const Conversion how{.to = to.dtype, .from = from.dtype, .saturates = true};
    Slot high = to_integer(in.out, how, in.value(1, from));
    high = has_rest ? packed(in.out, high, in.value(3, word_type), to.bits()) : high;
    in.give(packed(in.out, to_integer(in.out, how, in.value(2, from)), high, to.bits()));
}

void translate_conversion(Decoder& in) {
    constexpr std::array whole_operations{Op::round, Op::trunc, Op::ceil, Op::floor};
    if (in.take("pack")) {
        translate_pack(in);
        return;
    }
    const Type to = in.take_type();
    const Type from = in.take_type();
    const std::optional<size_t> whole =
        is_float(from.dtype) ? in.take_any({"rni", "rzi", "rpi", "rmi"}) : std::nullopt;
    const Conversion how{.to = to.dtype,
                         .from = from.dtype,
                         .rounding = static_cast<Rounding>(in.take_any({"rn", "rz", "rp", "rm"}).value_or(0)),
                         .to_whole = whole ? std::optional(whole_operations.at(*whole)) : std::nullopt,
                         .ties_away = to.dtype == DType::tfloat32 && in.take("rna"),
                         .flushes = in.take("ftz"),
                         .saturates = in.take("sat"),
                         .rectifies = in.take("relu"),
                         .stays_finite = in.take("satfinite")};
    if (to.dtype == DType::boolean || from.dtype == DType::boolean || from.count > to.count) {
        in.lacks();
    }
    const Slot first = in.value(1, from);
    if (to.count == 1) {
        in.give(converted(in.out, how, first));
        return;
    }
    const Slot high =
        converted(in.out, how, from.count == 1 ? first : shifted_down(in.out, first, from.element_bits()));
    const Slot low = converted(in.out, how, from.count == 1 ? in.value(2, from) : first);
    in.give(packed(in.out, low, high, to.element_bits()));
}

// `passing` has a bit for each of: less, equal, greater and unordered.
Slot compared(Builder& out, Type type, int passing, bool flushes, Slot left, Slot right) {
    const DType dtype = type.dtype;
    if (!is_float(dtype)) {
        const int spare = 64 - type.element_bits();
        const Bits bias = type.is_signed() ? Bits{1} << 63 : 0;
        return out.calculate(
            [=](Bits a, Bits b) {
                const Bits x = (a << spare) ^ bias;
                const Bits y = (b << spare) ^ bias;
                return (passing >> (int{x >= y} + int{x > y})) & 1;
            },
            left, right);
    }
    left = flushes ? flushed(out, dtype, left) : left;
    right = flushes ? flushed(out, dtype, right) : right;
    return out.calculate(
        [=](Bits a, Bits b) {
            const double x = to_double(a, dtype);
            const double y = to_double(b, dtype);
            return (passing >> (std::isunordered(x, y) ? 3 : int{x >= y} + int{x > y})) & 1;
        },
        left, right);
}

// setp, and set.
void translate_comparison(Decoder& in) {
    constexpr std::array relations{2, 5, 1, 3, 4, 6, 1, 3, 4, 6, 10, 13, 9, 11, 12, 14, 7, 8};
    Builder& out = in.out;
    const int passing = relations.at(in.take_one({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs",
                                                  "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"}));
    const std::optional<size_t> logic = in.take_any({"and", "or", "xor"});
    const bool flushes = in.take("ftz");
    const Type to = in.family() == "set" ? in.take_type() : predicate_type;
    const Type type = in.take_type();
    const Slots inputs{in.value(1, type), in.value(2, type)};
    const auto test = [&](int wanted, int shift) {
        const Slot found = compared(out, type, wanted, flushes, shifted_down(out, inputs[0], shift),
                                    shifted_down(out, inputs[1], shift));
        return !logic ? found
                      : out.calculate(
                            [kind = *logic](Bits a, Bits b) { return std::array{a & b, a | b, a ^ b}[kind]; },
                            found, in.value(3, predicate_type));
    };
    const Slot first = test(passing, 0);
    const auto second = [&] {
        return type.count > 1 ? test(passing, type.element_bits()) : test(~passing, 0);
    };
    if (in.family() == "setp") {
        in.give(first, second);
        return;
    }
    const auto widened = [&](Slot found) {
        return out.calculate(
            [yes = is_float(to.dtype) ? from_double(1, to.dtype) : ~Bits{0}](Bits a) { return a * yes; },
            found);
    };
    const Slot low = widened(first);
    in.give(type.count > 1 ? packed(out, low, widened(second()), type.element_bits()) : low);
}

// selp, and slct.
void translate_choice(Decoder& in) {
    constexpr int not_less = 6;
    const Type type = in.take_type();
    const Type tested = in.family() == "slct" ? in.take_type() : predicate_type;
    Slot test = in.value(3, tested);
    if (in.family() == "slct") {
        test = compared(in.out, tested, not_less, in.take("ftz"), test, in.out.constant(0));
    }
    in.give(in.out.calculate([](Bits a, Bits b, Bits c) { return c != 0 ? a : b; }, in.value(1, type),
                             in.value(2, type), test));
}

}  // namespace

std::span<const OpcodeFamily> conversion_families() {
    static constexpr auto families = std::to_array<OpcodeFamily>({{"cvt", translate_conversion},
                                                                  {"setp", translate_comparison},
                                                                  {"set", translate_comparison},
                                                                  {"selp", translate_choice},
                                                                  {"slct", translate_choice}});
    return families;
}

}  // namespace warpglass::ptx
