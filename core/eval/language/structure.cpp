// Kernel functions, launches and the sizes that they are given.
#include <algorithm>
#include <array>
#include <set>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/device/reducers.h"
#include "core/eval/device/wide_indices.h"
#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/language/language.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

constexpr int default_threads = 128;

template <FunctionRole Role>
Value mark_function(Call& call) {
    if (!call.has("func")) {
        return value_of_row(call.in, call.row);
    }
    auto* function = call["func"].as<Function>();
    if (function == nullptr) {
        refuse_value(call.in, call["func"], say("a function"));
    }
    function->role = Role;
    function->traced = true;
    if (Role == FunctionRole::prim_func) {
        // TileLang runs it at once, so it sees the names as they are now.
        call.in.reserve_values(3 * static_cast<int64_t>(function->closure->names.size()));
        function->closure = call.in.create(Environment{function->closure->names, function->closure});
        call.in.last_prim_func = function;
    }
    return refer(function);
}

template <bool Dynamic>
Value named_sizes(Call& call) {
    const DType dtype = call.dtype("dtype");
    if (!is_integer(dtype) || info(dtype).bits < 32) {
        call.in.fail(Code::dtype, say("A size is an integer of 32 or 64 bits, not {0}.", name_of(dtype)));
    }
    const std::vector<std::string> names = split_names(call.text("name"));
    Values values;
    for (const std::string& name : names) {
        values.push_back(Dynamic ? call.in.symbolic(use(call.in.parameters->dynamic_size(name, dtype)))
                                 : call.in.parameters->choose(name));
    }
    return values.size() == 1 ? values[0] : call.in.tuple(std::move(values));
}

std::array<int, 3> thread_extents_of(Call& call) {
    std::array<int, 3> extents{default_threads, 1, 1};
    const Values given = call.has("threads") ? one_or_many(call["threads"]) : Values{whole(default_threads)};
    if (given.empty() || given.size() > extents.size()) {
        call.in.fail(Code::resources, say("A launch has one to three axes, not {0}.", given.size()));
    }
    int64_t total = 1;
    for (size_t axis = 0; axis < given.size(); ++axis) {
        const int64_t extent = to_integer(call.in, given[axis]);
        total = extent < 1 ? extent : saturating_multiply(total, extent);
        if (total < 1 || total > max_block_threads) {
            std::vector<Fix> fixes;
            if (given.size() == 1 && given[0].parameter != nullptr) {
                const std::string count = std::to_string(default_threads);
                fixes.push_back(
                    {say("Set `{0}` to {1}", *given[0].parameter, count), {{*given[0].parameter, count}}});
            }
            call.in.fail(Code::resources,
                         say("A block has 1 to {0} threads, not {1}. Use a count in that range, best a "
                             "multiple of 32.",
                             max_block_threads, total),
                         std::move(fixes));
        }
        extents.at(axis) = static_cast<int>(extent);
    }
    return extents;
}

Expr grid_extent(Call& call, size_t axis) {
    const Expr extent = axis < call.rest.size() ? to_index(call.in, call.rest[axis]) : integer(1);
    const int64_t most = axis == 0 ? max_grid_x : max_grid_yz;
    if (extent->reads_memory) {
        call.fail(Code::unsupported, say("A grid is fixed before the kernel starts, so it cannot read a "
                                         "tensor. Pass the count as a scalar argument."));
    }
    if (const auto known = as_integer(extent); known && (*known < 0 || *known > most)) {
        call.fail(Code::resources, say("Axis {0} of a grid has 0 to {1} blocks, not {2}. Use larger tiles, "
                                       "or put the longest axis first.",
                                       axis, most, *known));
    }
    return extent;
}

