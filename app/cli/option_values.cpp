#include "app/cli/option_values.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/support/diagnostic.h"

namespace warpglass::cli {

size_t parse_choice(std::string_view option, const std::string& word,
                    std::span<const std::string_view> choices) {
    const auto found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end()) {
        refuse(Code::usage, {},
               say("`{0}` cannot be `{1}`. Choose one of: {2}.", option, word,
                   join({choices.begin(), choices.end()})));
    }
    return static_cast<size_t>(found - choices.begin());
}

uint64_t parse_count(std::string_view option, const std::string& word, uint64_t least, uint64_t most) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || number < least || number > most) {
        refuse(Code::usage, {},
               say("`{0}` cannot be `{1}`. Give a whole number from {2} to {3}.", option, word, least, most));
    }
    return number;
}

Arch parse_arch(const std::string& word) {
    if (const std::optional<Arch> arch = find_arch(word)) {
        return *arch;
    }
    std::vector<std::string_view> names;
    for (const Target& target : all_targets()) {
        names.push_back(target.name);
    }
    return all_targets()[parse_choice("--arch", word, names)].arch;
}

std::map<std::string, std::string> parse_assignments(std::string_view option,
                                                     const std::vector<std::string>& words) {
    std::map<std::string, std::string> values;
    for (const std::string& word : words) {
        const size_t sign = word.find('=');
        if (sign == 0 || sign == std::string::npos || sign + 1 == word.size()) {
            refuse(Code::usage, {}, say("`{0} {1}` needs a name, `=` and a value.", option, word));
        }
        values[word.substr(0, sign)] = word.substr(sign + 1);
    }
    return values;
}

std::vector<std::string> parse_launcher(const std::string& command) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (size_t at = 0; at < command.size(); ++at) {
        const char letter = command[at];
        if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        const char next = at + 1 < command.size() ? command[at + 1] : '\0';
        const bool escapes = next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\')));
        if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter == '\\' && escapes ? command[++at] : letter;
        }
    }
    if (quote != 0 || words.empty()) {
        refuse(Code::usage, {}, say("`--via` needs a command with its quotes closed, such as `ssh box`."));
    }
    return words;
}

}  // namespace warpglass::cli
