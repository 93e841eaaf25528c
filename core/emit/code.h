// A piece of C expression that knows how tightly it binds, so that it gets parentheses only where a reader
// or the compiler needs them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace warpglass::emit {

enum class Binding : uint8_t { primary, prefix, product, sum, bitwise, comparison, logical, conditional };

struct Code {
    std::string text;
    Binding binding = Binding::primary;
    std::string_view symbol;  // of the outermost infix operator
};

Code number(int64_t value);
Code call(std::string_view function, std::initializer_list<Code> arguments);
Code prefix(std::string_view symbol, const Code& operand);
Code c_cast(std::string_view type, const Code& operand);
Code member(const Code& object, std::string_view name);
Code subscript(const Code& array, const Code& index);
Code conditional(const Code& condition, const Code& then_value, const Code& else_value);

// `symbol` must outlive the result.
Code infix(const Code& left, std::string_view symbol, const Code& right);

}  // namespace warpglass::emit
