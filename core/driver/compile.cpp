#include "core/driver/compile.h"

#include <array>
#include <chrono>

#include "core/driver/embedded_c.h"
#include "core/driver/fix_vetting.h"
#include "core/ir/tile_walk.h"
#include "core/lower/copy_recognition.h"
#include "core/lower/decisions_text.h"
#include "core/lower/fragment_views.h"
#include "core/lower/lowering.h"
#include "core/lower/quick_maths.h"

namespace warpglass {
namespace {

struct Compilation {
    const std::string& source;
    const CompileOptions& options;
    Report report;
    std::vector<Lowering> variants;

    LaunchPlan plan() const { return launch_plan_of(*report.program, variants, options.arch); }
};

void evaluate(Compilation& compilation) {
    const CompileOptions& options = compilation.options;
    FrontEndResult front =
        run_front_end(compilation.source, {options.folder, options.kernel, options.settings, options.arch,
                                           options.progress, options.unsaved_modules});
    Report& report = compilation.report;
    report.text = std::move(front.text);
    report.modules = std::move(front.modules);
    report.kernels = std::move(front.kernels);
    report.kernel = std::move(front.kernel);
    report.parameters = std::move(front.parameters);
    report.scalar_values = std::move(front.scalar_values);
    report.diagnostics = std::move(front.diagnostics);
    report.program = std::move(front.program);
    if (report.program) {
        if (options.rules.quick_maths) {
            fuse_sums(*report.program);
        }
        tile::verify(*report.program);
        compilation.variants = make_variants(*report.program, options.arch, options.rules, report.text);
    }
}

template <auto... passes>
void on_each_variant(Compilation& compilation) {
    for (Lowering& variant : compilation.variants) {
        (passes(variant), ...);
    }
}

void emit(Compilation& compilation) {
    LaunchPlan plan = compilation.plan();
    verify(plan);
    compilation.report.cuda = emit_cuda(plan, compilation.report.text);
    compilation.report.plan = std::move(plan);
}

std::string tile_ir(const Compilation& compilation) {
    tile::Program program = *compilation.report.program;
    for (auto variant = compilation.variants.rbegin(); variant != compilation.variants.rend(); ++variant) {
        program.kernels[variant->launch] = variant->source;
    }
    return to_text(program) + decisions_text(compilation.variants);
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
    Stage{"evaluate", evaluate, tile_ir},
    Stage{"prepare",
          on_each_variant<check_overruns, recognise_copies, sink_guards, separate_reads_from_writes,
                          quicken_exponents, drop_masks, separate_fragment_views, choose_tensor_memory,
                          find_fragment_homes>,
          tile_ir},
    Stage{"select instructions", on_each_variant<select_instructions>, tile_ir},
    Stage{"assign layouts", on_each_variant<assign_layouts>, tile_ir},
    Stage{"plan pipelines", on_each_variant<plan_pipelines, plan_producer>, tile_ir},
    Stage{"generate thread code", on_each_variant<generate_thread_code>, thread_ir},
    Stage{"plan shared memory", on_each_variant<plan_shared_memory>, thread_ir},
    Stage{"place barriers",
          on_each_variant<place_barriers, verify_byte_ownership, add_producer, allocate_tensor_memory,
                          place_proxy_fences>,
          thread_ir},
    Stage{"emit CUDA", emit, cuda_text},
};

void run_stages(Compilation& compilation) {
    for (const Stage& stage : stages) {
        compilation.options.progress.stop_if_cancelled();
        const auto start = std::chrono::steady_clock::now();
        stage.run(compilation);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        const bool failed =
            !compilation.report.program ||
            std::any_of(compilation.variants.begin(), compilation.variants.end(),
                        [](const Lowering& variant) { return has_errors(variant.diagnostics); });
        compilation.report.passes.push_back(
            {stage.name, taken.count(),
             compilation.options.keep_passes && !failed ? stage.print(compilation) : ""});
        if (failed) {
            return;
        }
    }
}

Report compile_once(const std::string& source, const CompileOptions& options) {
    Compilation compilation{source, options, {.arch = options.arch, .rules = options.rules}};
    Report& report = compilation.report;
    try {
        run_stages(compilation);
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

}  // namespace

Report compile(const std::string& source, const CompileOptions& options) {
    Report report = compile_once(source, options);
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
                      return compile_once(text, trial).diagnostics;
                  });
    }
    for (Diagnostic& found : report.diagnostics) {
        found.severity =
            options.strict && found.severity == Severity::warning ? Severity::error : found.severity;
    }
    return report;
}

}  // namespace warpglass
