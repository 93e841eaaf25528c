#include "core/emit/values.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace warpglass::emit {
namespace {

bool is_struct(DType dtype) {
    return is_float(dtype) && info(dtype).bits < 32;
}

bool within(Interval bounds, Interval range) {
    return bounds.low >= range.low && bounds.high <= range.high;
}

double read_double(const std::string& text) {
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

}  // namespace

bool is_signed(DType dtype) {
    return info(dtype).kind == NumberKind::signed_integer;
}

Code Values::helper(std::string_view name, std::initializer_list<Code> arguments) {
    prelude_.use(name.substr(0, name.find('<')));
    return call(name, arguments);
}

std::string Values::type(DType dtype) {
    const DTypeInfo& row = info(dtype);
    if (dtype == DType::boolean) {
        return "bool";
    }
    if (row.bits >= 32) {
        return computing_type(dtype);
    }
    if (is_float(dtype)) {
        return prelude_.use(row.ptx_name);
    }
    return prelude_.use(std::string(is_signed(dtype) ? "i" : "u") + (row.bits == 16 ? "16" : "8"));
}

std::string Values::element_type(DType dtype) {
    return dtype == DType::boolean || is_sub_byte(dtype) ? prelude_.use("u8") : type(dtype);
}

std::string Values::computing_type(DType dtype) {
    if (is_float(dtype)) {
        return dtype == DType::float64 ? "double" : "float";
    }
    if (info(dtype).bits == 64) {
        return prelude_.use(is_signed(dtype) ? "i64" : "u64");
    }
    return dtype == DType::uint32 ? "unsigned" : "int";
}

std::string Values::unsigned_type(DType dtype) {
    return info(dtype).bits == 64 ? prelude_.use("u64") : "unsigned";
}

Code Values::literal(Bits bits, DType dtype) {
    if (is_float(dtype)) {
        return float_literal(bits, dtype);
    }
    if (dtype == DType::boolean) {
        return {bits != 0 ? "true" : "false"};
    }
    if (dtype == DType::uint32 || dtype == DType::uint64) {
        return {std::to_string(bits) + (dtype == DType::uint32 ? "u" : "ull")};
    }
    // C has no literal for the lowest value: it would negate one that is too large.
    const bool is_lowest = info(dtype).bits >= 32 && bits == lowest_of(dtype);
    Code code = number(static_cast<int64_t>(bits) + (is_lowest ? 1 : 0));
    code.text += dtype == DType::int64 ? "ll" : "";
    return is_lowest ? infix(code, "-", number(1)) : code;
}

Code Values::float_literal(Bits bits, DType dtype) {
    const double value = to_double(bits, dtype);
    if (is_struct(dtype)) {
        return {fmt::format("{}{{{:#x} /* {} */}}", type(dtype), bits, static_cast<float>(value))};
    }
    if (!std::isfinite(value)) {
        const char* suffix = dtype == DType::float64 ? "ull" : "u";
        return from_bits({fmt::format("{:#x}{} /* {} */", bits, suffix, value)}, dtype);
    }
    std::string text = fmt::format("{}", value);
    if (dtype != DType::float64) {
        // The short form, unless a compiler that reads it as a double first would round it differently.
        const std::string shorter = fmt::format("{}", static_cast<float>(value));
        text = static_cast<float>(read_double(shorter)) == static_cast<float>(value) ? shorter : text;
    }
    text += text.find_first_of(".e") == std::string::npos ? ".0" : "";
    text += dtype == DType::float64 ? "" : "f";
    return {text, std::signbit(value) ? Binding::prefix : Binding::primary};
}

Code Values::to_bits(const Code& value, DType dtype) {
    if (is_struct(dtype)) {
        return c_cast("unsigned", member(value, "bits"));
    }
    if (dtype == DType::float64) {
        return c_cast(unsigned_type(dtype), call("__double_as_longlong", {value}));
    }
    if (is_float(dtype)) {
        return call("__float_as_uint", {value});
    }
    return dtype == DType::uint32 || dtype == DType::uint64 ? value : c_cast(unsigned_type(dtype), value);
}

Code Values::from_bits(const Code& bits, DType dtype) {
    const int width = info(dtype).bits;
    const auto masked = [&] { return width < 8 ? infix(bits, "&", number((1 << width) - 1)) : bits; };
    if (is_struct(dtype)) {
        return {fmt::format("{}{{{}}}", type(dtype), c_cast(width == 16 ? "u16" : "u8", masked()).text)};
    }
    if (is_float(dtype)) {
        return call(dtype == DType::float64 ? "__longlong_as_double" : "__uint_as_float", {bits});
    }
    if (width < 8 && is_signed(dtype)) {
        return helper(fmt::format("sign_extend<{}>", width), {bits});
    }
    return dtype == DType::int16 ? helper("wrap_i16", {bits}) : c_cast(type(dtype), masked());
}

Code Values::widen(const Code& value, DType dtype) {
    return is_struct(dtype) ? helper(fmt::format("from_{}", info(dtype).ptx_name), {value}) : value;
}

Code Values::narrow(const Code& value, DType dtype) {
    const bool is_native = dtype == DType::float32 || dtype == DType::float64;
    return is_native ? value : helper(fmt::format("to_{}", info(dtype).ptx_name), {value});
}

Code Values::convert(const Code& value, DType from, Interval bounds, DType to) {
    if (to == DType::boolean) {
        return infix(widen(value, from), "!=", number(0));
    }
    if (!is_float(from)) {
        if (is_float(to)) {
            return integer_to_float(value, from, bounds, to);
        }
        const bool unchanged = from != DType::boolean && info(from).bits <= 32 && from != DType::uint32 &&
                               info(to).bits <= 32 && to != DType::uint32 && within(bounds, range_of(to));
        return unchanged ? value : from_bits(value, to);
    }
    const Code wide = widen(value, from);
    if (!is_float(to)) {
        const Code whole = helper(computing_type(from) + "_to_" + computing_type(to), {wide});
        return info(to).bits < 32 ? from_bits(whole, to) : whole;
    }
    if (to == DType::float64 || (from == DType::float64 && to == DType::float32)) {
        return c_cast(type(to), wide);
    }
    return narrow(from == DType::float64 ? helper("odd_float_of_double", {wide}) : wide, to);
}

// Going through a float rounds twice. That is harmless where the float is exact, or the result overflows.
Code Values::integer_to_float(const Code& value, DType from, Interval bounds, DType to) {
    constexpr int64_t exact = 1 << 24;
    if (to == DType::float32 || to == DType::float64 || info(to).exponent_bits < 8 ||
        within(bounds, {-exact, exact})) {
        return narrow(c_cast(computing_type(to), value), to);
    }
    return narrow(helper(from == DType::uint64 ? "odd_float_of_u64" : "odd_float_of_i64", {value}), to);
}

}  // namespace warpglass::emit
