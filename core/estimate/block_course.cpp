#include "core/estimate/block_course.h"

#include <algorithm>
#include <cmath>

#include <numeric>
#include <span>
#include "core/ir/thread_walk.h"

namespace warpglass::estimate {
namespace {

constexpr int64_t sampled_tiles = 61;
constexpr int64_t neighbourhood = 8;
constexpr int64_t most_counted_iterations = 256;
constexpr int64_t most_tried_statements = 8000;

bool breaks(const thread::Block& block) {
    return std::ranges::any_of(block, [](const thread::Statement& statement) {
        return is_one_of<thread::Break>(statement) ||
               (!is_one_of<thread::For, thread::While>(statement) &&
                std::ranges::any_of(thread::child_blocks(statement),
                                    [](const thread::Block* inner) { return breaks(*inner); }));
    });
}

// Runs the integers of a loop's body, and no loop inside it.
struct DryRun {
    SampleValues values;
    int thread = 0;
    int64_t statements = 0;
    bool is_unknown = false;

    bool holds(const Expr& condition) { return values.at(condition, thread) != 0; }

    // False at a Break.
    bool run(const thread::Block& block) {
        for (const thread::Statement& statement : block) {
            ++statements;
            follow_values(statement, values);
            const auto* branch = std::get_if<thread::If>(&statement.node);
            const auto* step = std::get_if<thread::Step>(&statement.node);
            if (branch != nullptr && values.sources_of(branch->condition).unknown) {
                is_unknown = is_unknown || breaks(branch->then_body) || breaks(branch->else_body);
            } else if (is_one_of<thread::Break>(statement) || (step != nullptr && !run(step->body)) ||
                       (branch != nullptr &&
                        !run(holds(branch->condition) ? branch->then_body : branch->else_body))) {
                return false;
            }
        }
        return true;
    }
};

bool varies_in_length(const thread::Statement& statement) {
    const auto is_rolled = [](const thread::Statement& inner) {
        const auto* loop = std::get_if<thread::For>(&inner.node);
        return loop != nullptr && !loop->unrolled;
    };
    if (const auto* loop = std::get_if<thread::For>(&statement.node)) {
        return !as_integer(loop->start) || !as_integer(loop->stop);
    }
    const auto* branch = std::get_if<thread::If>(&statement.node);
    return is_one_of<thread::While>(statement) ||
           (branch != nullptr && !branch->role && thread::holds(statement, is_rolled));
}

bool holds_a_varying_loop(const thread::Block& block) {
    return std::ranges::any_of(
        block, [](const thread::Statement& each) { return thread::holds(each, varies_in_length); });
}

// About how many statements a block runs.
class StatementCount {
public:
    int64_t visited() const { return visited_; }

    double of(const thread::Block& block, SampleValues& values) {
        double count = 0;
        for (const thread::Statement& statement : block) {
            ++visited_;
            follow_values(statement, values);
            const auto* branch = std::get_if<thread::If>(&statement.node);
            const Sources sources = branch != nullptr ? values.sources_of(branch->condition) : Sources{};
            if (is_one_of<thread::For, thread::While>(statement)) {
                count += of_loop(statement, values);
            } else if (branch != nullptr && !sources.thread && !sources.unknown) {
                count +=
                    of(values.at(branch->condition, 0) != 0 ? branch->then_body : branch->else_body, values);
            } else {
                for (const thread::Block* inner : thread::child_blocks(statement)) {
                    count += of(*inner, values);
                }
                ++count;
            }
        }
        return count;
    }

