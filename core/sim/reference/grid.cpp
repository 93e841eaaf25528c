#include "core/sim/reference/grid.h"

#include <algorithm>
#include <mutex>

#include "core/sim/reference/interpreter.h"
#include "core/support/parallel.h"

namespace warpglass::reference {
namespace {

constexpr int64_t progress_reports = 200;

}  // namespace

Grid::Grid(const tile::Kernel& kernel, const ScalarValues& scalars) {
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        extents[axis] = std::max<int64_t>(0, static_cast<int64_t>(launch_value(kernel.grid[axis], scalars)));
    }
}

int64_t Grid::blocks() const {
    return element_count({extents.begin(), extents.end()});
}

std::array<int64_t, 3> Grid::coordinates(int64_t block) const {
    return {block % extents[0], block / extents[0] % extents[1], block / extents[0] / extents[1]};
}

void run_blocks(const Device& device, const tile::Kernel& kernel, const BlockRun& run) {
    const Grid grid(kernel, device.scalars);
    std::mutex mutex;
    int64_t done = 0;
    int64_t first_failed = run.count;
    const auto work = [&](size_t index) {
        const auto position = static_cast<int64_t>(index);
        try {
            device.progress.stop_if_cancelled();
            const int64_t block = run.block_at(position);
            const Tally tally = run_block(device, kernel, grid.coordinates(block));
            const std::scoped_lock lock(mutex);
            run.finished(block, tally);
            if (++done % ceil_div(run.count, progress_reports) == 0 && device.progress.advanced) {
                device.progress.advanced(run.activity,
                                         static_cast<double>(done) / static_cast<double>(run.count));
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            first_failed = std::min(first_failed, position);
            throw;
        }
    };
    try {
        in_parallel(run.count, run.threads > 0 ? run.threads : usable_cores(), work);
    } catch (...) {
        if (run.failed && first_failed < run.count) {
            run.failed(run.block_at(first_failed));
        }
        throw;
    }
}

}  // namespace warpglass::reference
