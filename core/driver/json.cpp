#include "core/driver/json.h"

#include <nlohmann/json.hpp>

#include "core/driver/caveats.h"
#include "core/driver/json_list.h"
#include "core/driver/open_values.h"

namespace warpglass {
namespace {

Json with_span(Json object, const Span& span) {
    object["line"] = span.line;
    object["column"] = span.column;
    object["end_line"] = span.end_line;
    object["end_column"] = span.end_column;
    return object;
}

Json diagnostic_to_json(const Diagnostic& found) {
    const std::optional<FileSpan> imported = imported_place(found.span);
    Json object = with_span({{"severity", name_of(found.severity)}, {"code", name_of(found.code)}},
                            imported ? imported->span : found.span);
    if (imported) {
        object["file"] = imported->path;
        object["related"] =
            Json::array({{{"line", found.span.line}, {"message", render(reached_from_here())}}});
    }
    for (const auto& [span, message] : found.related) {
        const std::optional<FileSpan> elsewhere = imported_place(span);
        Json& other = object["related"].emplace_back(
            Json{{"line", elsewhere ? elsewhere->span.line : span.line}, {"message", render(message)}});
        if (elsewhere) {
            other["file"] = elsewhere->path;
        }
    }
    object["message"] = render(found.message);
    object["fixes"] = list_of(found.fixes, fix_to_json);
    return object;
}

Json tiling_to_json(const GemmTiling& tiling) {
    const auto segment_to_json = [](const DepthSegment& segment) {
        return Json{{"instruction", segment.instruction->opcode},
                    {"k", segment.instruction->k},
                    {"count", segment.count}};
    };
    return {{"m", tiling.m},
            {"n", tiling.n},
            {"k", tiling.k},
            {"units_m", tiling.units_m},
            {"units_n", tiling.units_n},
            {"repeats_m", tiling.repeats_m},
            {"repeats_n", tiling.repeats_n},
            {"depth", list_of(tiling.depth, segment_to_json)},
            {"left_over_k", tiling.left_over_k},
            {"full_atom_k", tiling.full_atom_k}};
}

Json step_to_json(const PathStep& step) {
    const auto passed_to_json = [](const PassedOver& passed) {
        return Json{{"instruction", passed.instruction}, {"reason", render(passed.reason)}};
    };
    Json object{{"line", step.span.line},
                {"column", step.span.column},
                {"operation", step.operation},
                {"operands", step.operands},
                {"instructions", step.instructions},
                {"passed_over", list_of(step.passed_over, passed_to_json)},
                {"details", list_of(step.details, [](const Message& detail) { return render(detail); })}};
    if (!step.variant.empty() || !step.guard.empty()) {
        object["variant"] = step.variant;
        object["guard"] = step.guard;
    }
    if (!step.shortfalls.empty()) {
        object["shortfalls"] = list_of(step.shortfalls, [](const Message& each) { return render(each); });
    }
    if (step.tiling) {
        object["tiling"] = tiling_to_json(*step.tiling);
    }
    if (const std::optional<Message> caveat = hardware_caveat(step)) {
        object["caveat"] = render(*caveat);
    }
    return object;
}

Json tool_to_json(const Tool& tool) {
    if (tool.missing) {
        return {{"found", false}, {"advice", render(*tool.missing)}};
    }
    return {{"found", true}, {"version", tool.version}, {"path", tool.path}};
}

// For each thread, its [row, column] pairs in register order.
void add_fragment(Json& row, const char* name, const Fragment& fragment) {
    if (fragment.threads.empty()) {
        return;
    }
    std::vector<std::vector<std::array<int, 2>>> threads(count_of(fragment.threads));
    for (size_t thread = 0; thread < threads.size(); ++thread) {
        for (int slot = 0; slot < count_of(fragment.slots); ++slot) {
            const Cell cell = cell_of(fragment, static_cast<int>(thread), slot);
            threads[thread].push_back({cell.row, cell.column});
        }
    }
    row[name] = threads;
}

}  // namespace

Json settings_to_json(const Settings& settings) {
    Json object = Json::object();
    for (const auto& [name, value] : settings) {
        object[name] = literal_to_json(value);
    }
    return object;
}

Json fix_to_json(const Fix& fix) {
    const auto edit_to_json = [](const TextEdit& edit) {
        return with_span({{"text", edit.text}}, edit.span);
    };
    return {{"title", render(fix.title)},
            {"set", settings_to_json(fix.set)},
            {"edits", list_of(fix.edits, edit_to_json)}};
}

Json outcome_to_json(const std::vector<Diagnostic>& diagnostics) {
    return {{"ok", !has_errors(diagnostics)}, {"diagnostics", list_of(diagnostics, diagnostic_to_json)}};
}

Json report_to_json(const Report& report) {
    Json parameters = Json::object();
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source != ParameterSource::missing) {
            parameters[parameter.name] = literal_to_json(parameter.value);
        }
    }
    Json object{{"ok", report.ok()},
                {"kernel", report.kernel},
                {"arch", name_of(report.arch)},
                {"parameters", parameters},
                {"diagnostics", list_of(report.diagnostics, diagnostic_to_json)},
                {"path", list_of(report.path, step_to_json)}};
    if (const std::vector<std::string> assumed = assumed_names(report); !assumed.empty()) {
        object["assumed"] = assumed;
    }
    if (const std::optional<Message> caveat = hardware_caveat(report.arch)) {
        object["caveat"] = render(*caveat);
    }
    return object;
}

