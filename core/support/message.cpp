#include "core/support/message.h"

#include <fmt/core.h>

#include <cctype>

namespace warpglass {

Message verbatim(std::string_view text) {
    return Message{.verbatim = std::string(text)};
}

Message to_argument(double number) {
    return verbatim(fmt::format("{:.6g}", number));
}

std::string render(const Message& message, const Translator& translate) {
    if (message.id.empty()) {
        return message.verbatim;
    }
    const std::string pattern = translate ? translate(message.id) : message.id;
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
        const bool is_placeholder = pattern[at] == '{' && at + 2 < pattern.size() && pattern[at + 2] == '}' &&
                                    std::isdigit(static_cast<unsigned char>(pattern[at + 1])) != 0;
        const size_t number = is_placeholder ? static_cast<size_t>(pattern[at + 1] - '0') : 0;
        if (is_placeholder && number < message.arguments.size()) {
            text += render(message.arguments[number], translate);
            at += 2;
        } else {
            text += pattern[at];
        }
    }
    return text;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) {
            text += separator;
        }
        text += part;
    }
    return text;
}

}  // namespace warpglass
