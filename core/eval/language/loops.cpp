// The ranges that `for` runs over on the device.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/language/language.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

constexpr int max_stages = 31;  // the phases of all stages share one register
constexpr size_t max_loop_axes = 16;

Loop counted(Call& call, LoopKind kind) {
    const bool from_zero = !call.has("stop");
    return {.loop_kind = kind,
            .operation = std::string(call.row.name),
            .stops = {call.index(from_zero ? "start" : "stop")},
            .start = from_zero ? integer(0) : call.index("start")};
}

template <LoopKind Made>
Value stepped_loop(Call& call) {
    Loop loop = counted(call, Made);
    set_step(call.in, loop, call.has("step") ? call["step"] : whole(1));
    return call.in.make(std::move(loop));
}

Value pipelined_loop(Call& call) {
    Loop loop = counted(call, LoopKind::serial);
    const int64_t stages = call.integer("num_stages");
    loop.stages_origin = origin_of(call["num_stages"]);
    if (stages < 0 || stages > max_stages) {
        call.in.fail(Code::resources, say("A pipeline has 0 to {0} stages, not {1}. Two to four are usual.",
                                          max_stages, stages));
    }
    loop.stages = static_cast<int>(stages);
    return call.in.make(std::move(loop));
}

Loop over_extents(Call& call, LoopKind kind, const Values& extents) {
    Loop loop{.loop_kind = kind, .operation = std::string(call.row.name)};
    for (const Value& extent : extents) {
        loop.stops.push_back(to_index(call.in, extent));
    }
    if (loop.stops.empty() || loop.stops.size() > max_loop_axes) {
        call.fail(Code::shape, say("A loop has 1 to {0} axes, not {1}.", max_loop_axes, loop.stops.size()));
    }
    return loop;
}

template <LoopKind Made>
Value nested_loop(Call& call) {
    return call.in.make(over_extents(call, Made, call.rest));
}

Value persistent_loop(Call& call) {
    Loop loop = over_extents(call, LoopKind::persistent, one_or_many(call["domain"]));
    loop.wave_size = call.index("wave_size");
    loop.start = call.index("index");
    loop.group_size = call.index("group_size");
    return call.in.make(std::move(loop));
}

Value break_out(Call& call) {
    leave_device_loop(call.in, call.row.name == "continue_loop");
    return {};
}

constexpr std::string_view serial_signature = "start, stop=None, step=None, *, annotations=None";
constexpr std::string_view unroll_signature =
    "start, stop=None, step=None, *, explicit=False, unroll_factor=None, annotations=None";

constexpr auto loop_rows = std::to_array<Builtin>({
    {"Parallel", "*extents, coalesced_width=None, loop_layout=None, prefer_async=None, annotations=None",
     nested_loop<LoopKind::parallel>, "Spreads independent iterations over the block's threads."},
    {"Pipelined",
     "start, stop=None, num_stages=0, order=None, stage=None, sync=None, group=None, annotations=None",
     pipelined_loop, "Runs in order, with the loads of up to `num_stages` iterations in flight."},
    {"serial", serial_signature, stepped_loop<LoopKind::serial>,
     "Runs in order, as `range` does in a kernel."},
    {"Serial", serial_signature, stepped_loop<LoopKind::serial>, "Another name of `serial`."},
    {"unroll", unroll_signature, stepped_loop<LoopKind::unrolled>, "Runs in order, unrolled."},
    {"Unroll", unroll_signature, stepped_loop<LoopKind::unrolled>, "Another name of `unroll`."},
    {"vectorized", serial_signature, stepped_loop<LoopKind::unrolled>, "Runs unrolled in each thread."},
    {"Vectorized", serial_signature, stepped_loop<LoopKind::unrolled>, "Another name of `vectorized`."},
    {"parallel", "extent",
     [](Call& call) { return call.in.make(over_extents(call, LoopKind::parallel, {call["extent"]})); },
     "`Parallel` with one axis."},
    {"grid", "*extents", nested_loop<LoopKind::grid>, "Nests one serial loop for each extent."},
    {"Persistent", "domain, wave_size, index, group_size=8", persistent_loop,
     "Gives block `index` of `wave_size` blocks its share of the tiles of `domain`."},
    {"PersistentTileScheduler",
     "num_m_tiles, num_n_tiles, num_workers=None, swizzle_size=1, column_major=True, cluster_size=1, "
     "stateful=True, name=None",
     make_scheduler,
     "Walks a block through its share of the tiles, with `init`, `valid`, `next_tile`, `coord`, `m_idx`, "
     "`n_idx` and `current_iter`."},
    {"loop_break", "", break_out, "Leaves the innermost serial loop, as `break` does."},
    {"break_loop", "", break_out, "Another name of `loop_break`."},
    {"continue_loop", "", break_out, "Goes on with the next iteration, as `continue` does."},
});

}  // namespace

Builtins loop_builtins() {
    return loop_rows;
}

}  // namespace warpglass::eval
