#include "core/estimate/trace.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "core/estimate/block_course.h"
#include "core/estimate/work_meter.h"
#include "core/ir/thread_walk.h"

namespace warpglass::estimate {
namespace {

using Kind = Operation::Kind;

// Of all the streams. Past it, a trace is cut, or one iteration stands for each loop.
constexpr size_t most_operations = 24'000;

bool is_ordered(const thread::Statement& statement) {
    const auto* control = std::get_if<thread::TensorMemoryControl>(&statement.node);
    return is_one_of<thread::Barrier, thread::NamedBarrier, thread::ClusterBarrier, thread::MbarrierInit,
                     thread::MbarrierArrive, thread::MbarrierWait, thread::TensorCopy, thread::Commit,
                     thread::Wait, thread::ForEachTile>(statement) ||
           (control != nullptr && control->kind == thread::TensorMemoryControl::Kind::commit);
}

bool is_rolled(const thread::Statement& statement) {
    const auto* loop = std::get_if<thread::For>(&statement.node);
    return (loop != nullptr && !loop->unrolled) || is_one_of<thread::While>(statement);
}

// The iterations from `first` to `last` stand for `skipped` more, which would come after them.
struct Window {
    int64_t first = 0;
    int64_t last = 0;
    int64_t skipped = 0;
};

// What the streams of a block share.
struct Shared {
    const thread::Kernel& kernel;
    const TraceOptions& options;
    Waits waits;
    Trace trace;
    std::unordered_set<const thread::Statement*> ordered;  // those that hold one that is
    std::unordered_set<const thread::Statement*> outer;    // loops around a loop that is ordered
    std::map<std::pair<const Buffer*, int64_t>, int> barriers;
    std::map<int, int64_t> skipped_at_line;
    std::map<int, int64_t> first_at_line;
    int64_t period = 4;  // in iterations, after which each ring of stages is as it was
    size_t operations_a_stream = 0;

    // Whether the block has an ordered statement, and an ordered loop.
    std::pair<bool, bool> survey(const thread::Block& block) {
        std::pair found(false, false);
        for (const thread::Statement& statement : block) {
            std::pair own(is_ordered(statement), false);
            for (const thread::Block* inner : thread::child_blocks(statement)) {
                const auto [has_ordered, has_loop] = survey(*inner);
                own = {own.first || has_ordered, own.second || has_loop};
            }
            if (own.first) {
                ordered.insert(&statement);
            }
            if (own.second) {
                outer.insert(&statement);
            }
            found = {found.first || own.first,
                     found.second || own.second || (own.first && is_rolled(statement))};
        }
        return found;
    }
};

class Tracer {
public:
    Tracer(Shared& shared, const Gpu& gpu, const RegisterPressure& pressure, SampleValues values,
           ThreadRange threads)
        : shared_(shared),
          values_(std::move(values)),
          meter_(shared.kernel, shared.options.grid, gpu, pressure, values_, loops_),
          runners_(runners_of(threads)),
          stream_{threads} {}

    Stream trace() && {
        add(shared_.kernel.body);
        append(shared_.trace.guessed_loops, std::vector(meter_.guessed_loops()));
        return std::move(stream_);
    }

private:
    int64_t value(const Expr& expr) { return values_.at(expr, runners_.lanes.front()); }
    bool is_full() const { return stream_.operations.size() > shared_.operations_a_stream; }

    void emit(Operation operation) {
        operation.line = operation.line > 0 ? operation.line : line_;
        operation.weight = weight_;
        operation.is_of_last_tile = is_last_tile_;
        stream_.operations.push_back(operation);
    }

    int barrier_at(const thread::Address& address) {
        const auto [found, is_new] = shared_.barriers.try_emplace(
            {address.buffer.get(), value(address.index)}, shared_.barriers.size());
        shared_.trace.arrival_counts.resize(shared_.barriers.size(), 1);
        return found->second;
    }

    // False at a Break, or where the trace is cut.
    bool add(const thread::Block& block) {
        return std::ranges::all_of(block, [&](const thread::Statement& statement) { return add(statement); });
    }

    bool add(const thread::Statement& statement) {
        line_ = statement.span.line > 0 ? statement.span.line : shared_.kernel.span.line;
        const bool is_followed = shared_.ordered.contains(&statement);
        if (const auto* step = std::get_if<thread::Step>(&statement.node)) {
            converts_layout_ = step->converts_layout;
            const bool goes_on = add(step->body);
            converts_layout_ = false;
            return goes_on;
        }
        if (const auto* branch = std::get_if<thread::If>(&statement.node)) {
            return add_branch(*branch);
        }
        if (const auto* tiles = std::get_if<thread::ForEachTile>(&statement.node)) {
            add_tiles(tiles->body);
        } else if (is_followed && is_one_of<thread::For, thread::While>(statement)) {
            add_loop(statement);
        } else if (!is_one_of<thread::Declare>(statement)) {
            add_work(statement);
            if (is_followed) {
                std::visit([&](const auto& node) { add_order(node); }, statement.node);
                stream_.operations.back().activity = shared_.waits.activity_of(statement);
                meter_.end_batch();
            }
        }
        return !is_cut_ && !is_one_of<thread::Break>(statement);
    }

