// Blocks that run together in a cluster, and reach one another.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

Value rank_in_cluster(Call& call) {
    const Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    Expr rank = integer(0);
    for (size_t axis = builder.cluster_extents.size(); axis-- > 0;) {
        const int extent = builder.cluster_extents.at(axis);
        rank = (rank * extent) + (use(builder.kernel.block_indices.at(axis)) % extent);
    }
    return call.in.symbolic(simplify(rank));
}

// From here on the kernel is launched in clusters, and its blocks keep the order of the grid.
void require_cluster(Call& call) {
    Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    const Target& target = target_of(call.in.options.arch);
    const auto [size, rows, layers] = builder.cluster_extents;
    if (!target.has_clusters()) {
        call.fail(Code::unsupported, say("`T.{0}` needs clusters, which {1} lacks. Choose sm_90a or later.",
                                         call.row.name, target.name));
    }
    if (size == 1 || rows * layers != 1 || !provably_multiple(builder.kernel.grid[0], size)) {
        call.fail(Code::unsupported, say("`T.{0}` needs clusters along the grid's first axis. Launch with "
                                         "`cluster_dims=(n, 1, 1)`, and a multiple of n blocks on that axis.",
                                         call.row.name));
    }
    if (size * round_up(builder.kernel.threads, warp_size) > max_block_threads) {
        call.fail(Code::limit, say("The blocks of a cluster that reach one another may have {0} threads in "
                                   "all, and these have {1}. Use fewer threads, or a smaller cluster.",
                                   max_block_threads, size * builder.kernel.threads));
    }
    if (!builder.kernel.cluster_rank) {
        builder.kernel.cluster_rank = make_index("cluster_rank", size);
    }
}

Value synchronise_cluster(Call& call) {
    require_cluster(call);
    return emit_for_threads(call, tile::SyncCluster{});
}

Value arrive_later(Call& call) {
    require_cluster(call);
    call.in.note_unused(say(
        "The threads arrive at `T.cluster_wait`, so the work between the two does not overlap the wait."));
    return {};
}

enum class Fact : uint8_t { blocks, index, count };

Value cluster_fact(Call& call, Fact fact, int64_t axis) {
    const Builder& builder = *call.in.builder;
    builder.require_kernel(call.row.name);
    if (axis < 0 || axis >= std::ssize(builder.cluster_extents)) {
        refuse_value(call.in, whole(axis), say("0, 1 or 2"));
    }
    const int extent = builder.cluster_extents.at(axis);
    const Expr& grid = builder.kernel.grid.at(axis);
    return from_extent(call.in,
                       simplify(fact == Fact::blocks  ? integer(extent)
                                : fact == Fact::index ? use(builder.kernel.block_indices.at(axis)) / extent
                                                      : (grid + (extent - 1)) / extent));
}

template <Fact Wanted>
Value on_one_axis(Call& call) {
    return cluster_fact(call, Wanted, call.integer("dim"));
}

template <Fact Wanted>
Value on_each_axis(Call& call) {
    return call.in.list(
        {cluster_fact(call, Wanted, 0), cluster_fact(call, Wanted, 1), cluster_fact(call, Wanted, 2)});
}

Value blocks_in_cluster(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    const auto [columns, rows, layers] = call.in.builder->cluster_extents;
    return whole(int64_t{columns} * rows * layers);
}

Value copy_to_peer(Call& call) {
    Interpreter& in = call.in;
    if (!call.has("dst_block")) {
        call.fail(Code::unsupported,
                  say("`T.copy_cluster` is supported with `dst_block`. For a multicast, write a plain "
                      "`T.copy`: blocks that load the same tile are paired by the compiler."));
    }
    const Expr peer = peer_rank(call, "dst_block");
    const auto barrier =
        call.has("remote_barrier") ? std::optional(barrier_slot(in, call["remote_barrier"])) : std::nullopt;
    const tile::Block made = in.builder->capture(Construct::branch, [&] {
        emit_copy(in, operand_of(call, "src"), operand_of(call, "dst"), call.row.name);
    });
    const auto* copy = made.size() == 1 ? std::get_if<tile::Copy>(&made[0].node) : nullptr;
    if (copy == nullptr || copy->source.buffer->scope != Scope::shared ||
        copy->target.buffer->scope != Scope::shared || is_sub_byte(copy->target.buffer->dtype)) {
        call.fail(Code::unsupported,
                  say("`T.copy_cluster` copies a tile of a fixed size and of whole bytes from shared memory "
                      "to shared memory. Copy it there with `T.copy` first."));
    }
    return emit_for_threads(call, tile::PeerCopy{copy->source, copy->target, peer, barrier});
}

constexpr auto cluster_rows = std::to_array<Builtin>({
    {"block_rank_in_cluster", "", rank_in_cluster, "This block's place in its cluster."},
    {"cluster_sync", "", synchronise_cluster, "Waits for all threads of all blocks of the cluster."},
    {"cluster_arrive", "", arrive_later, "Gets a note: the threads arrive at `cluster_wait`."},
    {"cluster_arrive_relaxed", "", arrive_later, "Gets a note: the threads arrive at `cluster_wait`."},
    {"cluster_wait", "", synchronise_cluster, "Another name of `cluster_sync`."},
    {"get_cluster_size", "", blocks_in_cluster, "The number of blocks in a cluster."},
    {"get_cluster_dims", "", on_each_axis<Fact::blocks>, "A cluster's blocks along the three axes."},
    {"get_cluster_id", "dim=0", on_one_axis<Fact::index>, "This cluster's index along an axis."},
    {"get_cluster_extent", "dim=0", on_one_axis<Fact::count>, "The number of clusters along an axis."},
    {"get_cluster_extents", "", on_each_axis<Fact::count>, "The numbers of clusters along the three axes."},
    {"copy_cluster",
     "src, dst, *, dst_block=None, cluster_mask=None, remote_barrier=None, eviction_policy=None, "
     "coalesced_width=None, annotations=None, loop_layout=None",
     copy_to_peer,
     "Copies a shared tile into the block of rank `dst_block`, and then arrives once at its "
     "`remote_barrier`."},
});

}  // namespace

Expr peer_rank(Call& call, std::string_view argument) {
    require_cluster(call);
    Expr rank = call.index(argument);
    if (const int size = call.in.builder->kernel.cluster_size;
        rank->bounds.high < 0 || rank->bounds.low >= size) {
        call.in.fail(
            Code::out_of_bounds,
            say("This names the block of rank {0}, but the cluster has {1} blocks.", to_text(rank), size));
    }
    return rank;
}

Builtins cluster_builtins() {
    return cluster_rows;
}

}  // namespace warpglass::eval
