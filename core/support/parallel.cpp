#include "core/support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace warpglass {

// A job under a scheduler may have far fewer cores than its machine.
int usable_cores() {
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : static_cast<int>(std::thread::hardware_concurrency());
    return std::max(cores, 1);
}

void in_parallel(size_t count, int most_threads, const std::function<void(size_t index)>& work) {
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    size_t failed_index = count;
    std::exception_ptr failure;
    const auto take_pieces = [&] {
        for (size_t index = next++; index < count; index = next++) {
            try {
                work(index);
            } catch (...) {
                const std::scoped_lock lock(mutex);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
                next = count;
            }
        }
    };
    {
        std::vector<std::jthread> others;
        try {
            while (others.size() + 1 < std::min(count, static_cast<size_t>(most_threads))) {
                others.emplace_back(take_pieces);
            }
        } catch (const std::system_error&) {
            others.clear();  // the system grants no more threads, so those that started do the work
        }
        take_pieces();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace warpglass
