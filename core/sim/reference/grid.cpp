#include "core/sim/reference/grid.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/sim/reference/interpreter.h"

namespace warpglass::reference {
namespace {

constexpr int64_t progress_reports = 200;

void on_threads(int64_t count, const std::function<void()>& work) {
    std::vector<std::jthread> helpers;
    try {
        while (std::ssize(helpers) + 1 < count) {
            helpers.emplace_back(work);
        }
    } catch (const std::system_error&) {
        helpers.clear();  // the system grants no more threads, so those that started do the work
    }
    work();
}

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
    std::atomic<int64_t> next = 0;
    std::mutex mutex;
    int64_t done = 0;
    int64_t failed_turn = run.count;
    std::exception_ptr failure;
    const auto work = [&] {
        for (int64_t turn = next++; turn < run.count; turn = next++) {
            try {
                device.progress.stop_if_cancelled();
                const int64_t block = run.block_at(turn);
                const Tally tally = run_block(device, kernel, grid.coordinates(block));
                const std::scoped_lock lock(mutex);
                run.finished(block, tally);
                if (++done % ceil_div(run.count, progress_reports) == 0 && device.progress.advanced) {
                    device.progress.advanced(run.activity,
                                             static_cast<double>(done) / static_cast<double>(run.count));
                }
            } catch (...) {
                const std::scoped_lock lock(mutex);
                if (turn < failed_turn) {
                    failed_turn = turn;
                    failure = std::current_exception();
                }
                next = run.count;
            }
        }
    };
    const int64_t threads = run.threads > 0 ? run.threads : std::thread::hardware_concurrency();
    on_threads(std::min(run.count, threads), work);
    if (failure) {
        if (run.failed) {
            run.failed(run.block_at(failed_turn));
        }
        std::rethrow_exception(failure);
    }
}

}  // namespace warpglass::reference
