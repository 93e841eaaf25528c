#include "core/emit/inline_ptx.h"

#include <fmt/core.h>

#include "core/support/message.h"

namespace warpglass::emit {
namespace {

constexpr size_t line_width = 96;

// Breaks a list after its commas.
std::string wrapped(std::string_view list, std::string_view line_break) {
    std::string text;
    while (list.size() > line_width) {
        const size_t comma = list.rfind(", ", line_width);
        if (comma == std::string_view::npos) {
            break;
        }
        text.append(list.substr(0, comma + 1)).append(line_break);
        list.remove_prefix(comma + 2);
    }
    return text.append(list);
}

}  // namespace

std::string InlinePtx::operand(std::string_view constraint, std::string_view value) {
    const size_t number = outputs_.size() + inputs_.size();
    const bool is_output = constraint.starts_with('+') || constraint.starts_with('=');
    (is_output ? outputs_ : inputs_).push_back(fmt::format("\"{}\"({})", constraint, value));
    return fmt::format("%{}", number);
}

std::string InlinePtx::vector(std::string_view constraint, std::string_view array, int count) {
    std::vector<std::string> registers;
    registers.reserve(count);
    for (int index = 0; index < count; ++index) {
        registers.push_back(operand(constraint, fmt::format("{}[{}]", array, index)));
    }
    return "{" + join(registers) + "}";
}

std::string InlinePtx::function(std::string_view name, std::string_view opcode,
                                const std::vector<std::string>& operands, bool touches_memory,
                                std::string_view before) const {
    std::string text = fmt::format("DEVICE void {}({}) {{\n    asm volatile(\n", name, join(parameters_));
    if (!before.empty()) {
        text += fmt::format("        \"{{ {} \"\n", before);
    }
    text += fmt::format("        \"{} \"\n        \"{};{}\"\n", opcode,
                        wrapped(join(operands), " \"\n        \""), before.empty() ? "" : " }");
    const auto list = [](const std::vector<std::string>& items) {
        return (items.empty() ? "        :" : "        : ") + wrapped(join(items), "\n          ");
    };
    return text + list(outputs_) + "\n" + list(inputs_) + (touches_memory ? "\n        : \"memory\"" : "") +
           ");\n}";
}

}  // namespace warpglass::emit
