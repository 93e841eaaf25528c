#include "app/clang_reader/matrix_opcodes.h"

#include <algorithm>
#include <array>

namespace warpglass::clang_reader {
namespace {

constexpr auto matrix_prefixes = std::to_array<std::string_view>(
    {"mma.", "wmma.", "wgmma.mma_async.", "tcgen05.mma.", "ldmatrix.", "stmatrix.", "movmatrix."});

constexpr auto wmma_functions =
    std::to_array<std::string_view>({"mma_sync", "bmma_sync", "load_matrix_sync", "store_matrix_sync"});

size_t end_of_word(std::string_view text, size_t start) {
    return std::min(text.find_first_of(" \t\r\n{}[](),;/%", start), text.size());
}

size_t after(std::string_view text, std::string_view closer, size_t start) {
    const size_t found = text.find(closer, start);
    return found == std::string_view::npos ? text.size() : found + closer.size();
}

}  // namespace

std::vector<std::string> matrix_opcodes_in(std::string_view assembly) {
    std::vector<std::string> opcodes;
    for (size_t at = 0; at < assembly.size();) {
        const std::string_view rest = assembly.substr(at);
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            at = after(assembly, rest[1] == '/' ? "\n" : "*/", at + 2);
            continue;
        }
        const std::string_view word = rest.substr(0, end_of_word(rest, 0));
        if (std::any_of(matrix_prefixes.begin(), matrix_prefixes.end(),
                        [word](std::string_view prefix) { return word.starts_with(prefix); })) {
            opcodes.emplace_back(word);
        }
        at += std::max<size_t>(word.size(), 1);
    }
    return opcodes;
}

bool is_wmma_instruction(std::string_view function) {
    return std::find(wmma_functions.begin(), wmma_functions.end(), function) != wmma_functions.end();
}

}  // namespace warpglass::clang_reader
