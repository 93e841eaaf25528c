#include "core/run/first_blocks.h"

#include <algorithm>
#include <numeric>

namespace warpglass {

FirstBlocks::FirstBlocks(tile::Program whole, BoundPlan all, int64_t count)
    : program(std::move(whole)), bound(std::move(all)) {
    const auto blocks_in = [&](size_t launch) {
        return element_count({bound.launches[launch].grid.begin(), bound.launches[launch].grid.end()});
    };
    size_t last = 0;
    for (; count > blocks_in(last); ++last) {
        count -= blocks_in(last);
    }
    bound.launches.resize(last + 1);
    program.kernels.resize(bound.launches.back().launch + 1);
    blocks.resize(count);
    std::iota(blocks.begin(), blocks.end(), 0);
}

void FirstBlocks::add_companions(const std::vector<int64_t>& companions) {
    blocks.insert(blocks.end(), companions.begin(), companions.end());
    std::ranges::sort(blocks);
}

}  // namespace warpglass
