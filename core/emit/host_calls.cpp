#include "core/emit/host_calls.h"

#include <fmt/core.h>

#include "core/ir/thread_launch.h"
#include "core/support/message.h"

namespace warpglass::emit {
namespace {

// Any bytes, as part of a format string in plain ASCII.
std::string escaped(std::string_view text) {
    std::string literal;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (letter == '%') {
            literal += "%%";
        } else if (letter == '"' || letter == '\\' || letter == '?') {
            literal += {'\\', letter};
        } else if (byte < 0x20 || byte >= 0x7f) {
            literal += fmt::format("\\{:03o}", byte == 0 ? ' ' : byte);
        } else {
            literal += letter;
        }
    }
    return literal;
}

Code printed_value(Expressions& printer, const Expr& value) {
    const Code code = printer.print(value);
    if (value->dtype == DType::boolean) {
        return conditional(code, {"\"True\""}, {"\"False\""});
    }
    if (is_float(value->dtype)) {
        return printer.values.widen(code, value->dtype);
    }
    return value->dtype == DType::uint64 ? code : c_cast(printer.values.type(DType::int64), code);
}

// Embedded C that takes these 16-bit floats includes CUDA's headers for them. Narrower floats are bytes to
// it.
std::string foreign_type(Expressions& printer, DType dtype) {
    if (is_float(dtype) && info(dtype).bits == 16) {
        return dtype == DType::float16 ? "half" : "__nv_bfloat16";
    }
    return printer.values.element_type(is_float(dtype) && info(dtype).bits < 16 ? DType::uint8 : dtype);
}

// A narrow float goes by value as a float.
Code foreign_argument(Expressions& printer, const ForeignArgument& argument) {
    const Expr& value = argument.value;
    if (!argument.by_address) {
        return printer.values.widen(printer.print(value), value->dtype);
    }
    if (argument.writes) {
        printer.note_write(value->buffer);
    }
    return c_cast(foreign_type(printer, value->dtype) + "*",
                  printer.pointer({value->buffer, value->arguments.at(0)}));
}

}  // namespace

Code print_call(Expressions& printer, const Print& print) {
    std::string format = escaped(print.texts.at(0));
    std::string arguments;
    for (size_t index = 0; index < print.values.size(); ++index) {
        format += thread::print_conversion(print.values[index]->dtype) + escaped(print.texts.at(index + 1));
        arguments += ", " + printed_value(printer, print.values[index]).text;
    }
    printer.prelude.use("printf");
    return {fmt::format("printf(\"{}\\n\"{})", format, arguments)};
}

Code foreign_call(Expressions& printer, const ForeignCall& foreign) {
    std::vector<std::string> arguments;
    arguments.reserve(foreign.arguments.size());
    for (const ForeignArgument& argument : foreign.arguments) {
        arguments.push_back(foreign_argument(printer, argument).text);
    }
    Code result = call(foreign.callee, {{join(arguments)}});
    if (!foreign.result) {
        return result;
    }
    const DType dtype = foreign.result->dtype;
    if (is_float(dtype)) {
        return printer.values.narrow(c_cast(printer.values.computing_type(dtype), result), dtype);
    }
    return printer.values.from_bits(result, dtype);
}

}  // namespace warpglass::emit
