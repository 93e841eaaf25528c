// NVRTC's results on disk, under the user's cache folder. The key is all that a result depends on.
// A cache that cannot be read or written is no error, only slower. WARPGLASS_NO_CACHE switches it off.
#pragma once

#include <optional>
#include <string>

#include "core/device/build.h"

namespace warpglass {

std::optional<Build> find_cached_build(const std::string& key);
void cache_build(const std::string& key, const Build& build);

}  // namespace warpglass
