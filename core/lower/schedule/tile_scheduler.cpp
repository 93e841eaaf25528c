// The order in which the tiles of the author's grid are taken, and which blocks take them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/analysis/latency.h"
#include "core/analysis/occupancy.h"
#include "core/ir/index.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/residency.h"
#include "core/lower/schedule/tile_work.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

constexpr int pair_size = 2;

// The busiest persistent block may have this much more than its share, which is about what the hardware's
// own scheduler loses between blocks.
constexpr double tolerated_imbalance = 1.08;

enum class Direction : uint8_t { forwards, backwards, alternating };

// Tiles are taken along the axis `fast` for `group` blocks, then step along the other of the first two axes.
struct Walk {
    size_t fast = 0;
    int64_t group = 0;  // 0: the whole axis
    Direction direction = Direction::forwards;
};

std::optional<int64_t> static_tiles(const tile::Kernel& kernel) {
    return as_integer(tile_count(kernel));
}

TileOrder order_of(const tile::Kernel& kernel, const Walk& walk) {
    const auto divide = [](const Expr& left, const Expr& right) {
        return binary(Op::floor_divide, left, right);
    };
    const auto modulo = [](const Expr& left, const Expr& right) {
        return binary(Op::floor_modulo, left, right);
    };
    const auto extent = [&](size_t axis) { return cast(kernel.grid[axis], DType::int32); };
    TileOrder order{
        make_index("tile", std::clamp<int64_t>(static_tiles(kernel).value_or(max_grid_x), 1, max_grid_x)),
        tile_count(kernel)};
    const Expr fast = extent(walk.fast);
    const Expr slow = extent(1 - walk.fast);
    const Expr tile = use(order.tile);
    const bool is_flat = is_constant(extent(2), 1);
    const Expr in_plane = is_flat ? tile : modulo(tile, fast * slow);
    Expr first = integer(0);
    Expr length = fast;
    Expr position = in_plane;
    if (walk.group > 0 && walk.group < fast->bounds.high) {
        first = divide(in_plane, slow * walk.group) * walk.group;
        length = provably_multiple(fast, walk.group) ? integer(walk.group)
                                                     : binary(Op::minimum, integer(walk.group), fast - first);
        position = modulo(in_plane, slow * walk.group);
    }
    Expr along = first + modulo(position, length);
    if (walk.direction != Direction::forwards) {
        const Expr is_reversed =
            walk.direction == Direction::backwards ? boolean(true) : equal(divide(tile, fast) % 2, 0);
        along = select(is_reversed, fast - 1 - along, along);
    }
    order.indices[walk.fast] = along;
    order.indices[1 - walk.fast] = divide(position, length);
    order.indices[2] = is_flat ? integer(0) : divide(tile, fast * slow);
    for (size_t axis = 0; axis < 3; ++axis) {
        order.indices[axis] = simplify(cast(order.indices[axis], kernel.block_indices[axis]->dtype));
    }
    return order;
}

// The busiest block's work over the mean, when the blocks take the tiles along x in turn.
double imbalance(const std::vector<int64_t>& work, int64_t tiles, int64_t blocks, Direction direction) {
    std::vector<double> totals(blocks);
    const auto length = static_cast<int64_t>(work.size());
    for (int64_t tile = 0; tile < tiles; ++tile) {
        const bool is_reversed = direction == Direction::backwards || tile / length % 2 == 0;
        totals[tile % blocks] +=
            static_cast<double>(work[is_reversed ? length - 1 - tile % length : tile % length]);
    }
    return *std::ranges::max_element(totals) * static_cast<double>(blocks) /
           std::accumulate(totals.begin(), totals.end(), 0.0);
}

bool is_order_ours(const tile::Kernel& kernel, const Context& context) {
    return context.rules.tile_order && kernel.panel_size <= 1;
}

// A direction along x in which persistent blocks get about the same work.
std::optional<Direction> balanced_direction(const tile::Kernel& kernel, const Context& context,
                                            const TileWork& work) {
    if (work.is_equal_everywhere()) {
        return Direction::forwards;
    }
    const std::vector<int64_t> loads = work.along_x();
    const int64_t tiles = std::min(static_tiles(kernel).value_or(0), TileWork::most_weighed_tiles);
    if (loads.empty() || tiles == 0 || !is_order_ours(kernel, context)) {
        return std::nullopt;
    }
    const int64_t blocks = int64_t{kernel.resident_blocks} * context.target.multiprocessors;
    const double backwards = imbalance(loads, tiles, blocks, Direction::backwards);
    const double alternating = imbalance(loads, tiles, blocks, Direction::alternating);
    if (std::min(backwards, alternating) <= tolerated_imbalance) {
        return backwards <= alternating ? Direction::backwards : Direction::alternating;
    }
    return std::nullopt;
}

