#include "core/estimate/trace_events.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

namespace warpglass::estimate {

std::string trace_events(const std::vector<NamedTimeline>& timelines, const std::string& source) {
    std::vector<std::string> lines{""};
    std::istringstream text(source);
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
    }
    nlohmann::json events = nlohmann::json::array();
    const auto name = [&](const char* kind, int process, int thread, const Message& title) {
        events.push_back({{"ph", "M"},
                          {"name", kind},
                          {"pid", process},
                          {"tid", thread},
                          {"args", {{"name", render(title)}}}});
    };
    for (int process = 0, thread = 0; const auto& [title, timeline] : timelines) {
        name("process_name", ++process, 0, title);
        const double microseconds = 1e6 / timeline->hertz;
        for (const Lane& lane : timeline->lanes) {
            name("thread_name", process, ++thread, lane.name);
            for (const auto& [start, end, line, activity] : lane.stretches) {
                events.push_back({{"ph", "X"},
                                  {"name", fmt::format("{}: {}", line, render(title_of(activity)))},
                                  {"cat", name_of(activity)},
                                  {"pid", process},
                                  {"tid", thread},
                                  {"ts", start * microseconds},
                                  {"dur", (end - start) * microseconds},
                                  {"args",
                                   {{"line", line},
                                    {"cycles", std::llround(end - start)},
                                    {"source", line < std::ssize(lines) ? lines[line] : ""}}}});
            }
        }
    }
    return nlohmann::json{{"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}}.dump() + '\n';
}

}  // namespace warpglass::estimate
