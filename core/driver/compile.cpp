#include "core/driver/compile.h"

#include <algorithm>
#include <array>
#include <chrono>

#include <iterator>
#include "core/driver/embedded_c.h"
#include "core/driver/fix_vetting.h"
#include "core/driver/lowered_variants.h"
#include "core/driver/open_values.h"
#include "core/driver/packed_updates.h"
#include "core/ir/tile_text.h"
#include "core/lower/codegen/packed_pairs.h"
#include "core/lower/codegen/register_selects.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/normalize/passes.h"
#include "core/lower/schedule/grids.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/select/passes.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

struct Compilation {
    const std::string& source;
    const CompileOptions& options;
    const OpenValues& open_values;
    Report report;
    std::vector<LoweredVariant> variants;

    std::optional<tile::Program> regridded;

    const tile::Program& launched() const { return regridded ? *regridded : *report.program; }
    LaunchPlan plan() const {
        LaunchPlan made = launch_plan_of(launched(), variants, options.arch);
        made.has_own_grid = regridded.has_value();
        made.workspaces = made.tensors.size() - report.program->tensors.size();
        return made;
    }
    Context context_of(LoweredVariant& variant) const {
        return {target_of(options.arch), options.rules, report.text, variant.remarks};
    }
};

void evaluate(Compilation& compilation) {
    const CompileOptions& options = compilation.options;
    FrontEndResult front = run_front_end(
        compilation.source,
        {options.folder, options.kernel, options.settings, options.arch, options.progress,
         options.unsaved_modules, compilation.open_values.from_project, compilation.open_values.assumed,
         options.file, compilation.open_values.calling_file.empty() ? "" : options.caller});
    Report& report = compilation.report;
    report.text = std::move(front.text);
    report.modules = std::move(front.modules);
    report.kernels = std::move(front.kernels);
    report.kernel = std::move(front.kernel);
    report.parameters = std::move(front.parameters);
    report.scalar_values = std::move(front.scalar_values);
    report.diagnostics = std::move(front.diagnostics);
    report.program = std::move(front.program);
    report.lacks_tensor_memory = front.lacks_tensor_memory;
    if (report.program) {
        tile::verify(*report.program);
    }
}

void choose_grid(Compilation& compilation) {
    const tile::Program& source = *compilation.report.program;
    LoweredVariant first;
    const Context context = compilation.context_of(first);
    compilation.regridded = split_sums(source, context);
    if (!compilation.regridded) {
        compilation.regridded = even_out_tiles(source, context);
    }
    for (LaunchVariant& variant : make_variants(compilation.launched(), context.target)) {
        const Remarks remarks = variant.launch == 0 ? first.remarks : Remarks{};
        compilation.variants.push_back({std::move(variant), remarks});
    }
}

// A variant keeps its last good kernel if a pass refuses it.
template <Pass... passes>
void on_tile_ir(Compilation& compilation) {
    for (LoweredVariant& variant : compilation.variants) {
        const Context context = compilation.context_of(variant);
        tile::Kernel kernel = variant.kernel;
        ((kernel = passes(std::move(kernel), context)), ...);
        variant.kernel = std::move(kernel);
    }
}

template <auto... passes>
void on_thread_ir(Compilation& compilation) {
    for (LoweredVariant& variant : compilation.variants) {
        const Context context = compilation.context_of(variant);
        thread::Kernel kernel = variant.code.kernel;
        ((kernel = passes(std::move(kernel), context)), ...);
        variant.code.kernel = std::move(kernel);
    }
}

tile::Kernel fit_conversions(tile::Kernel kernel, const Context& context) {
    return convert_in_rounds(std::move(kernel), context, [&](const tile::Kernel& tried) {
        return shared_bytes_used(allocate_shared_memory(tried, context)) <= context.target.block_shared_bytes;
    });
}

// With a kernel for each variant.
tile::Program lowered_program(const Compilation& compilation) {
    const tile::Program& source = compilation.launched();
    tile::Program program{.name = source.name,
                          .tensors = source.tensors,
                          .scalars = source.scalars,
                          .foreign_sources = source.foreign_sources};
    for (const LoweredVariant& variant : compilation.variants) {
        program.kernels.push_back(variant.kernel);
    }
    return program;
}

