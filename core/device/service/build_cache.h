// NVRTC's results on disk, under the user's cache folder. The key is all that a result depends on.
// Where that cannot be written, or WARPGLASS_NO_CACHE is set, they last as long as the process.
// Any thread may call these.
#pragma once

#include <optional>
#include <string>

#include "core/device/build.h"

namespace warpglass {

std::optional<Build> find_cached_build(const std::string& key);
void cache_build(const std::string& key, const Build& build);

}  // namespace warpglass
