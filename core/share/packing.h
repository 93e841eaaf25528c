// Data for a page's script, in forms that are small and that cannot end the element which holds them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::share {

// In base64, without padding.
std::string deflated(std::string_view bytes);

// Their differences as little-endian int32, deflated.
std::string packed(const std::vector<int>& numbers);

}  // namespace warpglass::share
