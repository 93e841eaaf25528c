// An embedded file in named parts. Each starts at a comment such as `// @part name`, and comes without the
// empty lines around it. What stands before the first is for the file's readers.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpglass {

struct TextPart {
    std::string_view name;
    std::string_view text;
};

std::vector<TextPart> parts_of(std::string_view file);

// The named part, with each `${blank}` replaced by its value.
std::string part_of(std::string_view file, std::string_view name,
                    std::initializer_list<std::pair<std::string_view, std::string_view>> values = {});

}  // namespace warpglass
