#include "core/share/html.h"

#include <algorithm>

#include "core/syntax/utf8.h"

namespace warpglass::share {
namespace {

bool is_hidden(uint32_t point) {
    const bool is_control =
        (point < ' ' && point != '\n' && point != '\t') || (point >= 0x7F && point < 0xA0);
    return is_control || (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

std::string_view entity_of(char letter) {
    switch (letter) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    default:
        return {};
    }
}

}  // namespace

Html Html::text(std::string_view text) {
    std::string markup;
    markup.reserve(text.size());
    while (!text.empty()) {
        const auto [code, bytes] = syntax::character_at(text, 0);
        if (bytes == 0 || is_hidden(code)) {
            markup += "\uFFFD";
        } else {
            const std::string_view entity = entity_of(text[0]);
            markup += entity.empty() ? text.substr(0, bytes) : entity;
        }
        text.remove_prefix(std::max<size_t>(bytes, 1));
    }
    return Html(std::move(markup));
}

Html Html::prose(std::string_view text) {
    Html result;
    while (true) {
        const size_t open = text.find('`');
        const size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
        if (close == std::string_view::npos) {
            return result + Html::text(text);
        }
        result += Html::text(text.substr(0, open)) +
                  tag("code", Html::text(text.substr(open + 1, close - open - 1)));
        text.remove_prefix(close + 1);
    }
}

Html Html::element(const char* name, Attributes attributes, const Html& content) {
    std::string markup = std::string("<") + name;
    for (const auto& [key, value] : attributes) {
        markup += std::string(" ") + key + "=\"" + text(value).markup_ + '"';
    }
    return Html(markup + '>' + content.markup_ + "</" + name + '>');
}

Html& Html::operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
}

}  // namespace warpglass::share
