#include "core/estimate/timeline.h"

#include <algorithm>
#include <set>

#include "core/ir/thread_walk.h"

namespace warpglass::estimate {

std::string_view name_of(Activity activity) {
    constexpr std::array names{"works", "waits-for-memory", "waits-for-multiplies", "waits-for-warps"};
    return names.at(static_cast<size_t>(activity));
}

Message title_of(Activity activity) {
    const std::array titles{say("works"), say("waits for memory"), say("waits for multiplies"),
                            say("waits for other warps")};
    return titles.at(static_cast<size_t>(activity));
}

void Lane::add(const Stretch& stretch) {
    if (!stretches.empty() && stretches.back().line == stretch.line &&
        stretches.back().activity == stretch.activity && stretch.start <= stretches.back().end + 1) {
        stretches.back().end = std::max(stretches.back().end, stretch.end);
    } else if (stretch.end > stretch.start) {
        stretches.push_back(stretch);
    }
}

double Timeline::cycles() const {
    double end = 0;
    for (const Lane& lane : lanes) {
        end = std::max(end, lane.stretches.empty() ? 0 : lane.stretches.back().end);
    }
    return end;
}

std::vector<ThreadRange> warp_groups_of(const thread::Kernel& kernel) {
    std::set<int> ends{kernel.threads};
    for (int end = warpgroup_size; end < kernel.threads; end += warpgroup_size) {
        ends.insert(end);
    }
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        const auto* branch = std::get_if<thread::If>(&statement.node);
        if (branch != nullptr && branch->role && branch->role->count >= warp_size) {
            for (const int end : {branch->role->first, branch->role->first + branch->role->count}) {
                ends.insert(end > 0 && end % warp_size == 0 ? std::min(end, kernel.threads) : kernel.threads);
            }
        }
    });
    std::vector<ThreadRange> groups;
    for (int first = 0; const int end : ends) {
        groups.push_back({first, end - first});
        first = end;
    }
    return groups;
}

Message name_of_warps(ThreadRange threads) {
    const int first = threads.first / warp_size;
    const int last = (threads.first + threads.count - 1) / warp_size;
    return first == last ? say("warp {0}", first) : say("warps {0} to {1}", first, last);
}

Waits::Waits(const thread::Kernel& kernel) {
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        const auto* copy = std::get_if<thread::TensorCopy>(&statement.node);
        const auto* control = std::get_if<thread::TensorMemoryControl>(&statement.node);
        if (copy != nullptr && copy->barrier) {
            barriers_.emplace_back(copy->barrier->buffer, Activity::memory);
        } else if (control != nullptr && control->kind == thread::TensorMemoryControl::Kind::commit) {
            barriers_.emplace_back(control->address.value().buffer, Activity::multiplies);
        }
    });
}

Activity Waits::activity_of(const thread::Statement& statement) const {
    if (const auto* wait = std::get_if<thread::MbarrierWait>(&statement.node)) {
        const auto found =
            std::ranges::find(barriers_, wait->barrier.buffer, &std::pair<BufferRef, Activity>::first);
        return found != barriers_.end() ? found->second : Activity::warps;
    }
    if (const auto* wait = std::get_if<thread::Wait>(&statement.node)) {
        return wait->queue == thread::Queue::wgmma ? Activity::multiplies : Activity::memory;
    }
    return is_one_of<thread::Barrier, thread::NamedBarrier, thread::ClusterBarrier>(statement)
               ? Activity::warps
               : Activity::work;
}

}  // namespace warpglass::estimate
