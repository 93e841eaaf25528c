#include "core/estimate/block_course.h"

#include <algorithm>
#include <cmath>

#include <numeric>
#include <span>
#include "core/ir/thread_walk.h"

namespace warpglass::estimate {
namespace {

constexpr int64_t sampled_tiles = 61;
constexpr size_t probed_tiles = 9;
constexpr double alike_share = 0.9;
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

// Of an array, the value that was stored last stands for all.
bool may_hold_indices(const Buffer& buffer) {
    return is_integer_scalar(buffer) ||
           (buffer.scope == Scope::local && (buffer.dtype == DType::int32 || buffer.dtype == DType::int64));
}

// Runs the integers of a loop's body, and no loop inside it.
struct DryRun {
    SampleValues values;
    int thread = 0;
    int64_t statements = 0;
    bool is_unknown = false;
    std::unordered_map<const Variable*, int64_t> margins;  // of the comparisons that have a name
    std::vector<int64_t> exits;  // the margin of each way out that an iteration passes

    // How far a comparison is from failing; 0 for any other condition.
    int64_t margin_of(const Expr& condition) {
        if (condition->variable) {
            return margins[condition->variable.get()];
        }
        const bool is_loose = is_operation(condition, Op::less_equal);
        return (is_loose || is_operation(condition, Op::less)) && is_integer(condition->arguments[0]->dtype)
                   ? values.at(condition->arguments[1], thread) - values.at(condition->arguments[0], thread) +
                         (is_loose ? 1 : 0)
                   : 0;
    }

    bool holds(const Expr& condition) { return values.at(condition, thread) != 0; }

