#include "core/eval/kernels/comment_entries.h"

#include <algorithm>

namespace warpglass::eval {

std::vector<std::string_view> split_entries(std::string_view text) {
    std::vector<std::string_view> entries;
    size_t start = 0;
    int depth = 0;
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote != 0 || letter == '"' || letter == '\'') {
            quote = quote == 0 ? letter : (letter == quote ? '\0' : quote);
        } else if (std::string_view("([{)]}").find(letter) != std::string_view::npos) {
            depth += std::string_view("([{").find(letter) != std::string_view::npos ? 1 : -1;
        } else if (depth == 0 && (letter == ' ' || letter == '\t' || letter == ',')) {
            entries.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    entries.push_back(text.substr(start));
    std::erase(entries, "");
    return entries;
}

std::optional<std::vector<std::string_view>> comment_entries(std::string_view comment) {
    constexpr std::string_view mark = "warpglass:";
    comment.remove_prefix(std::min(comment.find_first_not_of("# \t"), comment.size()));
    return comment.starts_with(mark) ? std::optional(split_entries(comment.substr(mark.size())))
                                     : std::nullopt;
}

}  // namespace warpglass::eval
