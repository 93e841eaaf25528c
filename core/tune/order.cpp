#include "core/tune/order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace warpglass::tune {
namespace {

// Of a larger space the pool holds a sample, and the neighbours of all that is timed.
constexpr size_t most_listed = 20'000;

// A point two steps from the best is as promising as one a step from something this much slower.
constexpr double toll_per_step = 0.05;

}  // namespace

Order::Order(const Space& space) : space_(space) {
    std::mt19937_64 random(0);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a search must be repeatable
    const size_t size = space.size();
    known_.insert(space.start());
    for (size_t index = 0; index < std::min(size, most_listed); ++index) {
        add(space.at(size <= most_listed ? index : random() % size));
    }
    for (size_t index = pool_.size(); index > 1; --index) {
        std::swap(pool_[index - 1], pool_[random() % index]);
    }
    give_back(space.start());
}

void Order::add(const Point& point) {
    if (known_.insert(point).second) {
        give_back(point);
    }
}

void Order::give_back(const Point& point) {
    Untried untried{point, std::numeric_limits<double>::infinity()};
    for (const auto& [timed, seconds] : timed_) {
        untried.promise = std::min(untried.promise, promise_from(timed, seconds, point));
    }
    pool_.push_back(std::move(untried));
}

double Order::promise_from(const Point& timed, double seconds, const Point& point) const {
    size_t steps = 0;
    for (size_t knob = 0; knob < point.size(); ++knob) {
        const size_t apart = std::max(point[knob], timed[knob]) - std::min(point[knob], timed[knob]);
        steps += apart > 1 && !whole_number(space_.knobs[knob].start) ? 1 : apart;
    }
    return std::log(seconds) + (toll_per_step * static_cast<double>(steps));
}

std::optional<Point> Order::next(bool exploring) {
    if (pool_.empty()) {
        return std::nullopt;
    }
    const auto chosen = exploring
                            ? pool_.rbegin()
                            : std::ranges::min_element(pool_.rbegin(), pool_.rend(), {}, &Untried::promise);
    Point point = std::move(chosen->point);
    pool_.erase(std::next(chosen).base());
    return point;
}

void Order::record(const Point& point, double seconds) {
    timed_.emplace_back(point, seconds);
    for (Untried& untried : pool_) {
        untried.promise = std::min(untried.promise, promise_from(point, seconds, untried.point));
    }
    for (size_t knob = 0; knob < point.size(); ++knob) {
        const Knob& turned = space_.knobs[knob];
        for (size_t value = 0; turned.source != ValueSource::configurations && value < turned.values.size();
             ++value) {
            Point neighbour = point;
            neighbour[knob] = value;
            add(neighbour);
        }
    }
}

}  // namespace warpglass::tune