// A kernel that is too large still gets its path.
void generate(Compilation& compilation) {
    tile::verify(lowered_program(compilation));
    for (LoweredVariant& variant : compilation.variants) {
        variant.code = generate_code(variant, compilation.context_of(variant));
    }
    for (LoweredVariant& variant : compilation.variants) {
        check_shared_size(variant.kernel, compilation.context_of(variant));
    }
}

void emit(Compilation& compilation) {
    LaunchPlan plan = compilation.plan();
    verify(plan);
    compilation.report.cuda = emit_cuda(plan, compilation.report.text);
    compilation.report.plan = std::move(plan);
}

std::string as_written(const Compilation& compilation) {
    return to_text(*compilation.report.program, true);
}
std::string tile_ir(const Compilation& compilation) {
    tile::Program program = lowered_program(compilation);
    tile::verify(program);
    return to_text(std::move(program), true);
}
std::string thread_ir(const Compilation& compilation) {
    return to_text(compilation.plan());
}
std::string cuda_text(const Compilation& compilation) {
    return compilation.report.cuda.text;
}

struct Stage {
    const char* name;
    void (*run)(Compilation&);
    std::string (*print)(const Compilation&);
};

// The whole compiler.
constexpr std::array stages{
    Stage{"evaluate", evaluate, as_written},
    Stage{"choose the grid", choose_grid, tile_ir},
    Stage{"normalize",
          on_tile_ir<review_register_budgets, check_overruns, fuse_sums, recognise_copies, load_ahead,
                     sink_guards, separate_reads_from_writes, quicken_exponents, quicken_divisions,
                     drop_masks, separate_fragment_views>,
          tile_ir},
    Stage{"select multiplies",
          on_tile_ir<choose_tensor_memory, hold_operands, choose_fragment_holders, select_multiplies>,
          tile_ir},
    Stage{"assign layouts", on_tile_ir<assign_layouts>, tile_ir},
    Stage{
        "select copies and conversions",
        on_tile_ir<select_copies, decompose_operations, order_for_banks, distribute_loops, choose_unrolling>,
        tile_ir},
    Stage{"assign stages", on_tile_ir<assign_stages>, tile_ir},
    Stage{"partition warps", on_tile_ir<partition_warps>, tile_ir},
    Stage{"schedule tiles", on_tile_ir<schedule_tiles, open_rings>, tile_ir},
    Stage{"schedule loops", on_tile_ir<schedule_loops>, tile_ir},
    Stage{"plan the epilogue", on_tile_ir<plan_epilogue>, tile_ir},
    Stage{"expand loops", on_tile_ir<expand_loops>, tile_ir},
    Stage{"allocate shared memory", on_tile_ir<fit_conversions, allocate_shared_memory>, tile_ir},
    Stage{"generate thread code", generate, thread_ir},
    Stage{"pack pairs", on_thread_ir<pack_pairs, select_registers>, thread_ir},
    Stage{"place barriers",
          on_thread_ir<place_barriers, verify_byte_ownership, allocate_tensor_memory, number_barriers,
                       place_proxy_fences>,
          thread_ir},
    Stage{"emit CUDA", emit, cuda_text},
};

void run_stages(Compilation& compilation, std::span<const Stage> chosen) {
    for (const Stage& stage : chosen) {
        compilation.options.progress.stop_if_cancelled();
        const auto start = std::chrono::steady_clock::now();
        stage.run(compilation);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        const bool failed = !compilation.report.program ||
                            std::any_of(compilation.variants.begin(), compilation.variants.end(),
                                        [](const LoweredVariant& variant) {
                                            return has_errors(variant.remarks.diagnostics());
                                        });
        compilation.report.passes.push_back(
            {stage.name, taken.count(),
             compilation.options.keep_passes && !failed ? stage.print(compilation) : ""});
        if (failed) {
            return;
        }
    }
}