Json kernels_to_json(const std::vector<KernelListing>& kernels) {
    return list_of(kernels, [](const KernelListing& kernel) {
        return Json{{"name", kernel.name},
                    {"line", kernel.span.line},
                    {"variants", list_of(kernel.variants, settings_to_json)}};
    });
}

Json passes_to_json(const std::vector<PassRecord>& passes) {
    return list_of(passes, [](const PassRecord& pass) {
        return Json{{"name", pass.name}, {"seconds", pass.seconds}, {"text", pass.text}};
    });
}

Json machine_code_to_json(const MachineCode& code) {
    const auto resources_to_json = [](const KernelResources& kernel) {
        return Json{{"kernel", kernel.kernel},
                    {"registers", kernel.registers},
                    {"spill_bytes", kernel.spill_bytes},
                    {"shared_bytes", kernel.shared_bytes},
                    {"threads", kernel.threads},
                    {"blocks_per_multiprocessor", kernel.blocks_per_multiprocessor},
                    {"occupancy", kernel.occupancy}};
    };
    return {{"compiler", code.compiler},
            {"seconds", code.seconds},
            {"cached", code.cached},
            {"resources", list_of(code.resources, resources_to_json)},
            {"cuda_lines", code.cuda_lines}};
}

Json machine_to_json(const Machine& machine) {
    Json object{{"gpu", nullptr},
                {"driver", tool_to_json(machine.driver)},
                {"nvrtc", tool_to_json(machine.nvrtc)},
                {"cublas", tool_to_json(machine.cublas)},
                {"nvdisasm", tool_to_json(machine.nvdisasm)}};
    if (const std::optional<Gpu>& gpu = machine.gpu) {
        const std::optional<Arch> arch = best_arch(*gpu);
        object["gpu"] = {{"name", gpu->name},
                         {"compute_capability", gpu->compute_capability},
                         {"arch", arch ? Json(name_of(*arch)) : Json()},
                         {"multiprocessors", gpu->multiprocessors},
                         {"memory_bytes", gpu->memory_bytes},
                         {"peak_bytes_per_second", gpu->peak_bytes_per_second}};
    }
    return object;
}

Json instruction_to_json(const Instruction& row, bool with_fragments) {
    Json object{{"instruction", row.opcode},
                {"archs", list_of(row.archs, [](Arch arch) { return name_of(arch); })},
                {"m", row.m},
                {"n", row.n},
                {"k", row.k},
                {"threads", row.threads},
                {"run_on_hardware", is_run_on_hardware(row)}};
    if (with_fragments) {
        add_fragment(object, "A", row.a.fragment);
        add_fragment(object, "B", row.b.fragment);
        add_fragment(object, "C", row.c.fragment);
        add_fragment(object, "metadata", row.metadata.value_or(Fragment{}));
        if (row.scale) {
            add_fragment(object, "scale_A", row.scale->a);
            add_fragment(object, "scale_B", row.scale->b);
        }
    }
    return object;
}

}  // namespace warpglass
