// Which buffer the layout panel turns to.
#pragma once

#include <string>
#include <vector>

#include "core/inspect/buffer_view.h"

namespace warpglass::views {

// The one with the most to show, or no name if there is no buffer.
std::string firstBuffer(const Report& report, const std::vector<BufferEntry>& entries);

// Those that a source line declares or touches: on chip before global, written before read.
std::vector<std::string> buffersOnLine(const Report& report, const std::vector<BufferEntry>& entries,
                                       int line);

}  // namespace warpglass::views
