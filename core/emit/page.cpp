#include "core/emit/page.h"

#include <algorithm>

namespace warpglass::emit {
namespace {

constexpr size_t longest_comment = 110;

// U+2028 to U+202F and U+2060 to U+206F hold the line separators and the controls of text direction.
bool is_layout_control(std::string_view rest) {
    return rest.size() >= 3 && ((rest.starts_with("\xe2\x80") && (rest[2] & 0xf8) == 0xa8) ||
                                (rest.starts_with("\xe2\x81") && (rest[2] & 0xf0) == 0xa0));
}

}  // namespace

std::string comment_text(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\f"), text.size()));
    std::string comment;
    for (; !text.empty(); text.remove_prefix(1)) {
        const auto byte = static_cast<unsigned char>(text.front());
        if (comment.size() >= longest_comment && (byte & 0xc0) != 0x80) {
            comment += " ...";
            break;
        }
        if (is_layout_control(text)) {
            text.remove_prefix(2);
            comment += ' ';
        } else if (byte < 0x20 || byte == 0x7f) {
            comment += ' ';
        } else {
            // Two question marks and a slash are a backslash to an older compiler.
            comment += byte == '/' && comment.ends_with("??") ? " " : "";
            comment += text.front();
        }
    }
    comment.erase(comment.find_last_not_of("\\ ") + 1);
    return comment;
}

void Page::add(std::string_view line, int source_line) {
    source_.text.append(line.empty() ? 0 : 4 * depth_, ' ').append(line).append("\n");
    source_.source_lines.push_back(source_line);
}

void Page::add_blank_line() {
    const std::string& text = source_.text;
    if (!text.empty() && !text.ends_with("\n\n") && !text.ends_with("{\n")) {
        add("", 0);
    }
}

void Page::add_text(std::string_view lines) {
    source_.text += lines;
    source_.source_lines.insert(source_.source_lines.end(), std::count(lines.begin(), lines.end(), '\n'), 0);
}

void Page::add(const Page& other) {
    source_.text += other.source_.text;
    const std::vector<int>& lines = other.source_.source_lines;
    source_.source_lines.insert(source_.source_lines.end(), lines.begin(), lines.end());
}

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return lines;
}

}  // namespace warpglass::emit
