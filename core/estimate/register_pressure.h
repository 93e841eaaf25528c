// About how many registers a kernel needs, and how many of them ptxas must keep in local memory.
#pragma once

#include <algorithm>
#include "core/ir/thread.h"

namespace warpglass::estimate {

struct RegisterPressure {
    int needed = 0;
    int allowed = 0;
    std::vector<BufferRef> arrays;  // that are alive where most are needed

    int spilled() const { return std::max(needed - allowed, 0); }
};

RegisterPressure pressure_of(const thread::Kernel& kernel);

}  // namespace warpglass::estimate
