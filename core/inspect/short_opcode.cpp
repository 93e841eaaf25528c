#include "core/inspect/short_opcode.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <iterator>

namespace warpglass {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

// A vector's width such as "v4", a count of matrices such as "x4", or a shape such as "m16n8k16".
bool is_a_measure(std::string_view part) {
    std::string letters;
    std::ranges::copy_if(part, std::back_inserter(letters),
                         [](unsigned char letter) { return std::isdigit(letter) == 0; });
    return letters.size() < part.size() && is_among(letters, {"v", "x", "mnk"});
}

}  // namespace

std::string short_opcode(std::string_view opcode) {
    if (opcode.starts_with("cp.async.bulk.tensor")) {
        return "TMA";
    }
    std::string kept(opcode.substr(0, opcode.find('.')));
    const bool moves_plainly = is_among(kept, {"ld", "st", "atom", "red"});
    for (size_t dot = opcode.find('.'); dot != std::string_view::npos; dot = opcode.find('.', dot + 1)) {
        const std::string_view part = opcode.substr(dot + 1, opcode.find('.', dot + 1) - dot - 1);
        if (is_among(part, {"async", "bulk", "sp", "mma", "trans"}) || is_a_measure(part) ||
            (moves_plainly && is_among(part, {"global", "shared"}))) {
            (kept += '.') += part;
        }
    }
    return kept;
}

}  // namespace warpglass
