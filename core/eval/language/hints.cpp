// Hints. The order of blocks is acted on; the others concern what the compiler decides, and get a note.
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
        call.in.note_unused(say("This order is not used: blocks are dealt in panels of rows."));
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

Value unused_hint(Call& call) {
    call.in.note_unused(say("The hint `{0}` is not used: the compiler makes this choice itself.",
                            "T." + std::string(call.row.name)));
    return {};
}

constexpr std::string_view hint_arguments = "*values, **options";
constexpr std::string_view derived = "Gets a note: the compiler derives its own fences and waits.";
constexpr std::string_view budgeted = "Gets a note: the compiler sets the register budgets.";

constexpr auto hint_rows = std::to_array<Builtin>({
    {"use_swizzle", "panel_size, order='row', enable=True", block_order,
     "Deals blocks in panels of this many grid rows, so that neighbours share the L2 cache."},
    {"wait_wgmma", hint_arguments, derived_wait, derived},
    {"warpgroup_fence_operand", hint_arguments, derived_wait, derived},
    {"fence_proxy_async", hint_arguments, derived_wait, derived},
    {"tma_store_wait", hint_arguments, derived_wait, derived},
    {"ptx_commit_group", hint_arguments, derived_wait, derived},
    {"ptx_wait_group", hint_arguments, derived_wait, derived},
    {"sync_warp", hint_arguments, derived_wait, derived},
    {"pdl_sync", hint_arguments, unused_hint,
     "Gets a note: a launch starts when the one before it has ended."},
    {"pdl_trigger", hint_arguments, unused_hint,
     "Gets a note: a launch starts when the one before it has ended."},
    {"set_max_nreg", hint_arguments, unused_hint, budgeted},
    {"inc_max_nreg", hint_arguments, unused_hint, budgeted},
    {"dec_max_nreg", hint_arguments, unused_hint, budgeted},
    {"no_set_max_nreg", hint_arguments, unused_hint, budgeted},
    {"disable_warp_group_reg_alloc", hint_arguments, unused_hint, budgeted},
    {"annotate_producer_reg_dealloc", hint_arguments, unused_hint, budgeted},
    {"annotate_consumer_reg_alloc", hint_arguments, unused_hint, budgeted},
    {"annotate_min_blocks_per_sm", hint_arguments, unused_hint, budgeted},
    {"annotate_l2_hit_ratio", hint_arguments, unused_hint,
     "Gets a note: no share of the L2 cache is set aside."},
    {"assume", hint_arguments, unused_hint, "Gets a note: the compiler relies only on what it proves."},
});

}  // namespace

Builtins hint_builtins() {
    return hint_rows;
}

}  // namespace warpglass::eval
