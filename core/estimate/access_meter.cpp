#include "core/estimate/access_meter.h"

#include <algorithm>
#include <set>
#include <utility>

namespace warpglass::estimate {
namespace {

// The index without its loads.
Expr add_lanes(const Place& place, const thread::Address& address, Request& request) {
    constexpr int64_t index_mask = (int64_t{1} << 40) - 1;
    const Expr index = place.values.without_loads(address.index);
    for (const int thread : place.runners.lanes) {
        request.lanes.push_back(
            {thread, (place.values.at(index, thread) & index_mask) * storage_bits(address.buffer->dtype)});
    }
    if (request.matrix != nullptr) {
        request.lanes.resize(std::min<size_t>(request.lanes.size(), size_t{8} * request.matrix->matrices));
    }
    return index;
}

// L2 answers once for neighbouring multiprocessors that ask for the same line.
double share_of_l2(const Place& place, const std::vector<Expr>& position) {
    const auto move_to = [&](const Indices& block, int64_t number) {
        go_to(place.kernel, block, place.values);
        if (place.kernel.cluster_rank) {
            place.values.set(place.kernel.cluster_rank, number % place.kernel.cluster_size);
        }
    };
    std::set<std::vector<int64_t>> found;
    for (int64_t number = 0; const Indices& block : place.tiles.neighbours) {
        move_to(block, number++);
        std::vector<int64_t> own;
        own.reserve(position.size());
        for (const Expr& coordinate : position) {
            own.push_back(place.values.at(coordinate, place.runners.lanes.front()));
        }
        found.insert(std::move(own));
    }
    move_to(place.tiles.chosen, 0);
    const bool is_from_data = std::ranges::any_of(
        position, [&](const Expr& each) { return place.values.sources_of(each).batch > 0; });
    return is_from_data && found.size() == 1
               ? 1
               : static_cast<double>(found.size()) / static_cast<double>(place.tiles.neighbours.size());
}

double run_of(const Place& place, double times) {
    const Loop* loop = place.loops.rolled();
    return std::max(times, loop != nullptr ? static_cast<double>(loop->trips) : 1);
}

}  // namespace

void meter_shared(const Place& place, const thread::Address& address, Request request, double times,
                  Work& work) {
    add_lanes(place, address, request);
    const Requests made{address.buffer, std::move(request), times,
                        static_cast<double>(place.runners.leaders.size())};
    meter_banks(made, 0, work);
    meter_width(made, run_of(place, times), work);
}

double meter_global(const Place& place, const thread::Address& address, Request request, bool writes,
                    double times, Work& work, Demand& demand) {
    const Expr index = add_lanes(place, address, request);
    const double repeats = writes ? 1 : place.loops.idle_trips(address.index, request.lanes.front().thread);
    const auto used = static_cast<double>(sector_use(request).used_bytes);
    const auto moved = [&](int64_t bytes) {
        return std::max(used, pieces(request, bytes) * static_cast<double>(bytes) *
                                  place.loops.novelty(index, request.lanes.front().thread,
                                                      storage_bits(address.buffer->dtype), bytes));
    };
    const double touched = pieces(request, sector_bytes) * sector_bytes;
    const Reach reach{writes ? touched : moved(sector_bytes), moved(writes ? sector_bytes : memory_granule),
                      writes ? 1 : share_of_l2(place, {address.index})};
    const Requests made{address.buffer, std::move(request), times / repeats,
                        static_cast<double>(place.runners.leaders.size())};
    meter_sectors(made, writes, reach, work, demand);
    meter_width(made, run_of(place, made.times), work);
    return std::min(reach.cached / touched, 1.0) / repeats;
}

void meter_box(const Place& place, const thread::TensorCopy& copy, Work& work) {
    const thread::Kernel& kernel = place.kernel;
    const thread::TensorMap& map = kernel.tensor_maps[copy.map];
    const int thread = place.runners.lanes.front();
    const double times = place.loops.runs() * place.runners.threads();
    // The boxes of a multicast lie side by side along their first long axis.
    double inside = 1;
    for (size_t axis = 0, copies = copy.multicast ? kernel.cluster_size : 1;
         axis < map.box.size() && map.tensor->shape.size() == map.box.size(); ++axis) {
        const auto extent = static_cast<double>(place.values.at(map.tensor->shape[axis], thread));
        const double length = static_cast<double>(map.box[axis]) *
                              static_cast<double>(map.box[axis] > 1 ? std::exchange(copies, 1) : 1);
        inside *= extent > 0 ? std::min(extent / length, 1.0) : 1;
    }
    const auto elements = static_cast<double>(element_count(map.box));
    meter_boxes({.tensor = map.tensor,
                 .loads = copy.barrier.has_value(),
                 .bytes = times * elements * storage_bits(map.tensor->dtype) / 8,
                 .rows = times * elements / static_cast<double>(map.box.back()),
                 .inside = inside,
                 .receivers = copy.multicast ? kernel.cluster_size : 1.0,
                 .share = copy.barrier ? share_of_l2(place, copy.coordinates) : 1},
                place.gpu, work);
}

}  // namespace warpglass::estimate
