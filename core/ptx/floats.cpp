// PTX manual, "Floating-Point Instructions" and "Half Precision Floating-Point Instructions". An approximate
// instruction gives the correctly rounded result.
#include <algorithm>
#include <cmath>

#include "core/ptx/decoder.h"

namespace warpglass::ptx {
namespace {

Bits sign_of(DType dtype) {
    return Bits{1} << (storage_bits(dtype) - 1);
}

// The words that every such instruction may have.
struct FloatForm {
    explicit FloatForm(Decoder& in, bool mixes = false)
        : type(in.take_type()),
          rounding(static_cast<Rounding>(in.take_any({"rn", "rz", "rp", "rm"}).value_or(0))),
          flushes(in.take("ftz")),
          saturates(in.take("sat")),
          rectifies(in.take("relu")) {
        in.ignore({"approx", "full"});
        if (type.dtype == DType::float32 && type.count == 1 && mixes && (in.has("f16") || in.has("bf16"))) {
            narrow = in.take_type().dtype;
        }
        if (type.element_bits() < 16 || type.dtype == DType::tfloat32 ||
            (type.element_bits() < 32 && rounding != Rounding::nearest)) {
            in.lacks();
        }
    }

    Type type;
    Rounding rounding;
    bool flushes;
    bool saturates;
    bool rectifies;
    std::optional<DType> narrow;  // with mixed precision: of all sources but the last
};

void give_each(Decoder& in, const FloatForm& form, size_t arity,
               const std::function<Slot(const Slots&)>& scalar) {
    const DType dtype = form.type.dtype;
    const auto flush = [&](Slot slot) { return form.flushes ? flushed(in.out, dtype, slot) : slot; };
    Slots inputs;
    for (size_t index = 1; index <= arity; ++index) {
        if (form.narrow && index < arity) {
            inputs.push_back(
                in.out.calculate([from = *form.narrow](Bits a) { return convert(a, from, DType::float32); },
                                 in.value(index, {*form.narrow})));
        } else {
            inputs.push_back(in.value(index, form.type));
        }
    }
    in.give(per_element(in.out, form.type, inputs, [&](Slots one) {
        std::ranges::transform(one, one.begin(), flush);
        return clamped(in.out, dtype, flush(scalar(one)), form.saturates, form.rectifies);
    }));
}

// A double holds the product of two narrow floats exactly.
Slot fused(Builder& out, const FloatForm& form, const Slots& inputs) {
    const DType dtype = form.type.dtype;
    if (storage_bits(dtype) >= 32 || out.dither() != nullptr) {
        return float_operation(out, with_rounding(Op::multiply_add, form.rounding), dtype, inputs);
    }
    return out.calculate(
        [dtype](Bits a, Bits b, Bits c) {
            return from_double((to_double(a, dtype) * to_double(b, dtype)) + to_double(c, dtype), dtype);
        },
        inputs[0], inputs[1], inputs[2]);
}

// With a directed rounding, each is a fused multiply-add.
void translate_basic(Decoder& in) {
    Builder& out = in.out;
    const FloatForm form(in, in.family() != "mul");
    const Op op = in.family() == "add" ? Op::add : in.family() == "sub" ? Op::subtract : Op::multiply;
    const auto number = [&](double value) { return out.constant(from_double(value, form.type.dtype)); };
    give_each(in, form, 2, [&](const Slots& one) {
        if (form.rounding == Rounding::nearest) {
            return float_operation(out, op, form.type.dtype, one);
        }
        return fused(out, form,
                     op == Op::multiply
                         ? Slots{one[0], one[1], number(form.rounding == Rounding::down ? 0.0 : -0.0)}
                         : Slots{one[1], number(op == Op::add ? 1 : -1), one[0]});
    });
}

void translate_fused(Decoder& in) {
    const FloatForm form(in, true);
    give_each(in, form, 3, [&](const Slots& one) { return fused(in.out, form, one); });
}

void translate_function(Decoder& in) {
    const std::map<std::string_view, Op> operations{
        {"div", Op::divide}, {"rcp", Op::divide}, {"sqrt", Op::sqrt}, {"rsqrt", Op::rsqrt}, {"sin", Op::sin},
        {"cos", Op::cos},    {"lg2", Op::log2},   {"ex2", Op::exp2},  {"tanh", Op::tanh}};
    const FloatForm form(in);
    Op op = operations.at(in.family());
    if (form.rounding != Rounding::nearest) {
        if (op != Op::divide && op != Op::sqrt) {
            in.lacks();
        }
        op = with_rounding(op, form.rounding);
    }
    give_each(in, form, in.family() == "div" ? 2 : 1, [&](Slots one) {
        if (in.family() == "rcp") {
            one.insert(one.begin(), in.out.constant(from_double(1, form.type.dtype)));
        }
        return float_operation(in.out, op, form.type.dtype, one);
    });
}

// neg, abs and copysign.
void translate_float_sign(Decoder& in) {
    const FloatForm form(in);
    const Bits sign = sign_of(form.type.dtype);
    const bool copies = in.family() == "copysign";
    const Bits flipped = in.family() == "neg" ? sign : 0;
    give_each(in, form, copies ? 2 : 1, [&](const Slots& one) {
        return in.out.calculate(
            [sign, flipped](Bits from, Bits value) {
                return (value & (sign - 1)) | ((from & sign) ^ flipped);
            },
            in.family() == "abs" ? in.out.constant(0) : one.front(), one.back());
    });
}

void translate_float_extreme(Decoder& in) {
    constexpr std::array operations{Op::minimum, Op::maximum, Op::minimum_or_nan, Op::maximum_or_nan};
    Builder& out = in.out;
    const FloatForm form(in);
    const DType dtype = form.type.dtype;
    const Op op = operations.at((in.take("NaN") ? 2 : 0) + (in.family() == "max" ? 1 : 0));
    const bool takes_magnitudes = in.take("abs");
    const bool mixes_signs = in.take("xorsign");
    give_each(in, form, in.count() > 3 ? 3 : 2, [&](const Slots& one) {
        const auto term = [&](Slot slot) {
            return takes_magnitudes ? float_operation(out, Op::absolute, dtype, {slot}) : slot;
        };
        Slot result = term(one[0]);
        for (size_t index = 1; index < one.size(); ++index) {
            result = float_operation(out, op, dtype, {result, term(one[index])});
        }
        return mixes_signs
                   ? out.calculate([sign = sign_of(dtype)](Bits a, Bits b,
                                                           Bits value) { return value | ((a ^ b) & sign); },
                                   one[0], one[1], result)
                   : result;
    });
}

void translate_test(Decoder& in) {
    // A bit for each class that passes: zero, subnormal, normal, infinite, NaN. A zero counts as normal.
    constexpr std::array passing{0b00111, 0b01000, 0b01111, 0b10000, 0b00101, 0b00010};
    const int classes =
        passing.at(in.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}));
    const FloatForm form(in);
    const DType dtype = form.type.dtype;
    in.give(in.out.calculate(
        [classes, mask = sign_of(dtype) - 1, infinity = highest_of(dtype),
         least = Bits{1} << info(dtype).mantissa_bits](Bits a) {
            const Bits size = a & mask;
            return (classes >>
                    (int{size > 0} + int{size >= least} + int{size >= infinity} + int{size > infinity})) &
                   1;
        },
        in.value(1, form.type)));
}

}  // namespace

