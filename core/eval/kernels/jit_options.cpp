#include <algorithm>
#include <array>

#include "core/eval/conversions.h"
#include "core/eval/device/builder.h"
#include "core/eval/kernels/pass_keys.h"
#include "core/eval/kernels/trace.h"

namespace warpglass::eval {
namespace {

// The members of tilelang.PassConfigKey, and their values. Libraries still name some that only earlier
// releases have.
constexpr auto pass_keys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"CUDA_KERNELS_OUTPUT_DIR", "cuda.kernels_output_dir"},
    {"TIR_ADD_LOWER_PASS", "tirx.add_lower_pass"},
    {"TIR_DISABLE_CSE", "tirx.disable_cse_tir"},
    {"TIR_DISABLE_STORAGE_REWRITE", "tirx.disable_storage_rewrite"},
    {"TIR_DISABLE_VECTORIZE", "tirx.disable_vectorize"},
    {"TIR_ENABLE_DEBUG", "tirx.enable_debug"},
    {"TIR_ENABLE_EQUIV_TERMS_IN_CSE", "tir.enable_equiv_terms_in_cse_tir"},
    {"TIR_MERGE_STATIC_SMEM", "tirx.merge_static_smem"},
    {"TIR_NOALIAS", "tirx.noalias"},
    {"TIR_SIMPLIFY", "tirx.Simplify"},
    {"TIR_USE_ASYNC_COPY", "tirx.use_async_copy"},
    {"TL_AST_PRINT_ENABLE", "tl.ast_print_enable"},
    {"TL_CONFIG_INDEX_BITWIDTH", "tl.config_index_bitwidth"},
    {"TL_DEBUG_MERGE_SHARED_MEMORY_ALLOCATIONS", "tl.debug_merge_shared_memory_allocations"},
    {"TL_DEVICE_COMPILE_FLAGS", "tl.device_compile_flags"},
    {"TL_DISABLE_BUFFER_INIT_CHECK", "tl.disable_buffer_init_check"},
    {"TL_DISABLE_DATA_RACE_CHECK", "tl.disable_data_race_check"},
    {"TL_DISABLE_FAST_MATH", "tl.disable_fast_math"},
    {"TL_DISABLE_LOOP_UNSWITCHING", "tl.disable_loop_unswitching"},
    {"TL_DISABLE_OUT_OF_BOUND_WARNING", "tl.disable_out_of_bound_warning"},
    {"TL_DISABLE_PRELOWER_SEMANTIC_CHECK", "tl.disable_prelower_semantic_check"},
    {"TL_DISABLE_SAFE_MEMORY_ACCESS", "tl.disable_safe_memory_legalize"},
    {"TL_DISABLE_SHARED_MEMORY_REUSE", "tl.disable_shared_memory_reuse"},
    {"TL_DISABLE_SHUFFLE_ELECT", "tl.disable_shuffle_elect"},
    {"TL_DISABLE_THREAD_STORAGE_SYNC", "tl.disable_thread_storage_sync"},
    {"TL_DISABLE_TMA_LOWER", "tl.disable_tma_lower"},
    {"TL_DISABLE_VECTORIZE_256", "tl.disable_vectorize_256"},
    {"TL_DISABLE_WARP_SPECIALIZED", "tl.disable_warp_specialized"},
    {"TL_DISABLE_WGMMA", "tl.disable_wgmma"},
    {"TL_DUMP_IR_DIR", "tl.dump_ir_path"},
    {"TL_EMIT_LINE_DIRECTIVES", "tl.emit_line_directives"},
    {"TL_ENABLE_AGGRESSIVE_SHARED_MEMORY_MERGE", "tl.enable_aggressive_shared_memory_merge"},
    {"TL_ENABLE_ASYNC_COPY", "tl.enable_async_copy"},
    {"TL_ENABLE_DUMP_IR", "tl.enable_dump_ir"},
    {"TL_ENABLE_FAST_MATH", "tl.enable_fast_math"},
    {"TL_ENABLE_LOWER_LDGSTG", "tl.enable_lower_ldgstg"},
    {"TL_ENABLE_LOWER_LDGSTG_PREDICATED", "tl.enable_lower_ldgstg_predicated"},
    {"TL_ENABLE_PTXAS_VERBOSE_OUTPUT", "tl.enable_ptxas_verbose_output"},
    {"TL_ENABLE_REDUCER_PLAN_VERBOSE", "tl.enable_reducer_plan_verbose"},
    {"TL_ENABLE_VECTORIZE_PLANNER_VERBOSE", "tl.enable_vectorize_planner_verbose"},
    {"TL_FORCE_LET_INLINE", "tl.force_let_inline"},
    {"TL_IF_STMT_BINDING_INLINE_REPLAYABLE_BINDS", "tl.if_stmt_binding_inline_replayable_binds"},
    {"TL_LAYOUT_COST_MODEL", "tl.layout_cost_model"},
    {"TL_LAYOUT_VISUALIZATION_ENABLE", "tl.layout_visualization_enable"},
    {"TL_LAYOUT_VISUALIZATION_FORMATS", "tl.layout_visualization_formats"},
    {"TL_LOOP_UNSWITCHING_ALLOW_NON_TRIVIAL_ELSE", "tl.loop_unswitching_allow_non_trivial_else"},
    {"TL_PASS_PROFILE", "tl.pass_profile"},
    {"TL_PASS_PROFILE_THRESHOLD_MS", "tl.pass_profile_threshold_ms"},
    {"TL_PTXAS_REGISTER_USAGE_LEVEL", "tl.ptxas_register_usage_level"},
    {"TL_REDUCER_FORCE_BASELINE", "tl.reducer_force_baseline"},
    {"TL_SIMPLIFY", "tl.Simplify"},
    {"TL_SIMPLIFY_APPLY_CONSTRAINTS_TO_BOOLEAN_BRANCHES", "apply_constraints_to_boolean_branches"},
    {"TL_SIMPLIFY_CONVERT_BOOLEAN_TO_AND_OF_ORS", "convert_boolean_to_and_of_ors"},
    {"TL_SIMPLIFY_ENABLE_LET_INLINE", "enable_simplify_let_inline"},
    {"TL_SIMPLIFY_PROPAGATE_KNOWNS_TO_PROVE_CONDITIONAL", "propagate_knowns_to_prove_conditional"},
    {"TL_SIMPLIFY_PROPAGATE_KNOWNS_TO_SIMPLIFY_EXPRESSIONS", "propagate_knowns_to_simplify_expressions"},
    {"TL_SIMPLIFY_TRANSITIVELY_PROVE_INEQUALITIES", "transitively_prove_inequalities"},
    {"TL_STORAGE_REWRITE_DETECT_INPLACE", "tl.storage_rewrite_detect_inplace"},
});

