#include "core/emit/code.h"

namespace warpglass::emit {
namespace {

std::string at_most(const Code& code, Binding loosest) {
    return code.binding <= loosest ? code.text : "(" + code.text + ")";
}

Binding binding_of(std::string_view symbol) {
    if (symbol == "*" || symbol == "/" || symbol == "%") {
        return Binding::product;
    }
    if (symbol == "+" || symbol == "-") {
        return Binding::sum;
    }
    if (symbol == "&&" || symbol == "||") {
        return Binding::logical;
    }
    return symbol == "<" || symbol == ">" || symbol.ends_with('=') ? Binding::comparison : Binding::bitwise;
}

// Few readers know how C ranks the bitwise operators, so they are never mixed with others.
bool stands_bare_in(const Code& operand, Binding outer) {
    if (operand.binding <= Binding::prefix) {
        return true;
    }
    return operand.binding < outer && outer != Binding::bitwise && operand.binding != Binding::bitwise;
}

}  // namespace

Code number(int64_t value) {
    return {std::to_string(value), value < 0 ? Binding::prefix : Binding::primary};
}

Code call(std::string_view function, std::initializer_list<Code> arguments) {
    std::string text = std::string(function) + "(";
    std::string_view separator;
    for (const Code& argument : arguments) {
        text.append(separator).append(argument.text);
        separator = ", ";
    }
    return {text + ")"};
}

Code prefix(std::string_view symbol, const Code& operand) {
    const bool would_merge = symbol == "-" && operand.text.starts_with('-');
    return {std::string(symbol) + at_most(operand, would_merge ? Binding::primary : Binding::prefix),
            Binding::prefix};
}

Code c_cast(std::string_view type, const Code& operand) {
    return prefix(std::string("(").append(type).append(")"), operand);
}

Code member(const Code& object, std::string_view name) {
    return {at_most(object, Binding::primary).append(".").append(name)};
}

Code subscript(const Code& array, const Code& index) {
    return {at_most(array, Binding::primary) + "[" + index.text + "]"};
}

Code conditional(const Code& condition, const Code& then_value, const Code& else_value) {
    return {at_most(condition, Binding::logical) + " ? " + at_most(then_value, Binding::logical) + " : " +
                else_value.text,
            Binding::conditional};
}

Code infix(const Code& left, std::string_view symbol, const Code& right) {
    const Binding binding = binding_of(symbol);
    const bool chains = left.binding == binding && binding != Binding::comparison &&
                        (binding <= Binding::sum || left.symbol == symbol);
    std::string text = chains || stands_bare_in(left, binding) ? left.text : "(" + left.text + ")";
    text.append(" ").append(symbol).append(" ");
    text += stands_bare_in(right, binding) ? right.text : "(" + right.text + ")";
    return {std::move(text), binding, symbol};
}

}  // namespace warpglass::emit