std::array<int, 3> cluster_extents_of(Call& call, const std::array<Expr, 3>& grid) {
    constexpr int64_t largest_cluster = 8;
    const Values given = call.has("cluster_dims") ? one_or_many(call["cluster_dims"]) : Values{};
    std::array<int, 3> extents{1, 1, 1};
    if (given.size() > extents.size()) {
        call.in.fail(Code::resources, say("A launch has one to three axes, not {0}.", given.size()));
    }
    int64_t size = 1;
    for (size_t axis = 0; axis < given.size(); ++axis) {
        const int64_t extent = to_integer(call.in, given[axis]);
        size = saturating_multiply(size, extent);
        if (size < 1 || size > largest_cluster) {
            call.fail(Code::resources, say("A cluster has 1 to {0} blocks, not {1}.", largest_cluster, size));
        }
        if (const auto known = as_integer(grid.at(axis)); known && *known % extent != 0) {
            call.fail(Code::resources,
                      say("A grid of {0} blocks cannot be cut into clusters of {1}. Round the "
                          "grid up, and guard the last blocks.",
                          *known, extent));
        }
        extents.at(axis) = static_cast<int>(extent);
    }
    if (size != extents[0]) {
        call.in.note_unused(
            say("Only the first axis of `cluster_dims` decides which blocks run together. All of them "
                "count in `T.block_rank_in_cluster`."));
    }
    return extents;
}

// Authors give a dtype also for a C function that returns nothing.
void drop_unused_results(tile::Block& body) {
    std::set<Var> unused;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        if (const auto* call = std::get_if<ForeignCall>(&statement.node); call != nullptr && call->result) {
            unused.insert(call->result);
        }
        if (!unused.empty()) {
            tile::for_each_expr(statement, [&](const Expr& expr) {
                for_each_node(expr, [&](const Expr& node) { unused.erase(node->variable); });
            });
        }
    });
    tile::change_each_statement(body, [&](tile::Statement& statement) {
        if (auto* call = std::get_if<ForeignCall>(&statement.node);
            call != nullptr && unused.contains(call->result)) {
            call->result = nullptr;
        }
    });
}

void run_launch(Interpreter& in, tile::Kernel kernel, std::array<int, 3> threads, size_t axes,
                const std::function<void(const Value&)>& body) {
    Builder& builder = *in.builder;
    if (builder.in_kernel() || !builder.tracing) {
        in.fail(Code::unsupported, say("`T.Kernel` must stand in a `@T.prim_func` or `@tilelang.jit` "
                                       "function, and not inside another `T.Kernel`."));
    }
    builder.kernel = std::move(kernel);
    builder.thread_extents = threads;
    builder.kernel.body = builder.capture(Construct::kernel, [&] {
        builder.kernel.thread_index =
            builder.declare({tile::thread_index_name, DType::int32, {0, builder.kernel.threads - 1}});
        Values indices;
        for (size_t axis = 0; axis < 3; ++axis) {
            const int64_t blocks = std::clamp<int64_t>(builder.kernel.grid.at(axis)->bounds.high, 1,
                                                       axis == 0 ? max_grid_x : max_grid_yz);
            const auto index = builder.declare(
                {std::string("block_") + static_cast<char>('x' + axis), DType::int32, {0, blocks - 1}});
            builder.kernel.block_indices.at(axis) = index;
            indices.push_back(in.make(Symbolic{.expr = use(index), .unnamed = index}));
        }
        indices.resize(std::max<size_t>(axes, 1));
        body(indices.size() == 1 ? indices[0] : in.tuple(indices));
    });
    remove_continues(in, builder.kernel.body);  // those of T.thread_return
    drop_unused_results(builder.kernel.body);
    combine_after_serial_loops(in);
    widen_indices(builder.kernel);
    assign_roles(builder.kernel);
    check_collectives(in);
    resolve_numbered_barriers(builder.kernel);
    fit_warp_masks(in);
    warn_of_grid_syncs(in);
    distribute_drawing_loops(builder.kernel);
    builder.remappings.clear();
    builder.random_state = nullptr;
    if (builder.kernel.cluster_rank && std::exchange(builder.kernel.panel_size, 0) > 1) {
        in.note_unused(
            say("`T.use_swizzle` is not used, because the blocks of a cluster must stay neighbours."));
    }
    for (tile::Kernel& part : split_at_grid_syncs(in, std::move(builder.kernel))) {
        builder.program.kernels.push_back(std::move(part));
    }
}