Report report_of(Compilation compilation, std::span<const Stage> chosen) {
    Report& report = compilation.report;
    try {
        run_stages(compilation, chosen);
    } catch (const UserError& error) {
        report.diagnostics.push_back(error.diagnostic());
    } catch (const std::logic_error& error) {
        report.diagnostics.push_back({Severity::error,
                                      Code::internal,
                                      {},
                                      say("warpglass broke one of its own rules ({0}). Your kernel may well "
                                          "be right; please report this.",
                                          error.what())});
    }
    for (Diagnostic& found : diagnostics_of(compilation.variants)) {
        report.diagnostics.push_back(std::move(found));
    }
    report.path = path_of(compilation.variants);
    report.placements = placements_of(compilation.variants);
    return std::move(report);
}

// Two rules take shared memory by an estimate of what is left, which can be short.
Report compile_once(const std::string& source, const CompileOptions& options, const OpenValues& values) {
    Report report =
        report_of({source, options, values, {.arch = options.arch, .rules = options.rules}}, stages);
    if (report.plan && options.rules.byte_ownership) {
        std::ranges::move(check_packed_updates(report), std::back_inserter(report.diagnostics));
    }
    if (report.plan || std::ranges::count(report.diagnostics, Code::resources, &Diagnostic::code) == 0 ||
        !(options.rules.loads_ahead || options.rules.transposed_operands) || !report.program) {
        return report;
    }
    CompileOptions frugal = options;
    frugal.rules.loads_ahead = frugal.rules.transposed_operands = false;
    Report again = compile_once(source, frugal, values);
    if (again.plan) {
        again.diagnostics.push_back({Severity::note,
                                     Code::resources,
                                     {},
                                     say("The kernel was compiled without `loads-ahead` and "
                                         "`transposed-operands`, for which shared memory has no room.")});
    }
    return again;
}

Report with_tensor_memory(const std::string& source, CompileOptions options, const Report& refused) {
    const Span needed = std::ranges::find(refused.diagnostics, Severity::error, &Diagnostic::severity)->span;
    options.arch = std::ranges::find(all_targets(), true, &Target::has_tcgen05)->arch;
    Report report = compile(source, options);
    report.diagnostics.push_back(
        {Severity::note, Code::assumed, needed,
         say("The target is {0}, because this needs tensor memory.", name_of(options.arch))});
    return report;
}

}  // namespace

Report compile(const std::string& source, const CompileOptions& options) {
    OpenValues values;
    const CompileWith with = [&](const OpenValues& tried) { return compile_once(source, options, tried); };
    Report report = with_open_values(with({}), options, with, values);
    if (report.lacks_tensor_memory && options.arch_follows_file) {
        return with_tensor_memory(source, options, report);
    }
    if (report.plan) {
        for (Diagnostic& found : check_embedded_c(report, options.progress)) {
            report.diagnostics.push_back(std::move(found));
        }
    }
    if (report.program) {
        vet_fixes(report.diagnostics, report.text, options.settings,
                  [&](const std::string& text, const Settings& settings) {
                      const CompileOptions trial{.folder = options.folder,
                                                 .kernel = report.kernel,
                                                 .settings = settings,
                                                 .arch = options.arch,
                                                 .rules = options.rules,
                                                 .unsaved_modules = options.unsaved_modules};
                      options.progress.stop_if_cancelled();
                      return compile_once(text, trial, values).diagnostics;
                  });
    }
    for (Diagnostic& found : report.diagnostics) {
        found.severity =
            options.strict && found.severity == Severity::warning ? Severity::error : found.severity;
    }
    return report;
}

Report with_source_grid(Report report) {
    report.rules.split_k = report.rules.even_tiles = false;
    report.plan.reset();
    report.diagnostics.clear();
    report.passes.clear();
    const CompileOptions options{.arch = report.arch, .rules = report.rules};
    Report again = report_of({{}, options, {}, std::move(report)}, std::span(stages).subspan(1));
    if (!again.ok()) {
        throw UserError(again.diagnostics.front());
    }
    return again;
}

}  // namespace warpglass
