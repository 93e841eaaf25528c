// The order in which the debugger runs the warps of a block, and how time is counted in it.
#pragma once

#include <cstdint>
#include <vector>

namespace warpglass::debug {

// Each is an order that a GPU could take. The faults that are found do not depend on it; wrong values do.
enum class Order : uint8_t {
    in_step,     // the warps of a role run each statement together, an instruction each in turn
    one_by_one,  // a warp runs until it must wait, as in a run on the simulator
    shuffled,    // warps take turns of random lengths
};

// Which block is run, and how.
struct Course {
    int64_t block = 0;
    Order order = Order::in_step;
    uint64_t seed = 0;                   // of a shuffled order
    std::vector<int64_t> blocks_before;  // run first, beside those that it may depend on

    bool operator==(const Course&) const = default;
};

// In a tick one warp executes at most one instruction. In a round every warp that runs has one tick.
struct Moment {
    int64_t tick = 0;
    int64_t round = 0;

    auto operator<=>(const Moment&) const = default;
};

using WarpSet = uint32_t;  // one bit each

}  // namespace warpglass::debug
