#include "core/ptx/module.h"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace warpglass::ptx {

std::optional<Type> find_type(std::string_view word) {
    static const auto types = [] {
        std::map<std::string, Type, std::less<>> all{{"b8", {DType::uint8}},
                                                     {"b16", {DType::uint16}},
                                                     {"b32", {DType::uint32}},
                                                     {"b64", {DType::uint64}},
                                                     {"b128", {DType::uint64, 2}}};
        for (const DTypeInfo& row : all_dtypes()) {
            all[std::string(row.ptx_name)] = {row.dtype};
            if (row.bits == 16 || (row.kind == NumberKind::floating && row.bits < 64)) {
                all[std::string(row.ptx_name) + "x2"] = {row.dtype, 2};
            }
        }
        return all;
    }();
    const auto found = types.find(word);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

namespace {

// The demangler gives up on templates as large as CUTLASS's. Each part of a name follows its length.
std::string name_before_arguments(const std::string& mangled) {
    std::string name = mangled;
    for (size_t at = mangled.find_first_not_of("_ZNL"), length = 0; at < mangled.size(); at += length) {
        const auto [end, error] = std::from_chars(&mangled[at], mangled.data() + mangled.size(), length);
        if (error != std::errc() || length == 0 || length > mangled.size()) {
            break;
        }
        at = end - mangled.data();
        name = mangled.substr(at, length);
    }
    return name;
}

}  // namespace

std::string full_name(const std::string& name) {
    constexpr size_t longest_demangled = 4096;  // the demangler recurses
    const bool is_mangled = name.starts_with("_Z");
    const std::unique_ptr<char, void (*)(void*)> text(
        is_mangled && name.size() < longest_demangled
            ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
            : nullptr,
        std::free);
    if (!text) {
        return is_mangled ? name_before_arguments(name) : name;
    }
    const std::string_view whole = text.get();
    std::string full;
    int depth = 0;
    for (const char letter : whole.substr(whole.starts_with("void ") ? 5 : 0)) {
        depth += letter == '(' ? 1 : 0;
        full.append(depth == 0 ? 1 : 0, letter);
        depth -= letter == ')' ? 1 : 0;
    }
    return full;
}

std::string source_name(const std::string& name) {
    std::string plain;
    int depth = 0;
    for (const char letter : full_name(name)) {
        depth += letter == '<' ? 1 : 0;
        plain.append(depth == 0 ? 1 : 0, letter);
        depth -= letter == '>' ? 1 : 0;
    }
    return plain.substr(plain.find_last_of(": ") + 1);
}

}  // namespace warpglass::ptx