Slot float_operation(Builder& out, Op op, DType dtype, const Slots& inputs) {
    if (const flat::Dither* dither = out.dither()) {
        return out.calculate(
            [dither, op, dtype, arity = inputs.size()](Bits a, Bits b, Bits c) {
                const std::array operands{a, b, c};
                return dither->applied(op, dtype, std::span(operands).first(arity));
            },
            inputs.front(), inputs[inputs.size() / 2], inputs.back());
    }
    return out.calculate_columns(
        [op, dtype, arity = inputs.size()](const flat::Columns& columns, Bits* results, size_t count) {
            apply_each(op, dtype, dtype, {columns.data(), arity}, results, count);
        },
        inputs);
}

Slot flushed(Builder& out, DType dtype, Slot value) {
    return out.calculate([exponent = highest_of(dtype),
                          sign = sign_of(dtype)](Bits a) { return (a & exponent) == 0 ? a & sign : a; },
                         value);
}

Slot clamped(Builder& out, DType dtype, Slot value, bool saturates, bool rectifies) {
    if (!saturates && !rectifies) {
        return value;
    }
    const Slot positive =
        float_operation(out, saturates ? Op::maximum : Op::maximum_or_nan, dtype, {value, out.constant(0)});
    return saturates
               ? float_operation(out, Op::minimum, dtype, {positive, out.constant(from_double(1, dtype))})
               : positive;
}

std::span<const OpcodeFamily> float_families() {
    static constexpr auto families =
        std::to_array<OpcodeFamily>({{"add", translate_basic},           {"sub", translate_basic},
                                     {"mul", translate_basic},           {"fma", translate_fused},
                                     {"mad", translate_fused},           {"div", translate_function},
                                     {"rcp", translate_function},        {"sqrt", translate_function},
                                     {"rsqrt", translate_function},      {"sin", translate_function},
                                     {"cos", translate_function},        {"lg2", translate_function},
                                     {"ex2", translate_function},        {"tanh", translate_function},
                                     {"neg", translate_float_sign},      {"abs", translate_float_sign},
                                     {"copysign", translate_float_sign}, {"min", translate_float_extreme},
                                     {"max", translate_float_extreme},   {"testp", translate_test}});
    return families;
}

}  // namespace warpglass::ptx
