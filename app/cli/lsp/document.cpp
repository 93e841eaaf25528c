#include "app/cli/lsp/document.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/syntax/utf8.h"

namespace warpglass::cli::lsp {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Of the character that this byte begins.
int utf16_units(char byte) {
    if (syntax::continues_character(byte)) {
        return 0;
    }
    return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

Document::Document(std::string text) : text_(std::move(text)) {
    find_lines();
}

void Document::find_lines() {
    starts_ = {0};
    for (size_t at = 0; at < text_.size(); ++at) {
        if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) {
            starts_.push_back(at + 1);
        }
    }
}

void Document::apply(const Json& change) {
    const std::string fresh = change.at("text");
    if (change.contains("range") && !change["range"].is_null()) {
        const size_t start = offset_of(change["range"].at("start"));
        const size_t end = offset_of(change["range"].at("end"));
        text_.replace(std::min(start, end), std::max(start, end) - std::min(start, end), fresh);
    } else {
        text_ = fresh;
    }
    find_lines();
}

std::string_view Document::line(int index) const {
    if (index < 0 || index >= std::ssize(starts_)) {
        return {};
    }
    const std::string_view rest = std::string_view(text_).substr(starts_[static_cast<size_t>(index)]);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

size_t Document::byte_in_line(const Json& position) const {
    const std::string_view text = line(position.at("line"));
    int64_t units = position.at("character");
    size_t byte = 0;
    for (; byte < text.size() && (utf16_units(text[byte]) == 0 || units >= utf16_units(text[byte])); ++byte) {
        units -= utf16_units(text[byte]);
    }
    return byte;
}

size_t Document::offset_of(const Json& position) const {
    const int index = std::max(0, position.at("line").get<int>());
    return index < std::ssize(starts_) ? starts_[static_cast<size_t>(index)] + byte_in_line(position)
                                       : text_.size();
}

Json Document::position_of_byte(int line_index, size_t byte) const {
    int units = 0;
    for (const char each : line(line_index).substr(0, byte)) {
        units += utf16_units(each);
    }
    return {{"line", line_index}, {"character", units}};
}

Json Document::position_of(int line, int column) const {
    const int last = static_cast<int>(starts_.size()) - 1;
    if (line - 1 > last) {
        return position_of_byte(last, std::string_view::npos);
    }
    const int index = std::max(line - 1, 0);
    const std::string_view text = this->line(index);
    size_t byte = index == 0 && text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    for (int passed = 1; passed < column && byte < text.size(); ++passed) {
        byte += std::max<size_t>(syntax::character_at(text, byte).bytes, 1);
    }
    return position_of_byte(index, byte);
}

std::pair<int, int> Document::place_of(const Json& position) const {
    const int index = position.at("line").get<int>();
    const std::string_view before = line(index).substr(0, byte_in_line(position));
    return {index + 1,
            static_cast<int>(std::ranges::count_if(before, std::not_fn(syntax::continues_character))) + 1};
}

Json Document::range_of(const Span& span) const {
    const auto [end_line, end_column] =
        std::max(std::pair(span.end_line, span.end_column), std::pair(span.line, span.column));
    return {{"start", position_of(span.line, span.column)}, {"end", position_of(end_line, end_column)}};
}

Json Document::edit_of(const TextEdit& edit) const {
    const size_t first_line_bytes = line(0).size();
    const std::string end =
        starts_.size() > 1 ? text_.substr(first_line_bytes, starts_[1] - first_line_bytes) : "\n";
    std::string text;
    for (const char letter : edit.text) {
        text += letter == '\n' ? end : std::string(1, letter);
    }
    return {{"range", range_of(edit.span)}, {"newText", text}};
}

}  // namespace warpglass::cli::lsp