    // Of a long loop, iterations at even distances stand for those after them.
    std::vector<double> of_iterations(const Loop& loop, const thread::Block& body, SampleValues& values) {
        const int64_t stride =
            visited_ > most_tried_statements ? loop.trips : ceil_div(loop.trips, most_counted_iterations);
        std::vector<double> counts;
        for (int64_t trip = stride / 2; trip < loop.trips; trip += stride) {
            values.set(loop.variable, loop.start + (trip * loop.step));
            counts.push_back(of(body, values));
        }
        return counts;
    }

private:
    double of_loop(const thread::Statement& statement, SampleValues& values) {
        const Loop loop = loop_of(statement, values, 0);
        const thread::Block& body = *thread::child_blocks(statement).front();
        if (loop.trips <= 0) {
            return 0;
        }
        if (!bodies_.contains(&statement) && !holds_a_varying_loop(body)) {
            values.set(loop.variable, loop.value());
            const double count = of(body, values);
            bodies_[&statement] = count;
        }
        if (const auto known = bodies_.find(&statement); known != bodies_.end()) {
            return known->second * (loop.unrolled ? 1 : static_cast<double>(loop.trips));
        }
        const std::vector<double> counts = of_iterations(loop, body, values);
        return std::reduce(counts.begin(), counts.end()) * static_cast<double>(loop.trips) /
               static_cast<double>(counts.size());
    }

    std::unordered_map<const thread::Statement*, double> bodies_;  // of the loops whose iterations are alike
    int64_t visited_ = 0;
};

// Those that have nearly nothing to do are no guide to the others.
double mean_of_the_busy(std::span<const double> counts) {
    const double most = std::ranges::max(counts);
    return std::reduce(counts.begin(), counts.end()) /
           static_cast<double>(
               std::ranges::count_if(counts, [&](double count) { return count * 16 >= most; }));
}

Indices indices_of(const thread::Kernel& kernel, const Indices& grid, int64_t tile, SampleValues& values) {
    Indices indices{tile % grid[0], tile / grid[0] % grid[1], tile / grid[0] / grid[1]};
    for (size_t axis = 0; kernel.tile_order && axis < indices.size(); ++axis) {
        values.set(kernel.tile_order->tile, tile);
        indices.at(axis) = values.at(kernel.tile_order->indices.at(axis), 0);
    }
    return indices;
}

// The middle block comes first. With an order of tiles, the grid's extents are known only from the samples.
std::vector<Indices> sample_blocks(const thread::Kernel& kernel, const Indices& grid, int64_t tiles,
                                   SampleValues& values) {
    constexpr int64_t scattering = 2654435761;
    std::vector<Indices> samples;
    for (int64_t sample = 0; sample < std::min(sampled_tiles, tiles); ++sample) {
        samples.push_back(indices_of(kernel, grid, sample * scattering % tiles, values));
    }
    Indices middle{};
    for (size_t axis = 0; axis < middle.size(); ++axis) {
        const auto [least, most] =
            std::ranges::minmax(samples, {}, [&](const Indices& each) { return each.at(axis); });
        middle.at(axis) = (least.at(axis) + most.at(axis)) / 2;
    }
    samples.insert(samples.begin(), middle);
    return samples;
}

}  // namespace

Loop loop_of(const thread::Statement& statement, SampleValues& values, int thread) {
    static const Var counter = make_index("trip", guessed_trips);
    const auto* counted = std::get_if<thread::For>(&statement.node);
    const auto* tested = std::get_if<thread::While>(&statement.node);
    const thread::Block& body = *thread::child_blocks(statement).front();
    Loop loop{.variable = counter, .trips = most_tried_statements};
    if (counted != nullptr) {
        loop = {counted->variable, values.at(counted->start, thread), counted->step, 0, counted->unrolled};
        const int64_t length = (values.at(counted->stop, thread) - loop.start) * (loop.step > 0 ? 1 : -1);
        loop.trips = ceil_div(std::max<int64_t>(length, 0), std::abs(loop.step));
        loop.is_guessed =
            values.sources_of(counted->start).unknown || values.sources_of(counted->stop).unknown;
    }
    if (!loop.is_guessed && (tested != nullptr || breaks(body))) {
        DryRun dry{values, thread};
        int64_t trip = 0;
        for (bool goes_on = true; goes_on && trip < loop.trips && !dry.is_unknown; ++trip) {
            dry.values.set(loop.variable, loop.start + (trip * loop.step));
            dry.is_unknown = dry.statements > most_tried_statements ||
                             (tested != nullptr && dry.values.sources_of(tested->condition).unknown);
            if (tested != nullptr && !dry.is_unknown && !dry.holds(tested->condition)) {
                break;
            }
            goes_on = dry.run(body);
        }
        loop.is_guessed = dry.is_unknown && tested != nullptr;
        loop.trips = dry.is_unknown ? loop.trips : trip;
    }
    loop.trips = loop.is_guessed ? guessed_trips : loop.trips;
    return loop;
}

void follow_values(const thread::Statement& statement, SampleValues& values) {
    if (const auto* let = std::get_if<thread::Let>(&statement.node)) {
        values.define(let->variable, let->value);
    } else if (const auto* shuffle = std::get_if<thread::Shuffle>(&statement.node)) {
        values.define(shuffle->result, shuffle->value);
    } else if (const auto* atomic = std::get_if<thread::Atomic>(&statement.node);
               atomic != nullptr && atomic->previous) {
        values.define(atomic->previous, load(atomic->target.buffer, {atomic->target.index}));
    } else if (const auto* store = std::get_if<thread::Store>(&statement.node);
               store != nullptr && is_integer_scalar(*store->target.buffer)) {
        values.assign(store->target.buffer, store->value);
    }
}

std::optional<FirstIterations> first_iterations(const thread::Statement& statement, const Loop& loop,
                                                SampleValues values, std::optional<int64_t> agreed) {
    const thread::Block& body = *thread::child_blocks(statement).front();
    if (loop.trips < 2 || loop.trips > most_counted_iterations || !holds_a_varying_loop(body)) {
        return std::nullopt;
    }
    std::vector<double> sums = StatementCount().of_iterations(loop, body, values);
    const double enough = 3 * mean_of_the_busy(sums);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const int64_t count =
        std::min(agreed.value_or(std::ranges::lower_bound(sums, enough) - sums.begin() + 1), loop.trips);
    return FirstIterations{count, sums.back() / std::max(sums[count - 1], 1.0)};
}

void go_to(const thread::Kernel& kernel, const Indices& indices, SampleValues& values) {
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        values.set(kernel.block_indices.at(axis), indices.at(axis));
    }
}

