// Thread and block indices, roles and barriers.
#include <algorithm>
#include <array>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/regions.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"
#include "core/ir/index.h"

namespace warpglass::eval {
namespace {

constexpr int64_t max_arrive_count = (1 << 20) - 1;

Builder& open_kernel(Call& call) {
    call.in.builder->require_kernel(call.row.name);
    return *call.in.builder;
}

enum class Launched : uint8_t { thread_index, thread_extent, block_index, block_extent };

Value along_axis(Call& call, Launched what, size_t axis) {
    const Builder& builder = open_kernel(call);
    switch (what) {
    case Launched::thread_index:
        return call.in.symbolic(builder.thread_axis(axis));
    case Launched::thread_extent:
        return whole(builder.thread_extents.at(axis));
    case Launched::block_index:
        return call.in.symbolic(use(builder.kernel.block_indices.at(axis)));
    default:
        return from_extent(call.in, builder.kernel.grid.at(axis));
    }
}

template <Launched What>
Value all_axes(Call& call) {
    return call.in.list({along_axis(call, What, 0), along_axis(call, What, 1), along_axis(call, What, 2)});
}

template <Launched What>
Value one_axis(Call& call) {
    return item_of(call.in, all_axes<What>(call), call["dim"]);
}

Value bound_thread(Call& call) {
    const std::string name = call.text("thread");
    const size_t axis =
        name.size() == 11 && name.starts_with("threadIdx.") ? static_cast<size_t>(name.back() - 'x') : 3;
    const int64_t extent = call.integer(call.has("stop") ? "stop" : "start");
    if (axis > 2 || extent != open_kernel(call).thread_extents.at(axis) ||
        (call.has("stop") && call.integer("start") != 0)) {
        call.fail(Code::unsupported, say("`T.thread_binding` must span one whole axis of the kernel's "
                                         "threads. Use `T.get_thread_binding`."));
    }
    const Value index = along_axis(call, Launched::thread_index, axis);
    index.as<Symbolic>()->is_thread_loop = true;
    return index;
}

template <int Below, int Modulus>
Value thread_digit(Call& call) {
    return call.in.symbolic(simplify(use(open_kernel(call).kernel.thread_index) / Below % Modulus));
}

Value with_attribute(Call& call) {
    const Value node = call["node"];
    call.has("value");
    if (call.text("attr_key") == "async_scope") {
        call.in.note_unused(
            say("The hint `{0}` is not used: the compiler makes this choice itself.", "async_scope"));
        return call.in.make(Context{[](const auto& body) { body(Value{}); }});
    }
    if (call.text("attr_key") != "reduce_scope") {
        call.in.fail(Code::unsupported,
                     say("The only attributes that are supported are `reduce_scope` and `async_scope`."));
    }
    return call.in.make(Context{[&in = call.in, node](const auto& body) {
        const Temporarily<Value> combiner(in.builder->combiner, node);
        body(Value{});
    }});
}

Value make_combiner(Call& call) {
    call.has("identity");  // a group is never empty
    return call["combiner"];
}

// Every thread leaves its value in shared memory, and combines those of the threads along one axis.
Value all_reduction(Call& call) {
    Interpreter& in = call.in;
    Builder& builder = open_kernel(call);
    size_t axis = 0;
    while (axis < 3 && !same(builder.thread_axis(axis), call.index("thread"))) {
        ++axis;
    }
    if (axis == 3 || builder.combiner.is_none() || !element_of(call["result"]) ||
        call.integer("count") != 1 || !call.flag("condition") || builder.in_parallel()) {
        call.fail(Code::unsupported, say("`T.tvm_thread_allreduce` combines one value along one thread axis, "
                                         "under `T.attr` with a `T.comm_reducer`."));
    }
    call.has("dtype");  // of the call itself, which gives nothing
    const Expr thread = use(builder.kernel.thread_index);
    const Expr value = to_expr(in, call["value"]);
    const BufferRef values =
        builder.scratch("thread_values", value->dtype, Scope::shared, {builder.kernel.threads});
    const Value total =
        in.symbolic(load(builder.scratch("total", value->dtype, Scope::local, {1}), {integer(0)}));
    const int64_t stride = element_count(
        Shape(builder.thread_extents.begin(), builder.thread_extents.begin() + static_cast<ptrdiff_t>(axis)));
    const auto value_at = [&](const Expr& place) {
        return in.symbolic(load(values, {simplify(thread + ((place - builder.thread_axis(axis)) * stride))}));
    };
    builder.emit(tile::Store{values, {thread}, value}, call.row.name);
    builder.emit(tile::SyncThreads{}, call.row.name);
    store_to(in, total, value_at(integer(0)));
    build_loop(
        in,
        Loop{.operation = "serial", .stops = {integer(builder.thread_extents.at(axis))}, .start = integer(1)},
        {"other"}, [&](const std::vector<Expr>& at) {
            store_to(in, total, call_with(in, builder.combiner, {total, value_at(at[0])}));
        });
    builder.emit(tile::SyncThreads{}, call.row.name);
    store_to(in, call["result"], total);
    return {};
}

Value warpgroup_role(Call& call) {
    const int threads = open_kernel(call).kernel.threads;
    Shape groups;
    for (const Value& group : call.rest) {
        groups.push_back(to_integer(call.in, group));
    }
    std::sort(groups.begin(), groups.end());
    groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
    if (groups.empty() || groups.front() < 0 || groups.back() >= ceil_div(threads, warpgroup_size)) {
        call.fail(Code::resources, say("The block's {0} threads make warpgroups 0 to {1}. Name one of those, "
                                       "or launch more threads.",
                                       threads, ceil_div(threads, warpgroup_size) - 1));
    }
    if (groups.back() - groups.front() + 1 != static_cast<int64_t>(groups.size()) ||
        call.in.builder->in_parallel()) {
        call.fail(Code::unsupported,
                  say("`T.ws` takes neighbouring warpgroups, outside any `T.Parallel` loop."));
    }
    const auto first = static_cast<int>(groups.front() * warpgroup_size);
    const ThreadRange range{first,
                            std::min(static_cast<int>(groups.size()) * warpgroup_size, threads - first)};
    return call.in.make(Context{[&in = call.in, range](const auto& body) {
        in.builder->require_kernel("ws");
        in.builder->emit(tile::Role{range, in.builder->capture(Construct::role, [&] { body(Value{}); })},
                         "ws");
    }});
}

Value allocate_barriers(Call& call) {
    Buffer barriers{
        .name = "barrier", .dtype = DType::uint64, .scope = Scope::barrier, .span = call.in.statement};
    for (const Value& each : one_or_many(call["arrive_count"])) {
        const int64_t count = to_integer(call.in, each);
        if (count < 1 || count > max_arrive_count) {
            call.in.fail(Code::resources,
                         say("A barrier waits for 1 to {0} arrivals, not {1}.", max_arrive_count, count));
        }
        barriers.arrive_counts.push_back(static_cast<int>(count));
    }
    if (barriers.arrive_counts.empty()) {
        refuse_value(call.in, call["arrive_count"], say("at least one count"));
    }
    barriers.shape = {integer(static_cast<int64_t>(barriers.arrive_counts.size()))};
    return call.in.make(BufferValue{open_kernel(call).allocate(std::move(barriers))});
}

Value synchronise_storage(Call& call) {
    const std::string scope = call.text("storage_scope");
    if (scope == "warp") {
        return emit_for_threads(call, SyncWarp{});
    }
    if (!scope.starts_with("shared")) {
        refuse_value(call.in, call["storage_scope"], say("`shared` or `warp`"));
    }
    return emit_for_threads(call, tile::SyncThreads{});
}

Value arrive(Call& call) {
    return emit_for_threads(call, tile::BarrierArrive{barrier_slot(call.in, call["mbarrier"])});
}

Value arrive_in_cluster(Call& call) {
    const Expr peer = call.has("cta_id") ? peer_rank(call, "cta_id") : nullptr;
    return emit_for_threads(call, tile::BarrierArrive{barrier_slot(call.in, call["mbarrier"]), peer});
}

Value wait_for_phase(Call& call) {
    return emit_for_threads(call, tile::BarrierWait{barrier_slot(call.in, call["mbarrier"]),
                                                    cast(call.index("parity"), DType::int32)});
}

Value synchronise_grid(Call& call) {
    if (open_kernel(call).is_conditional_since(0)) {
        call.fail(Code::unsupported, say("`T.sync_grid` ends one launch and starts another, so it cannot "
                                         "stand in a loop or a branch. Move it directly under `T.Kernel`."));
    }
    call.in.remark(Severity::note, Code::slow_path,
                   say("`T.sync_grid` is carried out by ending this launch and starting another."));
    return emit_for_threads(call, tile::SyncThreads{});
}

Value elected(Call& call) {
    const int64_t group = call.integer("thread_extent");
    return call.in.symbolic(simplify(
        equal(use(open_kernel(call).kernel.thread_index) % (group > 0 ? group : max_block_threads), 0)));
}

// All threads add to one word of shared memory.
Value counted_over_block(Call& call) {
    Builder& builder = open_kernel(call);
    const Expr holds = builder.let("holds", cast(to_condition(call.in, call["predicate"]), DType::int32));
    const BufferRef count = builder.scratch("count", DType::int32, Scope::shared, {1});
    builder.emit(tile::Fill{tile::whole(count), integer(0)}, call.row.name);
    builder.emit(tile::Atomic{AtomicOp::add, count, {integer(0)}, holds}, call.row.name);
    emit_for_threads(call, tile::SyncThreads{});
    return call.in.symbolic(builder.let("count", load(count, {integer(0)})));
}

template <bool All>
Value vote_of_block(Call& call) {
    const Value count = counted_over_block(call);
    const Expr least = integer(All ? call.in.builder->kernel.threads : 1);
    return call.in.symbolic(cast(binary(Op::less_equal, least, to_expr(call.in, count)), DType::int32));
}

int counted_threads(Call& call, std::string_view count) {
    const int64_t threads = call.integer(count);
    if (threads < 1 || threads > open_kernel(call).kernel.threads) {
        refuse_value(call.in, call[count], say("a number of the block's threads"));
    }
    return static_cast<int>(threads);
}

Value arrive_by_number(Call& call) {
    return emit_for_threads(
        call, tile::NamedBarrier{call.index("barrier_id"), counted_threads(call, "thread_count"), false});
}

Value synchronise(Call& call) {
    if (!call.has("barrier_id")) {
        return emit_for_threads(call, tile::SyncThreads{});
    }
    return emit_for_threads(
        call, tile::NamedBarrier{call.index("barrier_id"),
                                 call.has("arrive_count") ? counted_threads(call, "arrive_count") : 0});
}

constexpr auto thread_rows = std::to_array<Builtin>({
    {"get_thread_binding", "dim=0", one_axis<Launched::thread_index>, "This thread's index along an axis."},
    {"get_thread_bindings", "", all_axes<Launched::thread_index>, "This thread's three indices."},
    {"get_thread_extent", "dim=0", one_axis<Launched::thread_extent>, "The number of threads along an axis."},
    {"get_thread_extents", "", all_axes<Launched::thread_extent>,
     "The numbers of threads along the three axes."},
    {"get_block_binding", "dim=0", one_axis<Launched::block_index>, "This block's index along an axis."},
    {"get_block_bindings", "", all_axes<Launched::block_index>, "This block's three indices."},
    {"get_block_extent", "dim=0", one_axis<Launched::block_extent>, "The number of blocks along an axis."},
    {"get_block_extents", "", all_axes<Launched::block_extent>,
     "The numbers of blocks along the three axes."},
    {"thread_binding", "start, stop=None, thread=None", bound_thread,
     "This thread's index along the axis named as in `threadIdx.x`, as a value or as a loop."},
    {"get_lane_idx", "warp_size=32", thread_digit<1, warp_size>, "This thread's place in its warp."},
    {"get_warp_idx", "warp_size=32", thread_digit<warp_size, max_block_threads>, "This thread's warp."},
    {"get_warp_idx_sync", "warp_size=32", thread_digit<warp_size, max_block_threads>,
     "The same as `get_warp_idx`."},
    {"get_warp_group_idx", "warp_size=32, warps_per_group=4", thread_digit<warpgroup_size, max_block_threads>,
     "This thread's warpgroup."},
    {"shuffle_elect", "thread_extent", elected,
     "True in the first of each `thread_extent` threads; with 0, in the block's first thread."},
    {"comm_reducer", "combiner, identity", make_combiner,
     "Describes how `tvm_thread_allreduce` combines two values."},
    {"attr", "node, attr_key, value", with_attribute,
     "Gives the `comm_reducer` for the statements within it. `async_scope` gets a note."},
    {"tvm_thread_allreduce", "count, value, condition, result, thread, dtype=None", all_reduction,
     "Combines a value over the threads along one axis, and gives each of them the result."},
    {"sync_threads", "barrier_id=None, arrive_count=None", synchronise,
     "Waits for all threads of the block or the role, or for that many at the barrier with this number."},
    {"named_barrier_arrive", "barrier_id, thread_count", arrive_by_number,
     "Arrives at the barrier with this number, and goes on."},
    {"tvm_storage_sync", "storage_scope='shared'", synchronise_storage,
     "The older name of `sync_threads`, and for the scope `warp` of `sync_warp`."},
    {"syncthreads_count", "predicate", counted_over_block,
     "Waits for the block's threads, and counts those in which the predicate holds."},
    {"syncthreads_or", "predicate", vote_of_block<false>,
     "Waits for all threads, and gives 1 if the predicate holds in any."},
    {"syncthreads_and", "predicate", vote_of_block<true>,
     "Waits for all threads, and gives 1 if the predicate holds in all."},
    {"sync_grid", "", synchronise_grid,
     "Waits for all blocks, by ending the launch and starting another; on-chip values pass through a scratch "
     "tensor."},
    {"ws", "*warp_groups", warpgroup_role,
     "Runs its body on these warpgroups alone, beside the other roles."},
    {"alloc_barrier", "arrive_count", allocate_barriers,
     "Makes a barrier, or one for each count in a list; a phase ends after that many arrivals."},
    {"alloc_cluster_barrier", "arrive_count", allocate_barriers,
     "The same as `alloc_barrier`: any barrier can be reached from the cluster."},
    {"barrier_arrive", "mbarrier", arrive, "Arrives at a barrier, once for each thread."},
    {"mbarrier_arrive", "mbarrier, cta_id=None", arrive_in_cluster,
     "`barrier_arrive`, or with `cta_id` an arrival in that block of the cluster."},
    {"cp_async_barrier_noinc", "mbarrier", arrive,
     "Arrives at a barrier once this thread's `ptx_cp_async` copies have landed."},
    {"barrier_wait", "mbarrier, parity", wait_for_phase,
     "Waits until the barrier's phase with this parity has ended."},
    {"mbarrier_wait_parity", "mbarrier, parity", wait_for_phase, "Another name of `barrier_wait`."},
});

}  // namespace

Value emit_for_threads(Call& call, tile::Node node) {
    if (open_kernel(call).in_parallel()) {
        call.fail(Code::unsupported, say("`T.{0}` needs all threads, so it cannot stand inside a "
                                         "`T.Parallel` loop. Move it out, or loop with `T.serial`.",
                                         call.row.name));
    }
    call.in.builder->emit(std::move(node), call.row.name);
    return {};
}

Builtins thread_builtins() {
    return thread_rows;
}

}  // namespace warpglass::eval
