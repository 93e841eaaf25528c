#include "core/lessons/markdown.h"

#include <cctype>

namespace warpglass::lessons {
namespace {

constexpr size_t nowhere = std::string_view::npos;

bool is_letter(std::string_view text, size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

bool would_be_markup(std::string_view line, size_t at) {
    const auto is_one_of = [&](std::string_view marks) { return marks.find(line[at]) != nowhere; };
    if (line[at] == '_') {
        return !is_letter(line, at - 1) || !is_letter(line, at + 1);
    }
    if (is_one_of(".)")) {  // of a numbered list
        return at > 0 && line.find_first_not_of("0123456789") == at;
    }
    return is_one_of("\\`*[<&~|") || (at == 0 && is_one_of("#>+-=") && !line.starts_with("- "));
}

std::string line_as_markdown(std::string_view line) {
    std::string markdown;
    size_t bold_end = nowhere;
    for (size_t at = 0; at < line.size(); ++at) {
        const size_t code_end = line[at] == '`' ? line.find('`', at + 1) : nowhere;
        const size_t star = line.substr(at).starts_with("**") ? line.find('*', at + 2) : nowhere;
        if (code_end != nowhere) {
            markdown += line.substr(at, code_end + 1 - at);
            at = code_end;
        } else if (at == bold_end) {
            markdown += std::string(is_letter(line, at - 1) ? "" : word_joiner) + "**";
            ++at;
        } else if (star != nowhere && star > at + 2 && line.substr(star).starts_with("**")) {
            markdown += "**" + std::string(is_letter(line, at + 2) ? "" : word_joiner);
            bold_end = star;
            ++at;
        } else {
            markdown += would_be_markup(line, at) ? std::string{'\\', line[at]} : std::string{line[at]};
        }
    }
    return markdown;
}

}  // namespace

std::string as_markdown(std::string_view prose) {
    std::string markdown;
    while (true) {
        const size_t end = prose.find('\n');
        markdown += line_as_markdown(prose.substr(0, end));
        if (end == nowhere) {
            return markdown;
        }
        markdown += '\n';
        prose.remove_prefix(end + 1);
    }
}

}  // namespace warpglass::lessons
