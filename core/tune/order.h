// The order in which a search times its points: the start, then those that the time model expects to be
// fastest. Each timing corrects what is expected of the points near it.
#pragma once

#include <optional>
#include <vector>

#include "core/tune/space.h"

namespace warpglass::tune {

class Order {
public:
    // The space must outlive it. A time of 0 is one that the model could not give.
    Order(const Space& space, std::map<Point, double> expected_seconds);

    // Each point once.
    std::optional<Point> next();
    void give_back(const Point& point) { pool_.push_back(point); }
    size_t left() const { return pool_.size(); }

    double expected_seconds(const Point& point) const { return expected_.at(point); }
    void record(const Point& point, double seconds);

private:
    double logarithm_expected(const Point& point) const;
    double promise_of(const Point& point) const;

    const Space& space_;
    std::map<Point, double> expected_;
    std::vector<Point> pool_;
    std::vector<std::pair<Point, double>> errors_;  // the logarithm of the time over the expected one
};

}  // namespace warpglass::tune
