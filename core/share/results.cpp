#include "core/share/results.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/inspect/buffer_facts.h"

namespace warpglass::share {
namespace {

constexpr int64_t corner_rows = 4;
constexpr int64_t corner_columns = 8;
constexpr int wrong_values_shown = 8;
constexpr int64_t map_cells = 48;
constexpr ptrdiff_t printed_lines_shown = 40;

Html number(double value) {
    return Html::text(fmt::format("{:.5g}", value));
}

double value_at(const Tensor& tensor, int64_t index) {
    return to_double(load_element(tensor.bytes.data(), tensor.dtype, index), tensor.dtype);
}

Message verdict_of(const RunReport& run) {
    if (!run.ok()) {
        return run.judgement.verdict == Verdict::mismatch ? say("Does not match the source")
                                                          : say("The run met a fault");
    }
    switch (run.judgement.verdict) {
    case Verdict::exact:
        return say("Matches the source exactly");
    case Verdict::within_tolerance:
        return say("Matches the source, within rounding");
    case Verdict::order_dependent:
        return say("Atomics decide the result");
    default:
        return say("Not judged");
    }
}

Html verdict_card(const RunReport& run, const Words& words) {
    const Message place = run.on == Place::gpu   ? verbatim(run.device)
                          : run.on == Place::sim ? say("Simulator")
                                                 : say("Reference");
    Html card =
        tag("strong", words(verdict_of(run))) + tag("p", words(say("{0} · blocks judged: {1} of {2}", place,
                                                                   run.judgement.blocks_judged, run.blocks)));
    if (const Html reason = words(run.judgement.reason); !reason.empty()) {
        card += tag("p", reason);
    }
    return tag("div",
               !run.ok()        ? "verdict error"
               : run.is_clean() ? "verdict good"
                                : "verdict warning",
               card);
}

Html figure(const Html& title, const Html& value) {
    return tag("div", tag("dt", title) + tag("dd", value));
}

Html timing_figures(const Timing& timing, const Words& words) {
    Html figures = figure(words(say("Time")), Html::text(fmt::format("{:.4g} µs", timing.seconds * 1e6))) +
                   figure(words(say("Spread")), Html::text(fmt::format("{:.1f}%", timing.spread * 100)));
    figures += timing.flops > 0 ? figure(Html::text("TFLOP/s"), number(timing.flops / timing.seconds * 1e-12))
                                : figure(Html::text("GB/s"), number(timing.bytes / timing.seconds * 1e-9));
    if (!timing.baseline.empty()) {
        figures += figure(words(say("Beside {0}", timing.baseline)),
                          Html::text(fmt::format("{:.2f}×", timing.baseline_seconds / timing.seconds)));
    }
    return tag("dl", "figures", figures);
}

// Leading axes count as rows.
int64_t columns_of(const Tensor& tensor) {
    return tensor.shape.empty() ? 1 : std::max<int64_t>(tensor.shape.back(), 1);
}

Html corner_of(const Tensor& tensor, const TensorJudgement& judged, const Words& words) {
    const int64_t columns = columns_of(tensor);
    Html table = tag("caption", words(say("The first values")));
    for (int64_t row = 0; row < std::min(corner_rows, element_count(tensor.shape) / columns); ++row) {
        Html cells;
        for (int64_t index = row * columns; index < (row * columns) + std::min(columns, corner_columns);
             ++index) {
            const bool is_wrong = judged.elements[index] == ElementVerdict::wrong;
            cells += tag("td", is_wrong ? "error" : "", number(value_at(tensor, index)));
        }
        table += tag("tr", cells);
    }
    return tag("table", table);
}

// The first wrong values, and a map of where all of them lie.
Html damage_of(const std::string& name, const Tensor& tensor, const TensorJudgement& judged,
               const Words& words) {
    const int64_t columns = columns_of(tensor);
    const int64_t rows = element_count(tensor.shape) / columns;
    const int64_t map_rows = std::min(rows, map_cells);
    const int64_t map_columns = std::min(columns, map_cells);
    Html table = tag("caption", words(say("The first wrong values"))) +
                 tag("tr", tag("th", {}) + tag("th", words(say("is"))) + tag("th", words(say("should be"))));
    std::set<std::pair<int64_t, int64_t>> marks;
    int shown = 0;
    for (int64_t index = 0; index < rows * columns; ++index) {
        if (judged.elements[index] != ElementVerdict::wrong) {
            continue;
        }
        marks.emplace(index % columns * map_columns / columns, index / columns * map_rows / rows);
        if (shown < wrong_values_shown) {
            ++shown;
            const Box element{unflatten(index, tensor.shape), Shape(tensor.shape.size(), 1)};
            table += tag("tr", tag("td", Html::text(box_text(name, element))) +
                                   tag("td", "error", number(value_at(tensor, index))) +
                                   tag("td", number(value_at(judged.expected, index))));
        }
    }
    std::string outline;
    for (const auto& [x, y] : marks) {
        outline += fmt::format("M{} {}h1v1h-1z", x, y);
    }
    const Html map = Html::element(
        "svg",
        {{"viewBox", fmt::format("0 0 {} {}", map_columns, map_rows)},
         {"preserveAspectRatio", "none"},
         {"role", "img"}},
        tag("title", words(say("Where the wrong values lie"))) + Html::element("path", {{"d", outline}}));
    return tag("div", "damage", tag("table", table) + map);
}

Html tensor_part(const RunReport& run, const TensorJudgement& judged, const Words& words) {
    const Tensor& tensor = run.tensors.at(judged.tensor);
    const std::string& name = run.tensor_names.at(judged.tensor);
    const std::string type = fmt::format(" {}[{}]", name_of(tensor.dtype), shape_text(tensor.shape));
    return tag("h3", tag("code", Html::text(name)) + tag("span", "muted", Html::text(type))) +
           tag("dl", "figures",
               figure(words(say("Wrong values")), words(say("{0} of {1}", judged.wrong, judged.judged))) +
                   figure(words(say("Largest error")), number(judged.largest_error)) +
                   figure(words(say("Its bound")), number(judged.bound))) +
           (judged.wrong > 0 ? damage_of(name, tensor, judged, words) : corner_of(tensor, judged, words));
}

}  // namespace

Html results_of(const RunReport& run, const Words& words) {
    Html results = verdict_card(run, words);
    if (run.timing && run.timing->seconds > 0) {
        results += timing_figures(*run.timing, words);
    }
    for (const TensorJudgement& judged : run.judgement.tensors) {
        if (judged.tensor < run.tensors.size()) {
            results += tensor_part(run, judged, words);
        }
    }
    if (!run.printed.empty()) {
        const auto shown = std::min(std::ssize(run.printed), printed_lines_shown);
        results +=
            tag("h3", words(say("Printed: {0} of {1} lines", shown, run.printed.size()))) +
            tag("pre", "mono", Html::text(join({run.printed.begin(), run.printed.begin() + shown}, "\n")));
    }
    return results;
}

}  // namespace warpglass::share
