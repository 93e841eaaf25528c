// Independent pieces of work on all the cores that this process may use.
#pragma once

#include <cstddef>
#include <functional>

namespace warpglass {

int usable_cores();

// Calls `work` with each index below `count`, starting them in order. After an exception no new piece starts,
// and that of the lowest index is thrown again.
void in_parallel(size_t count, int most_threads, const std::function<void(size_t index)>& work);

}  // namespace warpglass
