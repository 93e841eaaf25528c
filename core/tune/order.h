// The order in which a search takes its points: the start, then a seeded spread, then the neighbours of the
// fastest. Given the time, it comes to every point.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/tune/space.h"

namespace warpglass::tune {

class Order {
public:
    // The space must outlive it.
    explicit Order(const Space& space);

    // Each point once. With `exploring`, one from anywhere.
    std::optional<Point> next(bool exploring);
    void give_back(const Point& point);
    size_t left() const { return pool_.size(); }

    void record(const Point& point, double seconds);

private:
    struct Untried {
        Point point;
        double promise = 0;  // the least, over the timed points, of log seconds plus a toll for the distance
    };

    void add(const Point& point);
    double promise_from(const Point& timed, double seconds, const Point& point) const;

    const Space& space_;
    std::vector<Untried> pool_;  // shuffled, and taken from the back
    std::set<Point> known_;
    std::vector<std::pair<Point, double>> timed_;
};

}  // namespace warpglass::tune
