#include "core/tune/ledger.h"

#include <algorithm>

namespace warpglass::tune {

Ledger::Ledger(Tuning& tuning, const TuneOptions& options, std::map<Point, double> expected_seconds)
    : tuning_(tuning),
      options_(options),
      order_(tuning.space, std::move(expected_seconds)),
      budget_left_(tuning.budget) {}

bool Ledger::has_work() const {
    return order_.left() > 0;
}

size_t Ledger::open_batch(size_t wanted) {
    std::unique_lock lock(mutex_);
    changed_.wait(
        lock, [&] { return over_ || open_batches_ == 0 || (standard_ && has_work() && budget_left_ > 0); });
    over_ = over_ || !has_work() || budget_left_ == 0;
    if (over_) {
        changed_.notify_all();
        return 0;
    }
    const auto working = std::max<int64_t>(
        1, std::ranges::count_if(tuning_.workers, [](const WorkerState& worker) { return !worker.lost; }));
    const auto share = ceil_div(static_cast<int64_t>(std::min(order_.left(), budget_left_)), working);
    const size_t granted = std::min(wanted, static_cast<size_t>(share));
    budget_left_ -= granted;
    ++open_batches_;
    return granted;
}

void Ledger::close_batch(size_t unused) {
    const std::scoped_lock lock(mutex_);
    budget_left_ += unused;
    --open_batches_;
    changed_.notify_all();
}

void Ledger::end() {
    const std::scoped_lock lock(mutex_);
    over_ = true;
    changed_.notify_all();
}

std::vector<Point> Ledger::take(size_t count) {
    const std::scoped_lock lock(mutex_);
    std::vector<Point> points;
    while (points.size() < count && has_work()) {
        points.push_back(order_.next().value());
    }
    return points;
}

bool Ledger::give_back(const Point& point, bool blamed) {
    const std::scoped_lock lock(mutex_);
    if (blamed && !blamed_.insert(point).second) {
        return false;
    }
    order_.give_back(point);
    return true;
}

void Ledger::record(Candidate candidate) {
    const std::scoped_lock lock(mutex_);
    candidate.values = tuning_.space.settings_at(candidate.point);
    candidate.estimated_seconds = order_.expected_seconds(candidate.point);
    const size_t index = tuning_.candidates.size();
    if (candidate.standing == Standing::timed) {
        order_.record(candidate.point, candidate.quick_seconds);
        standard_ = standard_.value_or(candidate);
        if (candidate.point == tuning_.space.start()) {
            tuning_.start = index;
        }
        if (!tuning_.winner || candidate.quick_seconds < tuning_.candidates[*tuning_.winner].quick_seconds) {
            tuning_.winner = index;
        }
    }
    tuning_.candidates.push_back(std::move(candidate));
    announce();
    changed_.notify_all();
}

void Ledger::lose(size_t worker, const Message& why) {
    const std::scoped_lock lock(mutex_);
    tuning_.workers.at(worker).lost = why;
    announce();
}

std::optional<Candidate> Ledger::standard() const {
    const std::scoped_lock lock(mutex_);
    return standard_;
}

void Ledger::announce() const {
    if (options_.changed) {
        options_.changed(tuning_);
    }
    if (options_.progress.advanced) {
        const size_t pruned = tuning_.count(Standing::pruned);
        const size_t tried = tuning_.candidates.size() - pruned;
        const size_t most = std::max<size_t>(1, std::min(tuning_.budget, tuning_.space.size() - pruned));
        options_.progress.advanced(say("Tried {0} of at most {1}, pruned {2}", tried, most, pruned),
                                   static_cast<double>(tried) / static_cast<double>(most));
    }
}

}  // namespace warpglass::tune
