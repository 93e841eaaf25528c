#include "app/cli/tuning_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/device/launcher.h"

namespace warpglass::cli {
namespace {

using tune::Candidate;
using tune::Knob;
using tune::Standing;
using tune::Tuning;
using tune::ValueSource;

constexpr size_t rows_shown = 8;

// In the order of ValueSource.
constexpr std::array<std::string_view, 4> source_names{"none", "usual", "configurations", "user"};

Settings searched_values(const tune::Space& space, Settings values) {
    for (const Knob& knob : space.knobs) {
        if (knob.values.size() < 2) {
            values.erase(knob.name);
        }
    }
    return values;
}

Row ranking_row(const Tuning& tuning, size_t index, const Painter& paint) {
    const Candidate& candidate = tuning.candidates[index];
    const bool is_final = candidate.final_seconds > 0;
    const Ink ink =
        index == tuning.winner ? Ink::bold : (is_final || !tuning.final_worker ? Ink::plain : Ink::faint);
    Row row;
    for (const Knob& knob : tuning.space.knobs) {
        if (knob.values.size() > 1) {
            row.push_back(paint(candidate.values.at(knob.name), ink));
        }
    }
    row.push_back(paint(duration_text(candidate.seconds()), ink));
    if (tuning.flops > 0) {
        row.push_back(paint(fmt::format("{:.1f}", tuning.flops / candidate.seconds() / 1e12), ink));
    }
    row.push_back(paint(candidate.registers > 0 ? std::to_string(candidate.registers) : "-", ink));
    row.push_back(paint(fmt::format("{} KiB", ceil_div(candidate.shared_bytes, 1024)), ink));
    std::vector<std::string> notes;
    for (const auto& [applies, note] :
         {std::pair(index == tuning.winner, "winner"), std::pair(index == tuning.start, "start"),
          std::pair(candidate.spill_bytes > 0, "spills"), std::pair(!is_final, "short timing")}) {
        if (applies) {
            notes.emplace_back(note);
        }
    }
    row.push_back(paint(join(notes), index == tuning.winner ? Ink::green : Ink::faint));
    return row;
}

// The finalists, or before there are any the fastest few; and the start.
std::string ranking_text(const Tuning& tuning, const Painter& paint) {
    Row titles;
    for (const Knob& knob : tuning.space.knobs) {
        if (knob.values.size() > 1) {
            titles.push_back(paint(knob.name, Ink::faint));
        }
    }
    for (const std::string_view title : {"median", "TFLOP/s", "registers", "shared"}) {
        if (title != "TFLOP/s" || tuning.flops > 0) {
            titles.push_back(paint(title, Ink::faint));
        }
    }
    std::vector<Row> rows{titles};
    for (const size_t index : tuning.ranking()) {
        const bool ranks =
            tuning.final_worker ? tuning.candidates[index].final_seconds > 0 : rows.size() <= rows_shown;
        if (ranks || index == tuning.start) {
            rows.push_back(ranking_row(tuning, index, paint));
        }
    }
    return table(rows, (uint32_t{1} << std::min<size_t>(titles.size(), 31)) - 1);
}

std::string estimates_text(const Tuning& tuning, const Painter& paint) {
    std::vector<Row> rows;
    for (const size_t index : tuning.ranking()) {
        const Candidate& candidate = tuning.candidates[index];
        if (const bool is_start = candidate.point == tuning.space.start();
            is_start || rows.size() < rows_shown) {
            rows.push_back(
                {duration_text(candidate.estimated_seconds),
                 paint(settings_text(tuning.space, searched_values(tuning.space, candidate.values))),
                 paint(is_start ? "start" : "", Ink::faint)});
        }
    }
    return paint(fmt::format("Estimated for the {}, and not timed:", tuning.estimated_gpu), Ink::faint) +
           '\n' + table(rows, 0b1) + '\n';
}

// "12 pruned (10 resources, 2 gemm-k)"
std::string count_text(const Tuning& tuning, Standing standing) {
    std::map<Code, int> reasons;
    for (const Candidate& candidate : tuning.candidates) {
        if (candidate.standing == standing && candidate.reason) {
            ++reasons[candidate.reason->code];
        }
    }
    std::vector<std::string> parts;
    for (const auto& [code, count] : reasons) {
        parts.push_back(fmt::format("{} {}", count, code == Code::suspicious ? "same code" : name_of(code)));
    }
    return fmt::format("{} {}", tuning.count(standing), name_of(standing)) +
           (standing == Standing::pruned ? " (" + join(parts) + ")" : "");
}

std::string verdict_text(const Tuning& tuning, const Candidate& winner) {
    std::vector<std::string> parts;
    if (tuning.winner == tuning.start) {
        parts.emplace_back("nothing beats the start");
    } else if (tuning.start) {
        parts.push_back(fmt::format("{:.2f} times as fast as the start", tuning.speedup()));
    }
    if (!tuning.baseline.empty()) {
        parts.push_back(fmt::format("{:.2f} of {}", tuning.baseline_ratio, tuning.baseline));
    }
    parts.emplace_back(name_of(winner.verdict));
    return join(parts);
}

Json candidate_to_json(const Candidate& candidate) {
    Json object{{"set", settings_to_json(candidate.values)}, {"standing", name_of(candidate.standing)}};
    if (candidate.reason) {
        object["code"] = name_of(candidate.reason->code);
        object["reason"] = render(candidate.reason->message);
    } else if (candidate.standing == Standing::timed) {
        object["seconds"] = candidate.seconds();
        object["quick_seconds"] = candidate.quick_seconds;
        object["finalist"] = candidate.final_seconds > 0;
        object["verdict"] = name_of(candidate.verdict);
    }
    if (candidate.estimated_seconds > 0) {
        object["estimated_seconds"] = candidate.estimated_seconds;
    }
    if (candidate.standing != Standing::pruned && candidate.standing != Standing::estimated) {
        object["worker"] = candidate.worker;
        object["registers"] = candidate.registers;
        object["spill_bytes"] = candidate.spill_bytes;
        object["shared_bytes"] = candidate.shared_bytes;
    }
    return object;
}

Json knob_to_json(const Knob& knob) {
    Json values = Json::array();
    for (const std::string& value : knob.values) {
        if (!value.empty()) {
            values.push_back(literal_to_json(value));
        }
    }
    return {{"name", knob.name},
            {"role", name_of(knob.role)},
            {"values", values},
            {"values_from", source_names.at(static_cast<size_t>(knob.source))}};
}

}  // namespace

std::string space_text(const tune::Space& space, size_t budget, const Painter& paint) {
    std::vector<Row> rows;
    std::vector<std::string> sizes;
    std::vector<std::string> others;
    for (const Knob& knob : space.knobs) {
        if (knob.source == ValueSource::none) {
            (knob.role == tune::Role::size ? sizes : others)
                .push_back(knob.name + (knob.start.empty() ? "" : "=" + knob.start));
        } else {
            const char* fixed = knob.values.size() == 1 ? ", fixed" : "";
            rows.push_back({paint(knob.name, Ink::bold),
                            paint(render(describe(knob.role)) + fixed, Ink::faint),
                            paint(join(knob.values, " "))});
        }
    }
    std::string text = table(rows);
    text += sizes.empty() ? "" : paint("The problem: " + join(sizes, " "), Ink::faint) + '\n';
    text += others.empty() ? "" : paint("Left alone: " + join(others, " "), Ink::faint) + '\n';
    const bool configured =
        std::ranges::find(space.knobs, ValueSource::configurations, &Knob::source) != space.knobs.end();
    return text + counted(static_cast<int64_t>(space.size()), "candidate") +
           (configured ? fmt::format(", from the file's {} configurations", space.configurations) : "") +
           (space.size() > budget ? fmt::format("; at most {} go to the GPU.\n", budget) : ".\n");
}

std::string advance_text(const Tuning& tuning, const Painter& paint) {
    const Candidate& best = tuning.candidates.at(tuning.winner.value());
    const std::string step = fmt::format("#{}", tuning.candidates.size() - tuning.count(Standing::pruned));
    return paint(fmt::format("{:>5}", step), Ink::faint) +
           fmt::format("  {:>10}  ", duration_text(best.quick_seconds)) +
           paint(settings_text(tuning.space, searched_values(tuning.space, best.values))) +
           (tuning.winner == tuning.start ? paint("  the start", Ink::faint) : "") + '\n';
}

std::string tuning_text(const Tuning& tuning, const Painter& paint) {
    std::vector<std::string> counts;
    for (const Standing standing :
         {Standing::timed, Standing::estimated, Standing::wrong, Standing::failed, Standing::pruned}) {
        if (tuning.count(standing) > 0) {
            counts.push_back(count_text(tuning, standing));
        }
    }
    if (tuning.space.size() > tuning.candidates.size()) {
        counts.push_back(fmt::format("{} not tried", tuning.space.size() - tuning.candidates.size()));
    }
    const auto label = [&](std::string_view name) { return paint(name, Ink::faint); };
    std::vector<Row> rows{{label(tuning.stopped ? "stopped" : "searched"),
                           join(counts) + ", in " + duration_text(tuning.wall_seconds)}};
    for (size_t index = 0; index < tuning.workers.size(); ++index) {
        const tune::WorkerState& worker = tuning.workers[index];
        std::string text = worker.device.empty() ? "no GPU" : worker.device;
        text += worker.launcher.empty() ? "" : " through " + render(name_of(worker));
        if (tuning.workers.size() > 1) {
            const auto is_its = [&](const Candidate& candidate) {
                return candidate.standing != Standing::pruned && candidate.worker == index;
            };
            text += ": " + counted(std::ranges::count_if(tuning.candidates, is_its), "candidate") +
                    (tuning.final_worker == index ? " and the finalists" : "");
        }
        rows.push_back(
            {label(index == 0 ? "on" : ""), paint(text) + (worker.lost ? paint(", lost", Ink::yellow) : "")});
    }
    if (!tuning.winner) {
        return (tuning.count(Standing::estimated) > 0 ? estimates_text(tuning, paint) : "") + table(rows);
    }
    rows.push_back(
        {label("winner"), paint(verdict_text(tuning, tuning.candidates[*tuning.winner]), Ink::green)});
    return ranking_text(tuning, paint) + '\n' + table(rows);
}

std::string set_words(const tune::Space& space, const Settings& settings) {
    std::vector<std::string> words;
    for (const Knob& knob : space.knobs) {
        if (const auto found = settings.find(knob.name); found != settings.end()) {
            words.insert(words.end(), {"--set", knob.name + "=" + found->second});
        }
    }
    return launcher_text(words);
}

Json tuning_to_json(const Tuning& tuning) {
    Json object{{"winner", nullptr},
                {"start", nullptr},
                {"stopped", tuning.stopped},
                {"wall_seconds", tuning.wall_seconds},
                {"space", Json::array()},
                {"size", tuning.space.size()},
                {"configurations", tuning.space.configurations},
                {"workers", Json::array()},
                {"candidates", Json::array()}};
    if (tuning.winner) {
        const Candidate& winner = tuning.candidates[*tuning.winner];
        object["winner"] = candidate_to_json(winner);
        if (tuning.flops > 0) {
            object["winner"]["tflops"] = tuning.flops / winner.seconds() / 1e12;
        }
    }
    if (tuning.start) {
        object["start"] = candidate_to_json(tuning.candidates[*tuning.start]);
        object["speedup"] = tuning.speedup();
    }
    if (!tuning.baseline.empty()) {
        object["baseline"] = tuning.baseline;
        object["baseline_seconds"] = tuning.baseline_seconds;
        object["ratio"] = tuning.baseline_ratio;
    }
    for (const Knob& knob : tuning.space.knobs) {
        object["space"].push_back(knob_to_json(knob));
    }
    for (size_t index = 0; index < tuning.workers.size(); ++index) {
        const tune::WorkerState& worker = tuning.workers[index];
        object["workers"].push_back({{"via", launcher_text(worker.launcher)},
                                     {"device", worker.device},
                                     {"timed_finalists", tuning.final_worker == index},
                                     {"lost", worker.lost ? Json(render(*worker.lost)) : Json()}});
    }
    for (const Candidate& candidate : tuning.candidates) {
        object["candidates"].push_back(candidate_to_json(candidate));
    }
    if (tuning.count(Standing::estimated) > 0) {
        object["estimated_gpu"] = tuning.estimated_gpu;
        object["ranking"] = tuning.ranking();
    }
    return object;
}

}  // namespace warpglass::cli
