// The layout pictures as data for the page's script. They are the Layout panel's own pictures and sentences.
#pragma once

#include "core/driver/compile.h"
#include "core/share/html.h"

namespace warpglass::share {

// JSON in ASCII, with no `<`. A list of numbers is packed: its differences as little-endian int32, deflated,
// in base64. Layouts repeat themselves, so a tile of any size takes a few kilobytes.
std::string layout_data(const Report& report, const Words& words, const Progress& progress);

}  // namespace warpglass::share
