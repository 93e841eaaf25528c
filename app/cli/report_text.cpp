#include "app/cli/report_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/driver/caveats.h"

namespace warpglass::cli {
namespace {

constexpr size_t widest_operands = 32;

Row header(const Row& titles, const Painter& paint) {
    Row row;
    for (const std::string& title : titles) {
        row.push_back(paint(title, Ink::faint));
    }
    return row;
}

// The instructions, then all that explains them.
std::vector<std::string> step_lines(const PathStep& step, const Painter& paint) {
    std::vector<std::string> lines;
    for (const std::string& instruction : step.instructions) {
        lines.push_back(paint(instruction, Ink::cyan));
    }
    if (step.tiling) {
        lines.push_back(paint(tiling_text(*step.tiling), Ink::faint));
    }
    for (const Message& detail : step.details) {
        lines.push_back(paint(render(detail), Ink::faint));
    }
    if (const std::optional<Message> caveat = hardware_caveat(step)) {
        lines.push_back(paint(render(*caveat), Ink::yellow));
    }
    for (const PassedOver& passed : step.passed_over) {
        lines.push_back(paint("not " + passed.instruction + ": ", Ink::yellow) +
                        paint(render(passed.reason)));
    }
    for (const Message& shortfall : step.shortfalls) {
        lines.push_back(paint(render(shortfall), Ink::yellow));
    }
    if (lines.empty()) {
        lines.push_back(paint("in registers", Ink::faint));
    }
    return lines;
}

Row rates(const std::string& name, double seconds, const Timing& timing) {
    return {name, duration_text(seconds),
            timing.flops > 0 ? fmt::format("{:.1f}", timing.flops / seconds / 1e12) : "-",
            fmt::format("{:.0f}", timing.bytes / seconds / 1e9)};
}

std::string timing_text(const Timing& timing, const std::string& kernel, const Painter& paint) {
    std::vector<Row> rows{header({"", "median", "TFLOP/s", "GB/s"}, paint),
                          rates(paint(kernel, Ink::bold), timing.seconds, timing)};
    if (!timing.baseline.empty()) {
        rows.back().push_back(
            paint(fmt::format("{:.2f} of {}", timing.baseline_seconds / timing.seconds, timing.baseline),
                  Ink::bold));
        rows.push_back(rates(timing.baseline, timing.baseline_seconds, timing));
    }
    const std::string note = render(timing.baseline_note);
    const std::string spread = fmt::format(
        "The middle half of the kernel's samples spans {:.1f}% of the median.\n", 100 * timing.spread);
    return table(rows, 0b1110) + paint(spread, Ink::faint) +
           (note.empty() ? "" : paint(note, Ink::faint) + '\n');
}

std::string place_text(const RunReport& run) {
    if (run.on == Place::gpu) {
        return run.device;
    }
    return std::string(run.on == Place::sim ? "simulator" : "reference") +
           (run.device.empty() ? "" : " through `" + run.device + "`");
}

std::string reservation_text(const RunReport& run) {
    std::string reason = render(run.judgement.reason);
    if (run.judgement.verdict > Verdict::within_tolerance || run.is_clean()) {
        return reason;
    }
    if (!run.ok()) {
        return "this time; the errors above still stand";
    }
    return (run.judgement.blocks_judged < run.blocks ? "on the blocks that were judged"
                                                     : "but see the warnings above") +
           (reason.empty() ? "" : ". " + reason);
}

}  // namespace

std::string tiling_text(const GemmTiling& tiling) {
    std::vector<std::string> depths;
    for (const DepthSegment& segment : tiling.depth) {
        depths.push_back(fmt::format("{} x {}", segment.count, segment.instruction->k));
    }
    if (tiling.left_over_k > 0) {
        depths.push_back(fmt::format("{} left over", tiling.left_over_k));
    }
    const bool groups = !tiling.depth.empty() && tiling.depth[0].instruction->threads == warpgroup_size;
    return fmt::format("{} x {} on {} x {} {}, {} x {} each; K {} = {}", tiling.m, tiling.n, tiling.units_m,
                       tiling.units_n, groups ? "warpgroups" : "warps", tiling.repeats_m, tiling.repeats_n,
                       tiling.k, join(depths, " + "));
}

std::string heading_text(const Report& report, const Painter& paint) {
    std::string text = paint(report.kernel, Ink::bold) + " for " + paint(name_of(report.arch), Ink::bold);
    std::vector<std::string> values;
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source != ParameterSource::missing) {
            values.push_back(parameter.name + "=" + parameter.value);
        }
    }
    text += (values.empty() ? "" : "  " + paint(join(values, " "), Ink::faint)) + '\n';
    if (const std::optional<Message> caveat = hardware_caveat(report.arch)) {
        text += paint(render(*caveat), Ink::yellow) + '\n';
    }
    return text;
}

std::string path_text(const Report& report, const Painter& paint) {
    std::vector<Row> rows{header({"line", "operation", "operands", "instructions"}, paint)};
    std::string variant;
    for (const PathStep& step : report.path) {
        if (step.variant != variant && !step.variant.empty()) {
            const std::string guard = step.guard.empty() ? "" : ", where " + step.guard;
            rows.push_back({"", paint("variant " + step.variant + guard, Ink::bold)});
        }
        variant = step.variant;
        Row row{std::to_string(step.span.line), paint(step.operation), paint(step.operands)};
        if (width_of(row.back()) > widest_operands) {
            rows.push_back(std::exchange(row, Row(3)));
        }
        for (const std::string& line : step_lines(step, paint)) {
            row.push_back(line);
            rows.push_back(std::exchange(row, Row(3)));
        }
    }
    return report.path.empty() ? "" : table(rows, 0b1);
}