Tiles choose_block(const thread::Kernel& kernel, const Indices& grid, SampleValues& values) {
    const int64_t count = kernel.tile_order ? std::max<int64_t>(values.at(kernel.tile_order->tiles, 0), 1)
                                            : saturating_multiply(grid[0], grid[1] * grid[2]);
    const std::vector<Indices> samples = sample_blocks(kernel, grid, count, values);
    Tiles tiles{static_cast<double>(count), static_cast<double>(count)};
    size_t chosen = 0;
    if (holds_a_varying_loop(kernel.body)) {
        StatementCount counter;
        std::vector<double> counts;
        for (size_t at = 0; at < samples.size() && (at < 2 || counter.visited() < most_tried_statements);
             ++at) {
            SampleValues own = values;
            go_to(kernel, samples[at], own);
            counts.push_back(std::max(counter.of(kernel.body, own), 1.0));
        }
        const std::span others = std::span(counts).subspan(1);
        const double usual = mean_of_the_busy(others);
        chosen = std::ranges::min_element(counts, {}, [&](double each) { return std::abs(each - usual); }) -
                 counts.begin();
        tiles.typical *=
            std::reduce(others.begin(), others.end()) / static_cast<double>(others.size()) / counts[chosen];
        tiles.longest = std::ranges::max(counts) / counts[chosen];
    }
    const int64_t first = std::min(count / 2 / neighbourhood * neighbourhood, count - 1);
    for (int64_t tile = first; tile < std::min(first + neighbourhood, count); ++tile) {
        tiles.neighbours.push_back(indices_of(kernel, grid, tile, values));
    }
    tiles.chosen = samples[chosen];
    go_to(kernel, samples[chosen], values);
    return tiles;
}

}  // namespace warpglass::estimate
