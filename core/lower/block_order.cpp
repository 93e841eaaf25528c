#include "core/lower/block_order.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/lower/load_selection.h"
#include "core/lower/occupancy.h"

namespace warpglass {
namespace {

constexpr int pair_size = 2;
constexpr int64_t most_weighed_turns = 1 << 16;

// The busiest persistent block may have this much more than its share, which is about what the hardware's
// own dealing loses between blocks.
constexpr double tolerated_imbalance = 1.08;

// Turns walk along `fast` for `panel` blocks, then step along the other of the first two axes.
struct Walk {
    size_t fast = 0;
    int64_t panel = 0;  // 0: the whole axis
    enum class Direction : uint8_t { forwards, backwards, alternating } direction = Direction::forwards;
};

// What the producer's work depends on, with the author's named values written out.
class Dependences {
public:
    explicit Dependences(const Lowering& lowering) : lowering_(lowering) {
        walk(lowering.source.body, integer(1));
    }

    bool moves_with(const tile::Statement* copy, size_t axis) const {
        return std::ranges::any_of(offsets_.at(copy),
                                   [&](const Expr& offset) { return depends_on(offset, index(axis)); });
    }
    bool work_varies_with(size_t axis) const { return depends_on(work_, index(axis)); }

    // Of the repeated loads that neighbours along the axis have in common; with no axis, of all.
    int64_t common_bytes(std::optional<size_t> axis) const {
        int64_t bytes = 0;
        for (const tile::Statement* copy : repeated_) {
            bytes += axis && moves_with(copy, *axis)
                         ? 0
                         : size_bytes(*lowering_.storage.at(copy_of(copy).target.buffer).memory);
        }
        return bytes;
    }
    bool is_repeated(const tile::Statement* copy) const { return repeated_.contains(copy); }
    bool control_varies_with(size_t axis) const {
        return std::ranges::any_of(controls_,
                                   [&](const Expr& control) { return depends_on(control, index(axis)); });
    }
    bool has_equal_work() const {
        return !work_->reads_memory && !work_varies_with(0) && !work_varies_with(1) && !work_varies_with(2);
    }

    // The loads of each block along the first axis. Empty unless they follow from that index alone.
    std::vector<int64_t> work_along_x() const {
        std::vector<int64_t> work;
        const int64_t blocks = as_integer(lowering_.source.grid[0]).value_or(0);
        for (int64_t block = 0; block < blocks && blocks <= most_weighed_turns; ++block) {
            const std::optional<Bits> loads = evaluate(work_, [&](const Variable& variable) {
                return &variable == index(0).get() ? std::optional<Bits>(block) : std::nullopt;
            });
            if (!loads) {
                return {};
            }
            work.push_back(static_cast<int64_t>(*loads));
        }
        return work;
    }

private:
    const Var& index(size_t axis) const { return lowering_.source.block_indices[axis]; }

    Expr written_out(const Expr& expr) const {
        return rewrite(expr, [&](const Expr& node) {
            const auto found = values_.find(node->variable);
            return found == values_.end() ? node : found->second;
        });
    }

    // A chain of names can double a value at each link. Past this size only what it depends on is kept.
    Expr abridged(const Expr& value) const {
        constexpr int largest = 256;
        if (value->size <= largest) {
            return value;
        }
        Expr sum = use(make_variable("unknown", DType::int64));
        for (size_t axis = 0; axis < 3; ++axis) {
            sum = value->reads_memory || depends_on(value, index(axis)) ? sum + use(index(axis)) : sum;
        }
        return cast(sum, value->dtype);
    }

    void walk(const tile::Block& block, const Expr& times) {
        for (const tile::Statement& statement : block) {
            if (const auto* let = std::get_if<tile::Let>(&statement.node)) {
                values_[let->variable] = abridged(written_out(let->value));
            } else if (!lowering_.holds_feed(statement)) {
                continue;
            } else if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
                const Expr start = written_out(loop->start);
                const Expr length = controls_.emplace_back(simplify(written_out(loop->stop) - start));
                values_[loop->variable] =
                    cast(start + use(make_index("trip", max_dynamic_size)), loop->variable->dtype);
                const Expr trips =
                    (length * (loop->step > 0 ? 1 : -1) + (std::abs(loop->step) - 1)) / std::abs(loop->step);
                walk(loop->body, times * binary(Op::maximum, trips, integer(0)));
            } else if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
                const Expr taken = cast(controls_.emplace_back(written_out(branch->condition)), DType::int32);
                walk(branch->then_body, times * taken);
                walk(branch->else_body, times * (integer(1) - taken));
            } else {
                add_copy(statement, times);
            }
        }
    }