    // A statement is measured when it is first met.
    void add_work(const thread::Statement& statement) {
        const auto [known, is_new] = works_.try_emplace(&statement);
        if (is_new) {
            for (Work& work : meter_.measure(statement, runners_, converts_layout_)) {
                known->second.push_back(&shared_.trace.works.emplace_back(std::move(work)));
            }
        } else {
            follow_values(statement, values_);
        }
        for (Work* work : known->second) {
            work->runs += weight_ / static_cast<double>(shared_.options.tiles);
            emit({.line = work->span.line, .work = work});
        }
    }

    // Where unknown data decides, both ways count, unless both wait for other warps, and neither ends a loop.
    bool add_branch(const thread::If& branch) {
        const Sources sources = values_.sources_of(branch.condition);
        if (sources.unknown) {
            add(branch.then_body);
            if (std::ranges::none_of(branch.else_body, [&](const thread::Statement& each) {
                    return shared_.ordered.contains(&each);
                })) {
                add(branch.else_body);
            }
            return !is_cut_;
        }
        const bool first = value(branch.condition) != 0;
        if (!sources.thread) {
            return add(first ? branch.then_body : branch.else_body);
        }
        const auto [sides, is_new] = sides_.try_emplace({&branch, first});
        if (is_new) {
            const Expr condition = values_.without_loads(branch.condition);
            sides->second = {those_with(runners_, condition, true, values_),
                             those_with(runners_, condition, false, values_)};
        }
        bool goes_on = false;
        for (size_t side = 0; side < 2; ++side) {
            if (Runners chosen = sides->second.at(side); !chosen.lanes.empty()) {
                std::swap(runners_, chosen);
                goes_on = add(side == 0 ? branch.then_body : branch.else_body) || goes_on;
                runners_ = std::move(chosen);
            }
        }
        return goes_on && !is_cut_;
    }

    // The roles of a pipeline must skip the same iterations, though one may have some outside its loop.
    Window window_of(const thread::Statement& statement, int64_t trips) {
        constexpr int64_t last_iterations = 2;
        const int64_t period = shared_.period;
        if (shared_.options.follows_all) {
            return {};
        }
        if (is_full()) {
            return {0, 1, trips - 1};
        }
        if (shared_.outer.contains(&statement)) {
            return {1, 2, std::max<int64_t>(trips - 3, 0)};
        }
        const int64_t spare = std::max<int64_t>(trips - (2 * period), 0);
        const int64_t own = std::max<int64_t>(spare - last_iterations, 0) / period * period;
        const int64_t agreed =
            is_rolled(statement) ? shared_.skipped_at_line.try_emplace(line_, own).first->second : own;
        return {period, 2 * period, agreed <= spare && own - agreed <= period ? agreed : own};
    }

    template <typename Body>
    void repeat(int64_t trips, const Window& window, const Body& body) {
        const double outside = weight_;
        bool goes_on = true;
        for (int64_t trip = 0; goes_on && trip < trips;
             trip += trip + 1 == window.last ? window.skipped + 1 : 1) {
            const bool stands_for_more = trip >= window.first && trip < window.last;
            weight_ = outside * (1 + (stands_for_more ? static_cast<double>(window.skipped) /
                                                            static_cast<double>(window.last - window.first)
                                                      : 0));
            if (shared_.options.follows_all && is_full() && !std::exchange(is_cut_, true)) {
                emit({Kind::cut});
            }
            goes_on = !is_cut_ && body(trip);
        }
        weight_ = outside;
    }

    void add_loop(const thread::Statement& statement) {
        Loop loop = loop_of(statement, values_, runners_.lanes.front());
        if (loop.is_guessed) {
            shared_.trace.guessed_loops.push_back(statement.span);
        }
        const auto agreed = shared_.first_at_line.find(line_);
        const std::optional<FirstIterations> first =
            shared_.options.follows_all || is_full()
                ? std::nullopt
                : first_iterations(
                      statement, loop, shared_.kernel.threads, values_,
                      agreed != shared_.first_at_line.end() ? std::optional(agreed->second) : std::nullopt);
        const double outside = weight_;
        if (first) {
            shared_.first_at_line[line_] = first->count;
            weight_ *= first->weight;
        }
        repeat(first ? first->count : loop.trips, first ? Window{} : window_of(statement, loop.trips),
               [&](int64_t trip) {
                   loop.trip = trip;
                   loops_.enter(loop);
                   const bool goes_on = add(*thread::child_blocks(statement).front());
                   loops_.leave();
                   return goes_on;
               });
        weight_ = outside;
    }

