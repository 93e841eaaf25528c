// Fences, waits and register budgets, and the hints that concern what the compiler decides and get a note.
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/language/language.h"

namespace warpglass::eval {
namespace {

Value block_order(Call& call) {
    constexpr int64_t largest_panel = 1 << 16;
    call.in.builder->require_kernel(call.row.name);
    const int64_t panel = call.integer("panel_size");
    if (panel < 1 || panel > largest_panel) {
        refuse_value(call.in, call["panel_size"], say("a positive number of rows"));
    }
    const bool enabled = call.flag("enable");
    if (call.text("order") != "row" && enabled) {
        call.in.note_unused(say("This order is not used: blocks run in tile groups of rows."));
    }
    call.in.builder->kernel.panel_size = enabled ? static_cast<int>(panel) : 0;
    return {};
}

Value derived_wait(Call& call) {
    call.in.note_unused(
        say("`T.{0}` is not needed: the compiler derives fences and waits from the reads and writes.",
            call.row.name));
    return {};
}

template <tile::Directive::Kind Kind>
Value directive(Call& call) {
    constexpr int64_t most_pending = 1 << 10;
    const int64_t pending = Kind == tile::Directive::Kind::wait_for_copies ? call.integer("num") : 0;
    if (pending < 0 || pending > most_pending) {
        refuse_value(call.in, call["num"], say("a small number of groups"));
    }
    call.in.builder->emit(tile::Directive{Kind, static_cast<int>(pending)}, call.row.name);
    return {};
}

// PTX manual, "setmaxnreg".
Value register_budget(Call& call) {
    constexpr int64_t fewest = 24;
    constexpr int64_t most = 256;
    constexpr int64_t step = 8;
    const bool grows =
        call.row.name == "set_max_nreg" ? call.flag("is_inc") : call.row.name == "inc_max_nreg";
    const int64_t count = call.integer("reg_count");
    if (count < fewest || count > most || count % step != 0) {
        call.in.fail(Code::resources, say("A register budget is a multiple of {0} from {1} to {2}, not {3}.",
                                          step, fewest, most, count));
    }
    call.in.builder->emit(RegisterBudget{static_cast<int>(count), grows}, call.row.name);
    return {};
}

Value allow_overlap(Call& call) {
    for (const Value& tensor : call.rest) {
        if (tensor.kind != Kind::buffer) {
            refuse_value(call.in, tensor, say("a whole buffer"));
        }
        tensor.as<BufferValue>()->buffer->may_overlap = true;
    }
    return {};
}

Value unused_hint(Call& call) {
    call.in.note_unused(say("The hint `{0}` is not used: the compiler makes this choice itself.",
                            "T." + std::string(call.row.name)));
    return {};
}

constexpr std::string_view hint_arguments = "*values, **options";
constexpr std::string_view derived = "Gets a note: the compiler derives its own fences and waits.";
constexpr std::string_view loaded_ahead = "Gets a note: `T.Pipelined` is what loads ahead.";
constexpr std::string_view budgeted = "Gets a note: the compiler sets the register budgets.";

constexpr auto hint_rows = std::to_array<Builtin>({
    {"use_swizzle", "panel_size, order='row', enable=True", block_order,
     "Runs blocks in tile groups of this many grid rows, so that neighbours share the L2 cache."},
    {"wait_wgmma", hint_arguments, derived_wait, derived},
    {"warpgroup_fence_operand", hint_arguments, derived_wait, derived},
    {"fence_proxy_async", "", directive<tile::Directive::Kind::proxy_fence>,
     "Lets TMA and `wgmma` see this thread's earlier writes. The compiler also places those that are "
     "needed."},
    {"tma_store_wait", hint_arguments, derived_wait, derived},
    {"ptx_commit_group", "", directive<tile::Directive::Kind::commit_copies>,
     "Closes a group of this thread's asynchronous copies."},
    {"ptx_wait_group", "num", directive<tile::Directive::Kind::wait_for_copies>,
     "Waits until at most `num` groups of asynchronous copies are unfinished."},
    {"warpgroup_arrive", hint_arguments, derived_wait, derived},
    {"warpgroup_commit_batch", hint_arguments, derived_wait, derived},
    {"warpgroup_wait", hint_arguments, derived_wait, derived},
    {"tma_store_arrive", hint_arguments, derived_wait, derived},
    {"tcgen05_before_thread_sync", "", derived_wait, derived},
    {"tcgen05_after_thread_sync", "", derived_wait, derived},
    {"ptx_fence_barrier_init", "", derived_wait, derived},
    {"deallocate_tmem", hint_arguments, unused_hint,
     "Gets a note: tensor memory is freed when the kernel ends."},
    {"pdl_sync", hint_arguments, unused_hint,
     "Gets a note: a launch starts when the one before it has ended."},
    {"pdl_trigger", hint_arguments, unused_hint,
     "Gets a note: a launch starts when the one before it has ended."},
    {"set_max_nreg", "reg_count, is_inc", register_budget,
     "Raises or lowers the registers of each thread of these warpgroups, by `setmaxnreg`."},
    {"inc_max_nreg", "reg_count", register_budget,
     "Raises a warpgroup's registers, once others have given enough up."},
    {"dec_max_nreg", "reg_count", register_budget, "Lowers a warpgroup's registers."},
    {"no_set_max_nreg", hint_arguments, unused_hint, budgeted},
    {"disable_warp_group_reg_alloc", hint_arguments, unused_hint, budgeted},
    {"annotate_producer_reg_dealloc", hint_arguments, unused_hint, budgeted},
    {"annotate_consumer_reg_alloc", hint_arguments, unused_hint, budgeted},
    {"annotate_min_blocks_per_sm", hint_arguments, unused_hint, budgeted},
    {"annotate_l2_hit_ratio", hint_arguments, unused_hint,
     "Gets a note: no share of the L2 cache is set aside."},
    {"prefetch", hint_arguments, unused_hint, loaded_ahead},
    {"prefetch_l1", hint_arguments, unused_hint, loaded_ahead},
    {"prefetch_l2", hint_arguments, unused_hint, loaded_ahead},
    {"prefetchu_l1", hint_arguments, unused_hint, loaded_ahead},
    {"annotate_restrict_buffers", "*buffers", allow_overlap,
     "Lets a caller pass tensors that share memory: these are not `__restrict__`."},
    {"assume", hint_arguments, unused_hint, "Gets a note: the compiler relies only on what it proves."},
});

}  // namespace

Builtins hint_builtins() {
    return hint_rows;
}

}  // namespace warpglass::eval
