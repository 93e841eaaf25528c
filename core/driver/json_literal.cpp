#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/driver/json.h"

namespace warpglass {
namespace {

constexpr int deepest_nesting = 32;

template <typename Number>
std::optional<Number> whole_number(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Json> word_to_json(std::string_view word) {
    if (word == "True" || word == "False") {
        return Json(word == "True");
    }
    if (word == "None") {
        return Json(nullptr);
    }
    if (const std::optional<int64_t> integer = whole_number<int64_t>(word)) {
        return Json(*integer);
    }
    // An integer past 64 bits stays text, so that it loses no digit.
    const std::optional<double> real = whole_number<double>(word);
    if (real && std::isfinite(*real) && word.find_first_of(".eE") != std::string_view::npos) {
        return Json(*real);
    }
    return std::nullopt;
}

// Each function takes one literal from the front of the text.
class LiteralReader {
public:
    explicit LiteralReader(std::string_view text) : text_(text) {}

    std::optional<Json> whole() {
        std::optional<Json> found = value(0);
        return text_.empty() ? found : std::nullopt;
    }

private:
    bool take(char letter) {
        text_.remove_prefix(std::min(text_.size(), text_.find_first_not_of(' ')));
        const bool found = text_.starts_with(letter);
        text_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::optional<Json> value(int depth) {
        for (const std::string_view brackets : {"()", "[]"}) {
            if (take(brackets[0])) {
                return depth < deepest_nesting ? sequence(brackets[1], depth + 1) : std::nullopt;
            }
        }
        for (const char quote : {'\'', '"'}) {
            if (take(quote)) {
                return string(quote);
            }
        }
        const std::string_view word = text_.substr(0, text_.find_first_of(",)] "));
        text_.remove_prefix(word.size());
        return word_to_json(word);
    }

    std::optional<Json> sequence(char close, int depth) {
        Json items = Json::array();
        while (!take(close)) {
            std::optional<Json> item = value(depth);
            if (!item) {
                return std::nullopt;
            }
            items.push_back(std::move(*item));
            take(',');
        }
        return items;
    }

    std::optional<Json> string(char quote) {
        constexpr std::string_view escapes = "\\'\"nt";
        constexpr std::string_view meanings = "\\'\"\n\t";
        std::string content;
        for (size_t at = 0; at < text_.size(); ++at) {
            if (text_[at] == quote) {
                text_.remove_prefix(at + 1);
                return Json(content);
            }
            if (text_[at] != '\\') {
                content += text_[at];
            } else if (at + 1 < text_.size() && escapes.find(text_[at + 1]) != std::string_view::npos) {
                content += meanings[escapes.find(text_[++at])];
            } else {
                break;
            }
        }
        return std::nullopt;
    }

    std::string_view text_;
};

}  // namespace

Json literal_to_json(std::string_view python) {
    return LiteralReader(python).whole().value_or(Json(python));
}

}  // namespace warpglass
