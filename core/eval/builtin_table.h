// The names of `tilelang.language` that kernels may use, for completion, hover and the manual.
#pragma once

#include <span>
#include <string_view>

namespace warpglass {

struct BuiltinEntry {
    std::string_view name;       // "copy", for T.copy
    std::string_view signature;  // "src, dst, coalesced_width=None"
    std::string_view summary;    // one sentence
    std::string_view topic;      // the manual's heading: "Memory"
    bool is_called = true;
};

// In the manual's order. The dtypes are here too.
std::span<const BuiltinEntry> all_builtins();

// Null if there is none.
const BuiltinEntry* find_builtin(std::string_view name);

}  // namespace warpglass
