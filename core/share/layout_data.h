// The layout pictures as data for the page's script. They are the Layout panel's own pictures and sentences.
#pragma once

#include "core/share/page.h"

namespace warpglass::share {

// JSON in ASCII, with no `<`. Lists of numbers are packed. Layouts repeat themselves, so a tile of any size
// takes a few kilobytes.
std::string layout_data(const Report& report, const PageOptions& page);

}  // namespace warpglass::share
