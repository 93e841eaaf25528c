// Indented text, for the printer of thread IR.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/ir/enum_facts.h"
#include "core/support/message.h"

namespace warpglass {

template <typename Items, typename Print>
std::string list_text(const Items& items, const Print& print) {
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const auto& item : items) {
        parts.push_back(print(item));
    }
    return join(parts);
}

// core/driver has a Listing and a shape_text too, and the linker must not take one for the other.
inline namespace indented {

class Listing {
public:
    void line(std::string_view text) { text_.append(4 * depth_, ' ').append(text).append("\n"); }

    template <typename Body>
    void nest(const std::string& heading, const Body& body) {
        line(heading + ":");
        ++depth_;
        const size_t before = text_.size();
        body();
        if (text_.size() == before) {
            line("pass");
        }
        --depth_;
    }

    const std::string& text() const { return text_; }

private:
    std::string text_;
    size_t depth_ = 0;
};

inline std::string shape_text(const Shape& shape) {
    return list_text(shape, [](int64_t extent) { return std::to_string(extent); });
}

}  // namespace indented

template <typename Exprs>
std::string exprs_text(const Exprs& exprs) {
    return list_text(exprs, [](const Expr& expr) { return to_text(expr); });
}

}  // namespace warpglass
