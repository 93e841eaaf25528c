#include "core/lessons/fields.h"

#include <algorithm>
#include <sstream>

#include "core/lessons/formula.h"
#include "core/syntax/source.h"

namespace warpglass::lessons {
namespace {

Field field_of(const std::string& text, int line) {
    const size_t colon = text.find(':');
    if (colon == std::string::npos) {
        refuse_line(line,
                    say("Expected `key: value` or `[step]`. Indent a line that continues the one above."));
    }
    const std::string key = trimmed(text.substr(0, colon));
    const size_t dot = std::min(key.find('.'), key.size());
    return {.key = key.substr(0, dot),
            .language = key.substr(std::min(dot + 1, key.size())),
            .value = trimmed(text.substr(colon + 1)),
            .line = line,
            .markdown = trimmed(text.substr(colon + 1))};
}

void add_line(std::string& text, const std::string& line, bool follows_blank) {
    if (!text.empty()) {
        text += follows_blank ? "\n\n" : "\n";
    }
    text += line;
}

}  // namespace

std::vector<Section> split_sections(std::string_view bytes) {
    std::istringstream lines(decode_source(bytes).text);
    std::vector<Section> sections(1);
    int line = 0;
    bool follows_blank = false;
    size_t margin = std::string::npos;  // of the field's indented lines
    for (std::string text; std::getline(lines, text);) {
        ++line;
        const std::string content = trimmed(text);
        std::vector<Field>& fields = sections.back().fields;
        if (content == "[step]") {
            sections.push_back({.line = line});
        } else if (!content.empty() && (text.front() == ' ' || text.front() == '\t')) {
            if (fields.empty()) {
                refuse_line(line, say("This line is indented, but there is no field above it to continue."));
            }
            margin = std::min(margin, text.find_first_not_of(" \t"));
            add_line(fields.back().value, content, follows_blank);
            add_line(fields.back().markdown, text.substr(margin), follows_blank);
        } else if (!content.empty() && text.front() != '#') {
            fields.push_back(field_of(text, line));
            margin = std::string::npos;
        }
        follows_blank = content.empty();
    }
    return sections;
}

std::string trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t\n");
    return first == std::string_view::npos
               ? std::string()
               : std::string(text.substr(first, text.find_last_not_of(" \t\n") + 1 - first));
}

std::vector<std::string> words_of(const std::string& text) {
    std::string spaced = text;
    std::replace(spaced.begin(), spaced.end(), ',', ' ');
    std::istringstream stream(spaced);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) {
        words.push_back(word);
    }
    return words;
}

}  // namespace warpglass::lessons