    void add_copy(const tile::Statement& copy, const Expr& times) {
        for (const Expr& offset : copy_of(&copy).source.offsets) {
            offsets_[&copy].push_back(written_out(offset));
        }
        work_ = work_ + times;
        if (!is_constant(times, 1)) {
            repeated_.insert(&copy);
        }
    }

    const Lowering& lowering_;
    std::map<Var, Expr> values_;
    std::map<const tile::Statement*, std::vector<Expr>> offsets_;
    std::set<const tile::Statement*> repeated_;
    std::vector<Expr> controls_;  // the loops' lengths and the conditions around the loads
    Expr work_ = integer(0);
};

std::optional<int64_t> static_turns(const tile::Kernel& source) {
    return as_integer(simplify(cast(source.grid[0], DType::int64) * source.grid[1] * source.grid[2]));
}

thread::Schedule schedule_of(const tile::Kernel& source, const Walk& walk) {
    const auto divide = [](const Expr& left, const Expr& right) {
        return binary(Op::floor_divide, left, right);
    };
    const auto modulo = [](const Expr& left, const Expr& right) {
        return binary(Op::floor_modulo, left, right);
    };
    const auto extent = [&](size_t axis) { return cast(source.grid[axis], DType::int32); };
    thread::Schedule schedule{
        make_index("turn", std::clamp<int64_t>(static_turns(source).value_or(max_grid_x), 1, max_grid_x)),
        simplify(cast(source.grid[0], DType::int64) * source.grid[1] * source.grid[2])};
    const Expr fast = extent(walk.fast);
    const Expr slow = extent(1 - walk.fast);
    const Expr turn = use(schedule.turn);
    const bool is_flat = is_constant(extent(2), 1);
    const Expr in_plane = is_flat ? turn : modulo(turn, fast * slow);
    Expr first = integer(0);
    Expr length = fast;
    Expr position = in_plane;
    if (walk.panel > 0 && walk.panel < fast->bounds.high) {
        first = divide(in_plane, slow * walk.panel) * walk.panel;
        length = provably_multiple(fast, walk.panel) ? integer(walk.panel)
                                                     : binary(Op::minimum, integer(walk.panel), fast - first);
        position = modulo(in_plane, slow * walk.panel);
    }
    Expr along = first + modulo(position, length);
    if (walk.direction != Walk::Direction::forwards) {
        const Expr is_reversed =
            walk.direction == Walk::Direction::backwards ? boolean(true) : equal(divide(turn, fast) % 2, 0);
        along = select(is_reversed, fast - 1 - along, along);
    }
    schedule.indices[walk.fast] = along;
    schedule.indices[1 - walk.fast] = divide(position, length);
    schedule.indices[2] = is_flat ? integer(0) : divide(turn, fast * slow);
    for (size_t axis = 0; axis < 3; ++axis) {
        schedule.indices[axis] = simplify(cast(schedule.indices[axis], source.block_indices[axis]->dtype));
    }
    return schedule;
}

// The busiest block's work over the mean, when turns along x are dealt round.
double imbalance(const std::vector<int64_t>& work, int64_t turns, int64_t blocks, Walk::Direction direction) {
    std::vector<double> totals(blocks);
    const auto length = static_cast<int64_t>(work.size());
    for (int64_t turn = 0; turn < turns; ++turn) {
        const bool is_reversed = direction == Walk::Direction::backwards || turn / length % 2 == 0;
        totals[turn % blocks] +=
            static_cast<double>(work[is_reversed ? length - 1 - turn % length : turn % length]);
    }
    return *std::ranges::max_element(totals) * static_cast<double>(blocks) /
           std::accumulate(totals.begin(), totals.end(), 0.0);
}

// A direction along x in which persistent blocks get about the same work.
std::optional<Walk::Direction> balanced_direction(const Lowering& lowering, const Dependences& dependences,
                                                  int64_t blocks) {
    const std::vector<int64_t> work = dependences.work_along_x();
    const int64_t turns = std::min(static_turns(lowering.source).value_or(0), most_weighed_turns);
    if (work.empty() || turns == 0 || !lowering.rules.tile_order || lowering.source.panel_size > 1) {
        return std::nullopt;
    }
    const double backwards = imbalance(work, turns, blocks, Walk::Direction::backwards);
    const double alternating = imbalance(work, turns, blocks, Walk::Direction::alternating);
    if (std::min(backwards, alternating) <= tolerated_imbalance) {
        return backwards <= alternating ? Walk::Direction::backwards : Walk::Direction::alternating;
    }
    return std::nullopt;
}

