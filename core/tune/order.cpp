#include "core/tune/order.h"

#include <algorithm>
#include <cmath>

namespace warpglass::tune {

Order::Order(const Space& space, std::map<Point, double> expected_seconds)
    : space_(space), expected_(std::move(expected_seconds)) {
    for (const auto& [point, seconds] : expected_) {
        pool_.push_back(point);
    }
}

double Order::logarithm_expected(const Point& point) const {
    return expected_.at(point) > 0 ? std::log(expected_.at(point)) : 0;
}

// The model's error at a point is taken to be like that at the timed ones, and most like the nearest. Far
// from all of them, it is given the benefit of the doubt.
double Order::promise_of(const Point& point) const {
    constexpr double doubt_a_step = 0.02;
    constexpr size_t most_doubted_steps = 3;
    double weights = 0;
    double sum = 0;
    size_t nearest = most_doubted_steps;
    for (const auto& [timed, error] : errors_) {
        size_t steps = 0;
        for (size_t knob = 0; knob < point.size(); ++knob) {
            const size_t apart = std::max(point[knob], timed[knob]) - std::min(point[knob], timed[knob]);
            steps += apart > 1 && !whole_number(space_.knobs[knob].start) ? 1 : apart;
        }
        const double weight = 1 / std::pow(std::max(static_cast<double>(steps), 1.0), 2);
        weights += weight;
        sum += weight * error;
        nearest = std::min(nearest, steps);
    }
    return logarithm_expected(point) + (weights > 0 ? sum / weights : 0) -
           (doubt_a_step * static_cast<double>(nearest));
}

std::optional<Point> Order::next() {
    auto chosen = std::ranges::find(pool_, space_.start());
    if (chosen == pool_.end()) {
        std::vector<double> promises(pool_.size());
        std::ranges::transform(pool_, promises.begin(),
                               [&](const Point& point) { return promise_of(point); });
        chosen = pool_.begin() + (std::ranges::min_element(promises) - promises.begin());
    }
    if (chosen == pool_.end()) {
        return std::nullopt;
    }
    Point point = std::move(*chosen);
    pool_.erase(chosen);
    return point;
}

void Order::record(const Point& point, double seconds) {
    errors_.emplace_back(point, std::log(seconds) - logarithm_expected(point));
}

}  // namespace warpglass::tune
