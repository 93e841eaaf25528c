// The members of `tilelang.PassConfigKey`, which are strings.
#pragma once

#include <optional>
#include <string_view>

namespace warpglass::eval {

// "tl.enable_fast_math" for "TL_ENABLE_FAST_MATH".
std::optional<std::string_view> pass_key_named(std::string_view member);

}  // namespace warpglass::eval
