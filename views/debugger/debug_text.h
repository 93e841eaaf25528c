// The debugger's sentences about a moment.
#pragma once

#include <QString>

#include "core/debug/fault.h"
#include "core/debug/snapshot.h"

namespace warpglass::views {

// "warp 3", or "warps 0–3", as their block numbers them.
QString warpsText(const debug::Snapshot& snapshot, const std::vector<int>& warps);

// Where a warp is, and what it did last.
QString statusText(const debug::Snapshot& snapshot, int warp);

QString faultTitle(Code code);
QString sentenceOf(const Message& clause);  // with a capital

}  // namespace warpglass::views