struct Persistence {
    std::optional<Direction> direction;  // set if blocks are persistent
    std::optional<Message> remark;
};

Persistence weigh_persistence(const tile::Kernel& kernel, const Context& context, const TileWork& work) {
    if (tile::roles_of(kernel) == nullptr || !context.rules.persistent ||
        fits_at_once(kernel, context.target)) {
        return {};
    }
    const std::optional<Direction> direction = balanced_direction(kernel, context, work);
    if (!direction) {
        return {
            .remark = say(
                "Blocks are not persistent: their work may differ, and the GPU distributes it more evenly.")};
    }
    tile::Kernel persistent = kernel;
    persistent.tile_order = TileOrder{.persistent = true};
    const int64_t bytes = scheduled_shared_bytes(persistent, context);
    if (const int64_t room = shared_bytes_for(context.target, kernel.resident_blocks); bytes > room) {
        return {
            .remark = say(
                "Blocks are not persistent: the stages could then not share memory with other buffers, and "
                "{0} bytes are more than the {1} that a block has here.",
                bytes, room)};
    }
    return {direction, say("Blocks stay resident and take one tile after another, so that the next tile's "
                           "loads overlap this one's stores.")};
}

// Blocks that run together form a rectangle whose two sides load about the same bytes.
Walk walk_for_cache(const tile::Kernel& kernel, const Context& context, const TileWork& work) {
    Walk walk{.fast = work.common_bytes(1) > work.common_bytes(0) ? 1U : 0U};
    const auto along = static_cast<double>(work.common_bytes(walk.fast));
    const auto across = static_cast<double>(work.common_bytes(1 - walk.fast));
    const int wave = context.target.multiprocessors;
    if (across > 0 && static_tiles(kernel).value_or(max_grid_x) > wave) {
        const auto square =
            static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::sqrt(wave * along / across))));
        walk.group = std::min(square, kernel.grid[walk.fast]->bounds.high);
        context.remarks.explain_kernel(
            say("Tiles are taken in groups {0} wide, so that blocks that run together find each "
                "other's loads in L2.",
                walk.group),
            &Rules::tile_order);
    }
    return walk;
}

Walk choose_walk(const tile::Kernel& kernel, const Context& context, const TileWork& work,
                 std::optional<Direction> direction) {
    if (!is_order_ours(kernel, context)) {
        return kernel.panel_size > 1 ? Walk{.fast = 1, .group = kernel.panel_size} : Walk{};
    }
    if (!direction) {
        const std::vector<int64_t> loads = work.along_x();
        direction =
            !loads.empty() && loads.back() > loads.front() ? Direction::backwards : Direction::forwards;
    }
    if (direction == Direction::forwards) {
        return walk_for_cache(kernel, context, work);
    }
    context.remarks.explain_kernel(say("Blocks differ in length, and are taken in an order that keeps every "
                                       "multiprocessor busy to the end."),
                                   &Rules::tile_order);
    return {.direction = *direction};
}

// Whether the multiplies would have to wait for L2, if each block loaded its own tiles.
bool is_short_of_bandwidth(const tile::Kernel& kernel, const Target& target, const TileWork& work) {
    int64_t cycles = 0;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        if (const tile::Gemm* gemm = tile::gemm_of(statement)) {
            cycles += tensor_core_cycles(target, *gemm->plan);
        }
    });
    return work.common_bytes(std::nullopt) > cycles * global_bytes_a_cycle;
}

// Every block of the cluster then releases each stage.
void share_ring(tile::Kernel& kernel, tile::Ring& ring) {
    if (!std::exchange(ring.is_multicast, true)) {
        Buffer barriers = *ring.empty;
        std::ranges::fill(barriers.arrive_counts, barriers.arrive_counts.front() * pair_size);
        const BufferRef alone =
            std::exchange(ring.empty, std::make_shared<const Buffer>(std::move(barriers)));
        std::ranges::replace(kernel.buffers, alone, ring.empty);
        kernel.storage.erase(alone);
        kernel.storage[ring.empty] = {};
    }
}