// Blocks that run together form a rectangle whose two sides load about the same bytes.
Walk walk_for_cache(Lowering& lowering, const Dependences& dependences) {
    Walk walk{.fast = dependences.common_bytes(1) > dependences.common_bytes(0) ? 1U : 0U};
    const auto along = static_cast<double>(dependences.common_bytes(walk.fast));
    const auto across = static_cast<double>(dependences.common_bytes(1 - walk.fast));
    const int wave = lowering.target->multiprocessors;
    if (across > 0 && static_turns(lowering.source).value_or(max_grid_x) > wave) {
        const auto square =
            static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::sqrt(wave * along / across))));
        walk.panel = std::min(square, lowering.source.grid[walk.fast]->bounds.high);
        lowering.explain(say("Blocks are taken in panels {0} wide, so that those that run together find each "
                             "other's tiles in L2.",
                             walk.panel),
                         &Rules::tile_order);
    }
    return walk;
}

// Whether the multiplies would have to wait for L2, if each block loaded its own tiles.
bool is_short_of_bandwidth(const Lowering& lowering, const Dependences& dependences) {
    constexpr int64_t bytes_a_cycle = 40;  // about what L2 gives each multiprocessor
    int64_t cycles = 0;
    for (const auto& [statement, plan] : lowering.gemms) {
        cycles += tensor_core_cycles(plan);
    }
    return dependences.common_bytes(std::nullopt) > cycles * bytes_a_cycle;
}

// A cluster takes longer to start and to end, which a single wave of blocks does not win back.
void pair_blocks(Lowering& lowering, const Dependences& dependences, const Walk& walk) {
    const tile::Kernel& source = lowering.source;
    if (!lowering.rules.multicast || !is_short_of_bandwidth(lowering, dependences) ||
        !lowering.target->has_clusters() || dependences.control_varies_with(walk.fast) ||
        !provably_multiple(source.grid[walk.fast], pair_size) || walk.panel % pair_size != 0 ||
        (source.threads + warpgroup_size) * pair_size > max_block_threads ||
        static_turns(source).value_or(max_grid_x) <= lowering.target->multiprocessors) {
        return;
    }
    const Var rank = make_index("cluster_rank", pair_size);
    std::vector<std::string> names;
    for (Feed& feed : lowering.feeds) {
        for (const tile::Statement* copy : feed.copies) {
            // Releasing a stage to another block costs too much where every thread must do it.
            if (feed.only_wgmma_reads && dependences.is_repeated(copy) &&
                !dependences.moves_with(copy, walk.fast) && plan_share(lowering, copy_of(copy), rank)) {
                feed.multicast.insert(copy);
                names.push_back("`" + copy_of(copy).target.buffer->name + "`");
            }
        }
    }
    if (!names.empty()) {
        lowering.kernel.cluster_size = pair_size;
        lowering.kernel.cluster_rank = rank;
        lowering.explain(say("Blocks run in clusters of {0} that need the same {1}. Each loads half, and the "
                             "copy engine delivers it to both.",
                             pair_size, join(names)),
                         &Rules::multicast);
    }
}

}  // namespace

bool order_blocks(Lowering& lowering, int persistent_blocks) {
    const tile::Kernel& source = lowering.source;
    if (lowering.feeds.empty() && source.panel_size <= 1) {
        return true;
    }
    const Dependences dependences(lowering);
    const int64_t blocks = int64_t{persistent_blocks} * lowering.target->multiprocessors;
    Walk walk;
    if (persistent_blocks > 0) {
        const std::optional<Walk::Direction> direction =
            dependences.has_equal_work() ? Walk::Direction::forwards
                                         : balanced_direction(lowering, dependences, blocks);
        if (!direction) {
            return false;
        }
        walk.direction = *direction;
        lowering.explain(say("Blocks stay resident and take one tile after another, so that the next tile's "
                             "loads overlap this one's stores."),
                         &Rules::persistent);
    } else if (const std::vector<int64_t> work = dependences.work_along_x();
               lowering.rules.tile_order && source.panel_size <= 1 && !work.empty() &&
               work.back() > work.front()) {
        walk.direction = Walk::Direction::backwards;
    }
    if (source.panel_size > 1) {
        walk = {.fast = 1, .panel = source.panel_size};
    } else if (walk.direction != Walk::Direction::forwards) {
        lowering.explain(say("Blocks differ in length, and are taken in an order that keeps every "
                             "multiprocessor busy to the end."),
                         &Rules::tile_order);
    } else if (lowering.rules.tile_order) {
        walk = walk_for_cache(lowering, dependences);
    }
    lowering.kernel.schedule = schedule_of(source, walk);
    lowering.kernel.schedule->persistent = persistent_blocks > 0;
    pair_blocks(lowering, dependences, walk);
    return true;
}

}  // namespace warpglass
