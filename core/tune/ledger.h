// What the links of a search share: the points that are still to try, and all that has been found.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include <set>
#include "core/tune/compiled_candidate.h"
#include "core/tune/order.h"
#include "core/tune/tuning.h"

namespace warpglass::tune {

// Any thread may call it. Each point that is taken is either recorded or given back.
class Ledger {
public:
    Ledger(Tuning& tuning, const TuneOptions& options, std::map<Point, double> expected_seconds);

    // Waits until there is work for a link that would like `wanted` candidates, and sets that many aside.
    // Gives 0 once the search is over. Until one is timed, and so sets the standard, one link works alone.
    size_t open_batch(size_t wanted);
    void close_batch(size_t unused);
    void end();

    std::vector<Point> take(size_t count);

    // False if `blamed` and the point has cost a worker before: it should be recorded as failed instead.
    bool give_back(const Point& point, bool blamed);

    void record(Candidate candidate);
    void lose(size_t worker, const Message& why);

    // The first that was timed.
    std::optional<Candidate> standard() const;

private:
    bool has_work() const;
    void announce() const;

    Tuning& tuning_;
    const TuneOptions& options_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Order order_;
    size_t budget_left_;
    size_t open_batches_ = 0;

    bool over_ = false;
    std::optional<Candidate> standard_;
    std::set<Point> blamed_;
};

}  // namespace warpglass::tune
