#include "core/device/cuda_version.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "core/emit/page.h"

namespace warpglass {
namespace {

struct Arrival {
    CudaVersion version;
    std::string_view start;                  // of an opcode, or a target's name
    std::array<std::string_view, 2> any_of;  // parts, of which it has one
    std::optional<Arch> only_on;

    bool describes(std::string_view word, Arch arch) const {
        const auto is_in_word = [&](std::string_view part) {
            return !part.empty() && word.find(part) != std::string_view::npos;
        };
        return word.starts_with(start) && only_on.value_or(arch) == arch &&
               (any_of[0].empty() || std::ranges::any_of(any_of, is_in_word));
    }
};

// What came after CUDA 12.0, the newest first. Each version is that of the first NVRTC that assembles it.
constexpr auto arrivals = std::to_array<Arrival>({
    {{12, 8}, "sm_100a"},
    {{12, 8}, "sm_120a"},
    {{12, 8}, "mma.sync.aligned.m16n8k16.", {".e4m3", ".e5m2"}},
    {{12, 8}, "mma.sync.", {".f16.e4m3", ".f16.e5m2"}},
    {{12, 5}, "mma.sp::ordered_metadata."},
    {{12, 4}, "mma.sync.", {".e4m3", ".e5m2"}},
    {{12, 4}, "wgmma.mma_async.", {".s8.u8", ".u8.s8"}},
    {{12, 2}, "wgmma.mma_async.sp."},
    {{12, 1}, "cvt.", {".e4m3x2", ".e5m2x2"}, Arch::sm_89},
});

void add_words(std::vector<std::string_view>& words, std::string_view text) {
    const auto is_of_an_opcode = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == ':';
    };
    while (!text.empty()) {
        const auto length =
            static_cast<size_t>(std::ranges::find_if_not(text, is_of_an_opcode) - text.begin());
        if (length > 0) {
            words.push_back(text.substr(0, length));
        }
        text.remove_prefix(std::max<size_t>(length, 1));
    }
}

// Opcodes stand in strings. Comments quote the user's Python, and embedded C may test the version itself.
std::vector<std::string_view> quoted_words(std::string_view cuda) {
    std::vector<std::string_view> words;
    int open_conditions = 0;
    for (std::string_view line : emit::split_lines(cuda)) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        open_conditions += line.starts_with("#if") ? 1 : line.starts_with("#endif") ? -1 : 0;
        line = line.substr(0, line.find("//"));
        if (const size_t quote = line.find('"'); open_conditions == 0 && quote != std::string_view::npos) {
            add_words(words, line.substr(quote));
        }
    }
    return words;
}

}  // namespace

std::optional<CudaNeed> cuda_needed_for(std::string_view cuda, Arch arch) {
    std::vector<std::string_view> words = quoted_words(cuda);
    words.push_back(name_of(arch));
    for (const Arrival& arrival : arrivals) {
        const auto found =
            std::ranges::find_if(words, [&](std::string_view word) { return arrival.describes(word, arch); });
        if (found != words.end()) {
            return CudaNeed{arrival.version, std::string(*found)};
        }
    }
    return std::nullopt;
}

std::string version_text(CudaVersion version) {
    return std::to_string(version.first) + "." + std::to_string(version.second);
}

}  // namespace warpglass