    void add_tiles(const thread::Block& body) {
        const int64_t tiles = shared_.options.tiles;
        repeat(tiles, {1, 2, shared_.options.follows_all ? 0 : std::max<int64_t>(tiles - 3, 0)},
               [&](int64_t tile) {
                   is_last_tile_ = tile + 1 == tiles;
                   return add(body);
               });
        is_last_tile_ = false;
    }

    void add_order(const thread::Barrier& barrier) {
        emit({.kind = Kind::meet,
              .barrier = barrier.number,
              .number = runners_.threads(),
              .count = barrier.threads.count});
    }

    void add_order(const thread::NamedBarrier& barrier) {
        emit({.kind = barrier.waits ? Kind::meet : Kind::pass,
              .barrier = barrier.number,
              .number = runners_.threads(),
              .count = barrier.threads});
    }

    void add_order(const thread::ClusterBarrier& /*barrier*/) {
        emit({.kind = Kind::meet,
              .is_remote = true,
              .barrier = named_barrier_count,
              .number = runners_.threads(),
              .count = shared_.kernel.threads});
    }

    void add_order(const thread::MbarrierInit& init) {
        const int barrier = barrier_at(init.barrier);
        shared_.trace.arrival_counts[barrier] = init.count;
    }

    // A block gets from the others of its cluster what it sends them.
    void add_order(const thread::MbarrierArrive& arrive) {
        emit({.kind = Kind::arrive,
              .is_remote = arrive.peer != nullptr,
              .barrier = barrier_at(arrive.barrier),
              .number = arrive.arrives ? runners_.threads() : 0,
              .bytes = int64_t{arrive.expected_bytes} * runners_.threads()});
    }

    void add_order(const thread::MbarrierWait& wait) {
        emit({.kind = Kind::await,
              .barrier = barrier_at(wait.barrier),
              .number = static_cast<int>(value(wait.parity) & 1)});
    }

    void add_order(const thread::TensorCopy& copy) {
        const thread::TensorMap& map = shared_.kernel.tensor_maps[copy.map];
        Operation& operation = stream_.operations.back();
        operation.queue = thread::Queue::tensor_store;
        if (copy.barrier) {
            operation.barrier = barrier_at(*copy.barrier);
            operation.bytes = element_count(map.box) * storage_bits(map.tensor->dtype) / 8 *
                              runners_.threads() * (copy.multicast ? shared_.kernel.cluster_size : 1);
        }
    }

    void add_order(const thread::TensorMemoryControl& control) {
        emit({.kind = Kind::signal,
              .queue = thread::Queue::wgmma,
              .barrier = barrier_at(control.address.value()),
              .number = runners_.threads()});
    }

    void add_order(const thread::Commit& commit) { emit({.kind = Kind::commit, .queue = commit.queue}); }
    void add_order(const thread::Wait& wait) {
        emit({.kind = Kind::drain, .queue = wait.queue, .number = wait.pending});
    }

    template <typename Node>
    void add_order(const Node& /*node*/) {}

    Shared& shared_;
    SampleValues values_;
    LoopNest loops_{values_};
    WorkMeter meter_;
    Runners runners_;
    Stream stream_;
    std::unordered_map<const thread::Statement*, std::vector<Work*>> works_;
    std::map<std::pair<const thread::If*, bool>, std::array<Runners, 2>>
        sides_;  // by what its first thread does
    int line_ = 0;
    double weight_ = 1;
    bool converts_layout_ = false;
    bool is_last_tile_ = false;
    bool is_cut_ = false;
};

}  // namespace

Trace trace_block(const thread::Kernel& kernel, const Gpu& gpu, const RegisterPressure& pressure,
                  const SampleValues& values, const TraceOptions& options) {
    constexpr int64_t longest_period = 24;
    const std::vector<ThreadRange> groups = warp_groups_of(kernel);
    Shared shared{kernel, options, Waits(kernel)};
    shared.operations_a_stream = (options.follows_all ? 4 : 1) * most_operations / groups.size();
    shared.survey(kernel.body);
    int64_t period = 2;
    for (const thread::SharedAllocation& allocation : kernel.shared) {
        const int64_t ring = allocation.buffer->scope == Scope::barrier
                                 ? 2 * element_count(static_shape(*allocation.buffer))
                                 : allocation.stages;
        period =
            std::lcm(period, ring) <= longest_period ? std::lcm(period, std::max<int64_t>(ring, 1)) : period;
    }
    shared.period = std::max(shared.period, period);
    for (const ThreadRange& group : groups) {
        Stream stream = Tracer(shared, gpu, pressure, values, group).trace();
        shared.trace.streams.push_back(std::move(stream));
    }
    return std::move(shared.trace);
}

}  // namespace warpglass::estimate
