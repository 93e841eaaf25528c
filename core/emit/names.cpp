#include "core/emit/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace warpglass::emit {
namespace {

// Keywords, then what CUDA and the headers that nvcc includes define and our code calls or could expand.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float for friend"
    " goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires restrict return short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " half half2 uint printf gridDim threadIdx blockIdx uint2 uint4 shared_memory linux unix errno stdin "
    "stdout stderr "
    "math_errhandling"
    " L_tmpnam L_cuserid L_ctermid P_tmpdir"
    " fmin fmax fabs floor ceil rint trunc copysign fmod sqrt rsqrt exp exp2 log log2 log10 log1p pow sin cos"
    " tan tanh erf fminf fmaxf fabsf floorf ceilf rintf truncf copysignf fmodf sqrtf rsqrtf expf exp2f logf"
    " log2f log10f log1pf powf sinf cosf tanf tanhf erff ";

constexpr std::array<std::string_view, 6> macro_prefixes{"cuda", "M_PI", "M_E", "M_L", "M_SQRT", "M_1_PI"};

bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Any longer name in capitals may be a macro of the C library, such as NAN or INT_MAX.
bool may_be_taken(const std::string& name) {
    const bool shouts = name.size() >= 3 && std::none_of(name.begin(), name.end(), is_lower);
    const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
    return shouts || name.starts_with("M_2_") ||
           std::any_of(macro_prefixes.begin(), macro_prefixes.end(), starts) ||
           reserved_words.find(" " + name + " ") != std::string_view::npos;
}

// Another script's letters become their code points, as in "u5757".
std::string in_ascii(std::string_view wanted) {
    std::string name;
    for (size_t at = 0; at < wanted.size();) {
        const auto byte = static_cast<unsigned char>(wanted[at++]);
        const auto letter = static_cast<char>(byte);
        if (byte >= 0x80) {
            unsigned point = byte & (byte >= 0xf0 ? 0x07U : byte >= 0xe0 ? 0x0fU : 0x1fU);
            for (; at < wanted.size() && (wanted[at] & 0xc0) == 0x80; ++at) {
                point = point << 6 | (wanted[at] & 0x3fU);
            }
            name += fmt::format("u{:04x}", point);
        } else if (is_lower(letter) || is_digit(letter) || (letter >= 'A' && letter <= 'Z')) {
            name += letter;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    return name.empty() || is_digit(name.front()) ? "v" + name : name;
}

}  // namespace

std::string Names::bind(const void* owner, std::string_view wanted) {
    std::string stem = in_ascii(wanted);
    int& number = last_numbers_[stem];
    const int earlier_number = number;
    std::string name;
    do {
        ++number;
        name = number == 1 ? stem : fmt::format("{}{}{}", stem, stem.ends_with('_') ? "" : "_", number);
        if (!name.ends_with('_') && (may_be_taken(name) || prelude_.reserves(name))) {
            name += '_';
        }
    } while (!taken_.insert(name).second);
    by_owner_[owner].push_back(bindings_.size());
    bindings_.push_back({owner, std::move(stem), name, earlier_number});
    return name;
}

const std::string* Names::find(const void* owner) {
    const auto found = by_owner_.find(owner);
    if (found == by_owner_.end() || found->second.empty()) {
        return nullptr;
    }
    used_.insert(owner);
    return &bindings_[found->second.back()].name;
}

void Names::release_to(size_t mark) {
    for (; bindings_.size() > mark; bindings_.pop_back()) {
        const Binding& binding = bindings_.back();
        by_owner_[binding.owner].pop_back();
        last_numbers_[binding.stem] = binding.earlier_number;
        taken_.erase(binding.name);
    }
}

}  // namespace warpglass::emit