std::string passes_text(const Report& report, const Painter& paint) {
    std::string text;
    for (const PassRecord& pass : report.passes) {
        text +=
            paint(fmt::format("==== after {} ({}) ====", pass.name, duration_text(pass.seconds)), Ink::bold) +
            '\n' + paint(pass.text) + '\n';
    }
    return text;
}

std::string settings_text(const Settings& settings) {
    std::vector<std::string> words;
    for (const auto& [name, value] : settings) {
        words.push_back(name + "=" + value);
    }
    return join(words, " ");
}

std::string kernels_text(const Report& report, const Painter& paint) {
    std::vector<Row> rows{header({"line", "kernel", "called with"}, paint)};
    for (const KernelListing& kernel : report.kernels) {
        Row row{std::to_string(kernel.span.line), paint(kernel.name, Ink::bold)};
        for (const Settings& variant : kernel.variants) {
            row.push_back(variant.empty() ? paint("no arguments", Ink::faint)
                                          : paint(settings_text(variant)));
            rows.push_back(std::exchange(row, Row(2)));
        }
        if (kernel.variants.empty()) {
            row.push_back(paint("not called", Ink::faint));
            rows.push_back(row);
        }
    }
    return table(rows, 0b1);
}

std::string resources_text(const MachineCode& code, const Painter& paint) {
    std::vector<Row> rows{
        header({"kernel", "threads", "registers", "spilled bytes", "shared bytes", "blocks/SM", "occupancy"},
               paint)};
    for (const KernelResources& kernel : code.resources) {
        rows.push_back(
            {paint(kernel.kernel), std::to_string(kernel.threads), std::to_string(kernel.registers),
             paint(std::to_string(kernel.spill_bytes), kernel.spill_bytes > 0 ? Ink::yellow : Ink::plain),
             std::to_string(kernel.shared_bytes), std::to_string(kernel.blocks_per_multiprocessor),
             fmt::format("{:.0f}%", 100 * kernel.occupancy)});
    }
    return code.resources.empty() ? "" : table(rows, 0b1111110);
}

std::string run_text(const RunReport& run, const Report& report, int repeats, const Painter& paint) {
    const Judgement& judgement = run.judgement;
    const Ink doubt = judgement.verdict == Verdict::mismatch ? Ink::red : Ink::yellow;
    const auto label = [&](std::string_view name) { return paint(name, Ink::faint); };

    std::vector<Row> rows{
        {label("ran on"), paint(place_text(run)) + " in " + duration_text(run.wall_seconds)}};
    if (run.why_not_gpu) {
        rows.push_back({"", paint(render(*run.why_not_gpu), Ink::faint)});
    }
    const std::string computed = run.blocks_computed < run.blocks_run
                                     ? fmt::format(", {} with their multiplies", run.blocks_computed)
                                     : "";
    rows.push_back({label("blocks"), fmt::format("{} of {} run{}, {} judged", run.blocks_run, run.blocks,
                                                 computed, judgement.blocks_judged)});
    const auto has_a_choice = [](const Launch& launch) { return launch.variants.size() > 1; };
    if (!run.variants.empty() &&
        std::any_of(report.plan->launches.begin(), report.plan->launches.end(), has_a_choice)) {
        rows.push_back({label("variant"), paint(join(run.variants))});
    }
    if (repeats > 1) {
        rows.push_back({label("repeats"),
                        paint(fmt::format("{} of {} runs differ from the first", run.differing_runs, repeats),
                              run.differing_runs > 0 ? Ink::yellow : Ink::plain)});
    }
    rows.push_back({label("verdict"), paint(name_of(judgement.verdict), run.is_clean() ? Ink::green : doubt) +
                                          "  " + paint(reservation_text(run))});

    if (run.expected) {
        const bool differs = run.expected->verdict == Verdict::mismatch;
        rows.push_back(
            {label("expected"), (differs ? paint("differs", Ink::red) : paint("agrees", Ink::green)) + "  " +
                                    paint(render(run.expected->reason))});
    }

    std::vector<Row> tensors{header({"tensor", "judged", "wrong", "largest error", "bound there"}, paint)};
    const auto add = [&](const TensorJudgement& tensor, const char* beside) {
        tensors.push_back({paint(run.tensor_names.at(tensor.tensor)) + label(beside),
                           std::to_string(tensor.judged),
                           paint(std::to_string(tensor.wrong), tensor.wrong > 0 ? Ink::red : Ink::plain),
                           fmt::format("{:.3g}", tensor.largest_error), fmt::format("{:.3g}", tensor.bound)});
    };
    for (const TensorJudgement& tensor : judgement.tensors) {
        add(tensor, "");
    }
    for (size_t index = 0; run.expected && index < run.expected->tensors.size(); ++index) {
        add(run.expected->tensors[index], " (expected)");
    }
    const std::string printed = run.printed.empty() ? "" : '\n' + paint(join(run.printed, "\n")) + "\n\n";
    return printed + table(rows) + (tensors.size() == 1 ? "" : '\n' + table(tensors, 0b11110)) +
           (run.timing ? '\n' + timing_text(*run.timing, report.kernel, paint) : "");
}

}  // namespace warpglass::cli
