#include "app/cli/option_values.h"

#include <algorithm>
#include <charconv>

#include <cmath>
#include "core/device/launcher.h"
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

double parse_amount(std::string_view option, const std::string& word) {
    double amount = -1;
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data(), end, amount).ptr != end || !(amount >= 0) || !std::isfinite(amount)) {
        refuse(
            Code::usage, {},
            say("`{0}` takes a number that is not negative, such as 0.01, and `{1}` is none.", option, word));
    }
    return amount;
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

DType parse_dtype(const std::string& word) {
    const std::optional<DType> dtype = find_dtype(word);
    if (!dtype) {
        refuse(Code::usage, {}, say("There is no dtype `{0}`. Give one such as `float16` or `int8`.", word));
    }
    return *dtype;
}

std::pair<std::string, std::string> parse_assignment(std::string_view option, const std::string& word) {
    const size_t sign = word.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == word.size()) {
        refuse(Code::usage, {}, say("`{0} {1}` needs a name, `=` and a value.", option, word));
    }
    return {word.substr(0, sign), word.substr(sign + 1)};
}

void assign(std::string_view option, const std::string& word, std::map<std::string, std::string>& values) {
    const auto [name, value] = parse_assignment(option, word);
    if (const std::string& first = values.emplace(name, value).first->second; first != value) {
        refuse(Code::usage, {},
               say("`{0}` gives `{1}` two values, `{2}` and `{3}`. Keep one.", option, name, first, value));
    }
}

std::vector<std::string> parse_launcher(const std::string& command) {
    return split_launcher(command);
}

}  // namespace warpglass::cli
