#include "core/layout/reduction_peers.h"

namespace warpglass {

Peers peers_along(const RegisterLayout& layout, int axis) {
    const bool has_whole_warps =
        layout.first_thread % warp_size == 0 && layout.thread_count() % warp_size == 0;
    Peers peers;
    int next_place = 1;
    for (const Digit& digit : layout.threads) {
        int place = std::exchange(next_place, next_place * digit.extent);
        int extent = digit.axis == axis ? digit.extent : 1;
        for (; has_whole_warps && is_power_of_two(place) && place < warp_size && extent % 2 == 0;
             place *= 2, extent /= 2) {
            peers.lane_masks.push_back(place);
        }
        if (extent > 1) {
            peers.far_digits.emplace_back(place, extent);
            peers.far_count *= extent;
        }
    }
    return peers;
}

}  // namespace warpglass