// These concern how TileLang's host runs, caches and times a kernel.
constexpr auto host_options = std::to_array<std::string_view>(
    {"out_idx", "configs", "execution_backend", "target_host", "verbose", "debug_root_path", "warmup", "rep",
     "timeout", "supply_type", "supply_prog", "ref_prog", "rtol", "atol", "max_mismatched_ratio",
     "skip_check", "manual_check_prog", "cache_input_tensors", "do_not_specialize"});

void review_pass_configs(Interpreter& in, const Value& configs) {
    const auto* dict = configs.as<Dict>();
    if (dict == nullptr) {
        in.note_unused(say("`{0}` is not used: it is an option of TileLang's own compiler.", "pass_configs"));
        return;
    }
    std::vector<std::string> known;
    for (size_t index = 0; index < dict->keys.size(); ++index) {
        const auto* key = dict->keys[index].as<Text>();
        const std::string name =
            key != nullptr && !key->member.empty() ? key->member : to_display(dict->keys[index]);
        const bool is_on = dict->values[index].is_whole() && dict->values[index].integer != 0;
        if (name == "TL_DISABLE_WARP_SPECIALIZED" || name == "tl.disable_warp_specialized") {
            in.builder->tilelang_specialises = !is_on;
        }
        if (name == "TL_ENABLE_FAST_MATH" || name == "tl.enable_fast_math") {
            in.builder->fast_math = is_on;
        } else if (std::any_of(pass_keys.begin(), pass_keys.end(),
                               [&](const auto& row) { return row.first == name || row.second == name; })) {
            known.push_back(name);
        } else {
            in.remark(
                Severity::warning, Code::unsupported,
                say("`{0}` is not one of TileLang's pass options. Check its spelling, or remove it.", name));
        }
    }
    if (!known.empty()) {
        in.note_unused(say("These options of TileLang's own passes are not used: {0}.", join(known)));
    }
}

}  // namespace

std::optional<std::string_view> pass_key_named(std::string_view member) {
    const auto* row = std::ranges::find(pass_keys, member, [](const auto& each) { return each.first; });
    return row != pass_keys.end() ? std::optional(row->second) : std::nullopt;
}

void review_jit_options(Interpreter& in, const Arguments& options) {
    const Temporarily<Span> span(in.span, in.span);
    for (const Argument& option : options) {
        in.span = option.span;
        const bool is_ours = option.name == "target" &&
                             (to_display(option.value) == "cuda" || to_display(option.value) == "auto");
        if (option.name == "decorator") {
            require_known(in, option.value);
        } else if (option.value.is_none() || is_ours ||
                   std::find(host_options.begin(), host_options.end(), option.name) != host_options.end()) {
            continue;
        } else if (option.name == "pass_configs") {
            review_pass_configs(in, option.value);
        } else {
            in.note_unused(
                say("`{0}` is not used: it is an option of TileLang's own compiler.", option.name));
        }
    }
}

}  // namespace warpglass::eval