    // False at a Break.
    bool run(const thread::Block& block) {
        for (const thread::Statement& statement : block) {
            ++statements;
            if (const auto* let = std::get_if<thread::Let>(&statement.node);
                let != nullptr && let->value->dtype == DType::boolean) {
                margins[let->variable.get()] = margin_of(let->value);
            }
            follow_values(statement, values);
            const auto* branch = std::get_if<thread::If>(&statement.node);
            if (branch != nullptr && (breaks(branch->then_body) || breaks(branch->else_body))) {
                exits.push_back(is_operation(branch->condition, Op::logical_not)
                                    ? margin_of(branch->condition->arguments[0])
                                    : 0);
            }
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

// A counter that goes on by equal steps is not followed to its end.
std::optional<int64_t> tried_trips(const Loop& loop, const Expr& condition, const thread::Block& body,
                                   DryRun dry) {
    constexpr int64_t most_run_statements = 1000;
    std::array<int64_t, 4> margins{};
    for (int64_t trip = 0; trip < loop.trips; ++trip) {
        dry.values.set(loop.variable, loop.start + (trip * loop.step));
        if (dry.is_unknown || dry.statements > most_run_statements ||
            dry.values.sources_of(condition).unknown) {
            return std::nullopt;
        }
        if (!dry.holds(condition)) {
            return trip;
        }
        dry.exits.assign(as_integer(condition) ? 0 : 1, dry.margin_of(condition));
        if (!dry.run(body)) {
            return trip + 1;
        }
        margins = {margins[1], margins[2], margins[3], dry.exits.size() == 1 ? dry.exits[0] : 0};
        const int64_t step = margins[2] - margins[3];
        if (step > 0 && margins[1] - margins[2] == step && margins[0] - margins[1] == step) {
            return std::min(trip + ceil_div(margins[3], step), loop.trips);
        }
    }
    return loop.trips;
}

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
    explicit StatementCount(int threads = 1) : threads_(threads) {}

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
            } else if (branch != nullptr && !sources.unknown && !branch->role) {
                bool holds = values.at(branch->condition, 0) != 0;
                for (int thread = warp_size; sources.thread && !holds && thread < threads_;
                     thread += warp_size) {
                    holds = values.at(branch->condition, thread) != 0;
                }
                count += of(holds ? branch->then_body : branch->else_body, values);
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
        if (!holds_a_varying_loop(body) && thread::holds(statement, is_one_of<thread::If>)) {
            values.set(loop.variable, loop.value());
            return of(body, values) * static_cast<double>(loop.trips);
        }
        if (!bodies_.contains(&statement) && !holds_a_varying_loop(body)) {
            values.set(loop.variable, loop.value());
            const double count = of(body, values);
            bodies_[&statement] = count;
        }
        if (const auto known = bodies_.find(&statement); known != bodies_.end()) {
            return known->second * static_cast<double>(loop.trips);
        }
        const std::vector<double> counts = of_iterations(loop, body, values);
        return std::reduce(counts.begin(), counts.end()) * static_cast<double>(loop.trips) /
               static_cast<double>(counts.size());
    }

    std::unordered_map<const thread::Statement*, double> bodies_;  // of the loops whose iterations are alike
    int64_t visited_ = 0;
    int threads_;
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
    Loop loop{.variable = counter, .trips = max_dynamic_size};
    if (counted != nullptr) {
        loop = {counted->variable, values.at(counted->start, thread), counted->step, 0, counted->unrolled};
        const int64_t length = (values.at(counted->stop, thread) - loop.start) * (loop.step > 0 ? 1 : -1);
        loop.trips = ceil_div(std::max<int64_t>(length, 0), std::abs(loop.step));
        loop.is_guessed =
            values.sources_of(counted->start).unknown || values.sources_of(counted->stop).unknown;
    }
    if (!loop.is_guessed && (tested != nullptr || breaks(body))) {
        const std::optional<int64_t> trips =
            tried_trips(loop, tested != nullptr ? tested->condition : boolean(true), body, {values, thread});
        loop.is_guessed = !trips && tested != nullptr;
        loop.trips = trips.value_or(loop.trips);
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
               store != nullptr && may_hold_indices(*store->target.buffer)) {
        values.assign(store->target.buffer, store->value);
    } else if (const auto* move = std::get_if<thread::Move>(&statement.node);
               move != nullptr && may_hold_indices(*move->target.buffer) &&
               move->source.buffer->dtype == move->target.buffer->dtype) {
        values.assign(move->target.buffer, load(move->source.buffer, {move->source.index}));
    }
}

std::optional<FirstIterations> first_iterations(const thread::Statement& statement, const Loop& loop,
                                                int threads, SampleValues values,
                                                std::optional<int64_t> agreed) {
    const thread::Block& body = *thread::child_blocks(statement).front();
    if (loop.trips < 2 || loop.trips > most_counted_iterations || !holds_a_varying_loop(body)) {
        return std::nullopt;
    }
    std::vector<double> sums = StatementCount(threads).of_iterations(loop, body, values);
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
    StatementCount counter(kernel.threads);
    std::vector<double> counts;
    const auto is_even = [&] { return std::ranges::min(counts) >= alike_share * std::ranges::max(counts); };
    for (size_t at = 0; at < samples.size() && (at < 2 || (counter.visited() < most_tried_statements &&
                                                           (at < probed_tiles || !is_even())));
         ++at) {
        SampleValues own = values;
        go_to(kernel, samples[at], own);
        counts.push_back(std::max(counter.of(kernel.body, own), 1.0));
    }
    Tiles tiles{static_cast<double>(count), static_cast<double>(count), static_cast<double>(count)};
    size_t chosen = 0;
    if (!is_even()) {
        // Where many blocks have next to nothing to do, they are no guide to the others.
        const auto [least, most] = std::ranges::minmax(counts);
        const double idle =
            4 * least < most && 8 * std::ranges::count(counts, least) > std::ssize(counts) ? least : 0;
        std::vector<double> busy(counts.begin() + 1, counts.end());
        std::erase(busy, idle);
        busy.resize(std::max<size_t>(busy.size(), 1), most);
        const double usual = std::reduce(busy.begin(), busy.end()) / static_cast<double>(busy.size());
        chosen = std::ranges::min_element(counts, {}, [&](double each) { return std::abs(each - usual); }) -
                 counts.begin();
        tiles.working = std::ceil(tiles.count * static_cast<double>(busy.size()) /
                                  static_cast<double>(counts.size() - 1));
        tiles.typical = tiles.working * usual / counts[chosen];
        tiles.longest = most / counts[chosen];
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