bool takes_one_wave(const tile::Kernel& kernel, const Target& target) {
    return static_tiles(kernel).value_or(max_grid_x) <= target.multiprocessors &&
           !tile::any_statement(kernel.body, [](const tile::Statement& statement) {
               const auto* loop = std::get_if<tile::For>(&statement.node);
               return loop != nullptr && loop->is_independent;
           });
}

// A cluster takes longer to start and to end, which a single wave of blocks does not win back.
void pair_blocks(tile::Kernel& kernel, const Context& context, const TileWork& work, const Walk& walk) {
    if (!context.rules.multicast || !is_short_of_bandwidth(kernel, context.target, work) ||
        !context.target.has_clusters() || work.control_varies_with(walk.fast) ||
        !provably_multiple(kernel.grid[walk.fast], pair_size) || walk.group % pair_size != 0 ||
        (kernel.threads + warpgroup_size) * pair_size > max_block_threads ||
        takes_one_wave(kernel, context.target)) {
        return;
    }
    const Var rank = make_index("cluster_rank", pair_size);
    std::vector<std::string> names;
    tile::change_each_statement(tile::roles_of(kernel)->producer, [&](tile::Statement& statement) {
        auto* load = std::get_if<tile::AsyncCopy>(&statement.node);
        // Releasing a stage to another block costs too much where every thread must do it.
        if (load == nullptr || kernel.rings[load->ring].threads_an_arrival == 1 ||
            !work.is_common(load->target.buffer, walk.fast)) {
            return;
        }
        if (std::optional<tile::AsyncCopy> share = multicast_share(kernel, *load, rank)) {
            *load = std::move(*share);
            share_ring(kernel, kernel.rings[load->ring]);
            names.push_back("`" + load->target.buffer->name + "`");
            context.remarks.explain(statement.step,
                                    say("Each block of the cluster loads half of it, for both."),
                                    &Rules::multicast);
        }
    });
    if (!names.empty()) {
        kernel.cluster_size = pair_size;
        kernel.cluster_rank = rank;
        context.remarks.explain_kernel(say("Blocks run in clusters of {0} that need the same {1}. Each loads "
                                           "half, and TMA delivers it to both.",
                                           pair_size, join(names)),
                                       &Rules::multicast);
    }
}

// Blocks that start early take whichever places are free, so a small grid would crowd onto a few
// multiprocessors.
void launch_dependently(tile::Kernel& kernel, const Context& context) {
    const int64_t below_last_round = int64_t{kernel.resident_blocks - 1} * context.target.multiprocessors;
    if (context.rules.early_launch &&
        (kernel.resident_blocks == 1 || static_tiles(kernel).value_or(0) > below_last_round)) {
        kernel.body.insert(kernel.body.begin(), {tile::WaitForPreviousKernel{}, kernel.span});
        context.remarks.explain_kernel(
            say("By programmatic dependent launch, it may set itself up while the kernel before it ends. It "
                "waits for that one before it touches a tensor."),
            &Rules::early_launch);
    }
}

void repeat_for_each_tile(tile::Block& block, Span span) {
    tile::Statement loop{tile::ForEachTile{std::exchange(block, {})}, span};
    block.push_back(std::move(loop));
}

}  // namespace

bool would_be_persistent(const tile::Kernel& kernel, const Context& context) {
    return weigh_persistence(kernel, context, TileWork(kernel)).direction.has_value();
}

tile::Kernel schedule_tiles(tile::Kernel kernel, const Context& context) {
    const bool has_producer = tile::roles_of(kernel) != nullptr;
    if (!has_producer && kernel.panel_size <= 1) {
        return kernel;
    }
    const TileWork work(kernel);
    const auto [direction, remark] = weigh_persistence(kernel, context, work);
    if (remark) {
        context.remarks.explain_kernel(*remark, direction ? &Rules::persistent : nullptr);
    }
    const Walk walk = choose_walk(kernel, context, work, direction);
    kernel.tile_order = order_of(kernel, walk);
    kernel.tile_order->persistent = direction.has_value();
    if (has_producer) {
        pair_blocks(kernel, context, work, walk);
        repeat_for_each_tile(tile::roles_of(kernel)->producer, kernel.span);
        if (tile::Block& transposer = tile::roles_of(kernel)->transposer; !transposer.empty()) {
            repeat_for_each_tile(transposer, kernel.span);
        }
        launch_dependently(kernel, context);
    }
    repeat_for_each_tile(tile::consumer_of(kernel), kernel.span);
    return kernel;
}

}  // namespace warpglass
