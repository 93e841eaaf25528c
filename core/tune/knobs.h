// What each parameter does to the kernel, and which of its values are worth trying. A name says nothing: the
// file is evaluated again with another value, and what changes in the tile IR gives the role.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/eval/front_end.h"

namespace warpglass::tune {

enum class Role : uint8_t {
    gemm_tile,   // rows or columns of a gemm's result
    gemm_depth,  // its K
    threads,
    stages,
    tile,   // another on-chip extent, or the share of the work that a block takes
    panel,  // of T.use_swizzle
    size,   // of the problem: it changes a tensor's shape, or binds at launch
    other
};

std::string_view name_of(Role role);
Message describe(Role role);

enum class ValueSource : uint8_t { none, usual, configurations, user };

struct Knob {
    std::string name;
    Role role = Role::other;
    std::string start;                // the value that the search begins from
    std::vector<std::string> values;  // Python literals, `start` among them; numbers ascend
    ValueSource source = ValueSource::none;
};

std::optional<int64_t> whole_number(const std::string& literal);

// One for each parameter of `front`, which is what `options` give for `source`.
std::vector<Knob> find_knobs(const std::string& source, const FrontEndOptions& options,
                             const FrontEndResult& front);

}  // namespace warpglass::tune
