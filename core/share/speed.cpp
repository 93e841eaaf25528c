#include "core/share/speed.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::share {
namespace {

constexpr size_t drawn_stretches = 80;

std::string microseconds_of(double seconds) {
    return fmt::format("{:.1f}", seconds * 1e6);
}

Html share_card(int line, double share, const Html& reason) {
    return Html::element("div", {{"class", "card"}, {"data-line", std::to_string(line)}},
                         tag("span", "line", Html::text(std::to_string(line))) +
                             tag("p", tag("b", Html::text(fmt::format("{:.0f}% ", 100 * share))) + reason));
}

Html timeline_of(const estimate::Timeline& timeline, const Words& words) {
    double cycles = timeline.cycles();
    for (const estimate::Lane& lane : timeline.lanes) {
        cycles = lane.stretches.size() > drawn_stretches
                     ? std::min(cycles, lane.stretches[drawn_stretches].start)
                     : cycles;
    }
    Html lanes;
    for (const estimate::Lane& lane : timeline.lanes) {
        Html bars;
        for (auto each = lane.stretches.begin(); each != lane.stretches.end() && each->start < cycles;
             ++each) {
            const Message title = say("Line {0}: {1}", each->line, title_of(each->activity));
            bars += Html::element("rect",
                                  {{"x", fmt::format("{:.0f}", each->start)},
                                   {"width", fmt::format("{:.0f}", each->end - each->start)},
                                   {"class", std::string(name_of(each->activity))}},
                                  tag("title", Html::text(words.plain(title))));
        }
        lanes +=
            tag("span", "muted", words(lane.name)) +
            Html::element(
                "svg", {{"viewBox", fmt::format("0 0 {:.0f} 10", cycles)}, {"preserveAspectRatio", "none"}},
                bars);
    }
    return tag("p", "muted",
               words(say("The first {0} µs of one block, as predicted. A thin bar is a wait.",
                         microseconds_of(cycles / timeline.hertz)))) +
           tag("div", "timeline", lanes);
}

}  // namespace

Html speed_of(const estimate::Estimate& found, const Words& words) {
    Html page = tag("p", words(say("About {0} µs on the {1}, limited by {2}. The floor is {3} µs.",
                                   microseconds_of(found.seconds), found.gpu->name, title_of(found.limit),
                                   microseconds_of(found.floor_seconds))));
    for (const Message& caveat : caveats_of(found)) {
        page += tag("p", "muted", words(caveat));
    }
    page += timeline_of(found.timeline, words);
    page += found.findings.empty() ? Html() : tag("h3", words(say("What could be gained")));
    for (const estimate::Finding& finding : found.findings) {
        page += share_card(finding.span.line, finding.seconds / found.seconds, words(finding.message));
    }
    page += tag("h3", words(say("Where the time goes, as estimated")));
    for (const auto& [span, share, reason] : found.lines) {
        page += share_card(span.line, share, words(reason));
    }
    return page;
}

}  // namespace warpglass::share
