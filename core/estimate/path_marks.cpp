#include "core/estimate/path_marks.h"

#include <algorithm>

#include "core/ir/walk.h"

namespace warpglass::estimate {

void mark_path(std::vector<PathStep>& path, Span kernel, const Estimate& found) {
    std::vector<Message> others;
    for (const std::vector<Finding>* findings : {&found.findings, &found.wastes}) {
        for (const Finding& finding : *findings) {
            const int line = finding.span.line;
            const auto step = std::ranges::find_if(path, [&](const PathStep& each) {
                return each.span.line <= line &&
                       line <= (each.operation == "Kernel" ? each.span.line
                                                           : std::max(each.span.line, each.span.end_line));
            });
            if (step != path.end()) {
                add_once(step->shortfalls, finding.message);
            } else {
                add_once(others,
                         line == kernel.line ? finding.message : say("Line {0}: {1}", line, finding.message));
            }
        }
    }
    if (!others.empty()) {
        if (path.empty() || path.front().operation != "Kernel") {
            path.insert(path.begin(), {.span = kernel, .operation = "Kernel"});
        }
        append(path.front().shortfalls, std::move(others));
    }
}

bool is_at_its_best(const PathStep& step) {
    return step.passed_over.empty() && step.shortfalls.empty();
}

}  // namespace warpglass::estimate
