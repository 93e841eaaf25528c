// A lesson's file as sections of `key: value` fields, before any of them has a meaning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::lessons {

struct Field {
    std::string key;
    std::string language;  // what follows a dot in the key: `title.zh_CN`
    std::string value;     // its indented lines follow it, each after a line end
    int line = 0;
    std::string markdown;  // the same, with the indentation that its lines have beyond the first
};

struct Section {
    int line = 1;
    std::vector<Field> fields;
};

// The lesson's own fields, then those after each `[step]`. Throws a located UserError.
std::vector<Section> split_sections(std::string_view bytes);

std::string trimmed(std::string_view text);

// At blanks and commas.
std::vector<std::string> words_of(const std::string& text);

}  // namespace warpglass::lessons
