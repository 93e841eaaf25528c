#include "core/support/text_parts.h"

#include <algorithm>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr std::string_view marker = "@part ";

TextPart part_at(std::string_view file, size_t marked) {
    const size_t name = marked + marker.size();
    const size_t name_end = file.find('\n', name);
    const size_t next = file.find(marker, name_end);
    const size_t first = file.find_first_not_of('\n', name_end);
    const size_t last = file.find_last_not_of('\n', file.rfind('\n', next));
    return {file.substr(name, name_end - name), file.substr(first, last + 1 - first)};
}

}  // namespace

std::vector<TextPart> parts_of(std::string_view file) {
    std::vector<TextPart> parts;
    for (size_t at = file.find(marker); at != std::string_view::npos; at = file.find(marker, at + 1)) {
        parts.push_back(part_at(file, at));
    }
    return parts;
}

std::string part_of(std::string_view file, std::string_view name,
                    std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
    const size_t marked = file.find(std::string(marker).append(name).append("\n"));
    ensure(marked != std::string_view::npos, "an embedded file has each part that is asked for");
    std::string_view rest = part_at(file, marked).text;
    std::string text;
    for (size_t open = rest.find("${"); open != std::string_view::npos; open = rest.find("${")) {
        const std::string_view blank = rest.substr(open + 2, rest.find('}', open) - open - 2);
        const auto* value =
            std::ranges::find_if(values, [&](const auto& given) { return given.first == blank; });
        ensure(value != values.end(), "each blank of an embedded part is given a value");
        text.append(rest.substr(0, open)).append(value->second);
        rest.remove_prefix(open + blank.size() + 3);
    }
    return text.append(rest);
}

}  // namespace warpglass
