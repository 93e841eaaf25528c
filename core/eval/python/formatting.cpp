// Python's three ways of putting values into text.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/eval/python/evaluate.h"
#include "core/syntax/literals.h"

namespace warpglass::eval {
namespace {

// A width of millions is a mistake, and would cost as much memory.
bool has_huge_number(std::string_view format) {
    int digits = 0;
    return std::any_of(format.begin(), format.end(), [&](char letter) {
        digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
        return digits > 3;
    });
}

std::string with_thousands(std::string text) {
    const size_t first = text.find_first_of("0123456789");
    size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
    for (; first != std::string::npos && end > first + 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

std::string format_with(const Value& value, std::string format) {
    const bool grouped = std::erase(format, ',') > 0;
    const bool percent = format.ends_with('%');
    if (percent) {
        format.back() = 'f';
    }
    const std::string pattern = "{:" + format + "}";
    if (!value.is_number()) {
        return fmt::format(fmt::runtime(pattern), to_display(value));
    }
    const bool as_real = value.kind == Kind::real || format.find_last_of("eEfFgG") == format.size() - 1;
    const std::string text = as_real
                                 ? fmt::format(fmt::runtime(pattern), value.number() * (percent ? 100 : 1))
                                 : fmt::format(fmt::runtime(pattern), value.integer);
    return (grouped ? with_thousands(text) : text) + (percent ? "%" : "");
}

Value field_value(Interpreter& in, const std::string& name, size_t& next, const Values& values,
                  const Arguments& named) {
    for (const Argument& argument : named) {
        if (argument.name == name) {
            return argument.value;
        }
    }
    const auto position =
        name.empty() ? next++ : static_cast<size_t>(syntax::integer_value(name).value_or(-1));
    if (position >= values.size()) {
        in.fail(say("The format has more fields than it is given values."));
    }
    return values[position];
}

}  // namespace

std::string format_value(Interpreter& in, const Value& value, const std::string& format) {
    require_known(in, value);
    if (format.empty()) {
        std::string text = to_display(value);
        in.reserve(text.size());
        return text;
    }
    const Message refusal = say("The format `{0}` does not suit {1}.", format, describe(value));
    if (has_huge_number(format) || format.find_first_of("{}") != std::string::npos) {
        in.fail(refusal);
    }
    try {
        std::string text = format_with(value, format);
        in.reserve(text.size());
        return text;
    } catch (const std::runtime_error&) {
        in.fail(refusal);
    }
}

std::string format_braces(Interpreter& in, std::string_view pattern, const Values& values,
                          const Arguments& named) {
    std::string text;
    size_t next = 0;
    in.step(static_cast<int64_t>(pattern.size() / 8));
    for (size_t at = 0; at < pattern.size(); ++at) {
        const bool doubled = pattern.substr(at).starts_with("{{") || pattern.substr(at).starts_with("}}");
        if (pattern[at] != '{' || doubled) {
            text += pattern[at];
            at += doubled ? 1 : 0;
            continue;
        }
        const std::string field(pattern.substr(at + 1, pattern.find('}', at) - at - 1));
        const size_t colon = field.find(':');
        const Value value = field_value(in, field.substr(0, field.find_first_of("!:")), next, values, named);
        text += format_value(in, field.find("!r") < colon ? in.text(repr(value)) : value,
                             colon == std::string::npos ? "" : field.substr(colon + 1));
        at += field.size() + 1;
    }
    return text;
}

std::string format_percent(Interpreter& in, std::string_view pattern, const Values& values) {
    std::string text;
    size_t next = 0;
    in.step(static_cast<int64_t>(pattern.size() / 8));
    for (size_t at = 0; at < pattern.size(); ++at) {
        const size_t end = pattern[at] == '%' ? pattern.find_first_not_of("0123456789.+- #", at + 1)
                                              : std::string_view::npos;
        if (end == std::string_view::npos || pattern[end] == '%') {
            text += pattern[at];
            at = end == std::string_view::npos ? at : end;
            continue;
        }
        std::string format(pattern.substr(at + 1, end - at - 1));
        if (!format.empty() && (format[0] == '-' || pattern[end] == 's')) {
            format = format[0] == '-' ? "<" + format.substr(1) : ">" + format;
        }
        const Value value = field_value(in, "", next, values, {});
        require_known(in, value);
        if (pattern[end] == 's' || pattern[end] == 'r') {
            text += format_value(in, in.text(pattern[end] == 's' ? to_display(value) : repr(value)), format);
        } else if (pattern[end] == 'd' || pattern[end] == 'i') {
            text += format_value(
                in, call_with(in, value_of_row(in, *find_row(python_functions(), "int")), {value}), format);
        } else {
            text += format_value(in, value, format + pattern[end]);
        }
        at = end;
    }
    return text;
}

}  // namespace warpglass::eval
