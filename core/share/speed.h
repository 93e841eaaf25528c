// An estimate as a part of the page: the time, its findings, its lines, and the start of a block's timeline.
#pragma once

#include "core/estimate/estimate.h"
#include "core/share/html.h"

namespace warpglass::share {

Html speed_of(const estimate::Estimate& found, const Words& words);

}  // namespace warpglass::share
