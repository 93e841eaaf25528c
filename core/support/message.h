// Text for people, kept as an id and arguments so that it can be translated.
#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

// The id is the English pattern itself, as in gettext: "`{0}` is {1}". A message with no id is
// verbatim text (a name, a number, an opcode), which is never translated.
struct Message {
    std::string id;
    std::vector<Message> arguments;
    std::string verbatim;

    bool operator==(const Message&) const = default;
};

Message verbatim(std::string_view text);

inline Message to_argument(Message message) {
    return message;
}
inline Message to_argument(std::string_view text) {
    return verbatim(text);
}
Message to_argument(double number);
template <std::integral Integer>
Message to_argument(Integer number) {
    return verbatim(std::to_string(number));
}

// The pattern must be a string literal: the translation sources are extracted from these calls.
template <typename... Arguments>
Message say(const char* pattern, const Arguments&... arguments) {
    return Message{.id = pattern, .arguments = {to_argument(arguments)...}};
}

// Maps an id to its pattern in another language.
using Translator = std::function<std::string(const std::string& id)>;

std::string render(const Message& message, const Translator& translate = {});

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace warpglass