Value launch(Call& call) {
    if (call.rest.size() > 3) {
        call.fail(Code::resources, say("A launch has one to three axes, not {0}.", call.rest.size()));
    }
    tile::Kernel kernel{.span = call.span,
                        .grid = {grid_extent(call, 0), grid_extent(call, 1), grid_extent(call, 2)}};
    const std::array<int, 3> threads = thread_extents_of(call);
    kernel.threads = threads[0] * threads[1] * threads[2];
    kernel.threads_origin = origin_of(call["threads"]);
    if (call.has("prelude")) {
        add_foreign_source(call.in, call.text("prelude"));
    }
    kernel.fast_math = call.in.builder->fast_math;
    const std::array<int, 3> cluster = cluster_extents_of(call, kernel.grid);
    kernel.cluster_size = cluster[0];
    return call.in.make(
        Context{[&in = call.in, kernel, threads, cluster, axes = call.rest.size()](const auto& body) {
            in.builder->cluster_extents = cluster;
            run_launch(in, kernel, threads, axes, body);
        }});
}

Value options_of_the_compiler(Call& call) {
    const bool are_passes = call.row.name == "annotate_pass_configs";
    review_jit_options(call.in,
                       {{are_passes ? "pass_configs" : "compile_flags", call["options"], call.span}});
    call.in.builder->kernel.fast_math = call.in.builder->fast_math;
    return {};
}

constexpr auto structure_rows = std::to_array<Builtin>({
    {"prim_func", "func=None", mark_function<FunctionRole::prim_func>,
     "Makes a function a kernel whose arguments are annotated tensors and scalars."},
    {"macro", "func=None, *, hygienic=True", mark_function<FunctionRole::macro>,
     "Makes a function a piece of kernel code that is inlined where it is called."},
    {"Ref", not_called, [](Call&) { return Value{}; },
     "Annotates a macro's parameter that stands for the caller's variable or element, not for its value."},
    {"Kernel", "*blocks, threads=None, prelude=None, cluster_dims=None", launch,
     "Launches its body on a grid of up to three axes, with 128 threads a block by default, and gives the "
     "block's indices."},
    {"ClusterKernel", "*blocks, threads=None, prelude=None, cluster_dims=None", launch,
     "`Kernel` whose blocks run in clusters."},
    {"const", "name, dtype='int32'", named_sizes<false>,
     "Gives sizes that are fixed at compile time, one for each name in the string."},
    {"dynamic", "name, dtype='int32'", named_sizes<true>,
     "Gives sizes that are bound at launch, one for each name in the string."},
    {"symbolic", "name, dtype='int32'", named_sizes<true>, "The older name of `dynamic`."},
    {"dtype", "name",
     [](Call& call) {
         return call["name"].kind == Kind::opaque ? call["name"] : dtype_value(call.dtype("name"));
     },
     "Gives the dtype of this name."},
    {"evaluate", "value", [](Call& call) { return require_known(call.in, call["value"]), Value{}; },
     "Evaluates a call for its effect."},
    {"meta_var", "value", [](Call& call) { return call["value"]; }, "Gives its value."},
    {"annotate_pass_configs", "options", options_of_the_compiler,
     "Takes `pass_configs` within a kernel. Only fast math is acted on."},
    {"annotate_compile_flags", "options", options_of_the_compiler,
     "Gets a note: these are flags of TileLang's own compiler."},
});

}  // namespace

Builtins structure_builtins() {
    return structure_rows;
}

}  // namespace warpglass::eval
