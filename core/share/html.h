// Markup that a stranger's text cannot break out of: a string becomes Html only by being escaped.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "core/support/message.h"

namespace warpglass::share {

class Html {
public:
    using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

    Html() = default;

    // Broken UTF-8, control characters and those that reorder text become U+FFFD.
    static Html text(std::string_view text);

    // The same, with what is in backticks set as code.
    static Html prose(std::string_view text);

    // For our own style and script.
    static Html trusted(std::string markup) { return Html(std::move(markup)); }

    static Html element(const char* name, Attributes attributes, const Html& content = {});

    Html& operator+=(const Html& more);
    friend Html operator+(Html left, const Html& right) { return std::move(left += right); }

    const std::string& markup() const { return markup_; }
    bool empty() const { return markup_.empty(); }

private:
    explicit Html(std::string markup) : markup_(std::move(markup)) {}

    std::string markup_;
};

inline Html tag(const char* name, const Html& content) {
    return Html::element(name, {}, content);
}

inline Html tag(const char* name, const char* style_class, const Html& content) {
    return Html::element(name, {{"class", style_class}}, content);
}

// Sets messages in the page's language.
struct Words {
    Translator translate;

    std::string plain(const Message& message) const { return render(message, translate); }
    Html operator()(const Message& message) const { return Html::prose(plain(message)); }
};

}  // namespace warpglass::share
