#include <algorithm>
#include <set>

#include "core/inspect/buffer_facts.h"
#include "core/lessons/tutor.h"

namespace warpglass::lessons {
namespace {

// A step may show a refusal on purpose, but not one of these.
bool is_accident(const Diagnostic& diagnostic) {
    const std::set codes{Code::syntax, Code::evaluation, Code::usage, Code::missing_parameter,
                         Code::internal};
    return diagnostic.severity == Severity::error && codes.contains(diagnostic.code);
}

void check_setup(const Step& step, const Setup& setup) {
    const Report report = compile(setup.source, setup.options());
    for (const Diagnostic& diagnostic : report.diagnostics) {
        if (is_accident(diagnostic)) {
            refuse_line(step.line, say("The kernel is refused at line {0}. {1}", diagnostic.span.line,
                                       diagnostic.message));
        }
    }
    if (setup.buffer.empty() || !report.ok()) {
        return;
    }
    const std::string name = full_buffer_name(report, setup.buffer);
    const BufferView view = view_buffer(report, name.empty() ? setup.buffer : name);
    const Shape& element = setup.element;
    if (!element.empty() && (element.size() != view.window.extents.size() || !element_of(view, element))) {
        refuse_line(step.line,
                    say("There is no `{0}`: the shape is {1}.",
                        box_text(name, {element, Shape(element.size(), 1)}), shape_text(view.entry.shape)));
    }
}

void play(const Step& step, const std::string& language) {
    Tutor tutor(step, language);
    tutor.pose();
    if (step.task == Task::read) {
        return;
    }
    tutor.solution();
    const std::vector<Answer> answers = tutor.candidates();
    const auto right = std::count_if(answers.begin(), answers.end(),
                                     [&](const Answer& answer) { return tutor.judge(answer).is_right; });
    if (right == std::ssize(answers)) {
        refuse_line(step.line, say("By what the compiler reports, no answer to this step is wrong."));
    }
    if (step.task == Task::choose && right > 1) {
        refuse_line(step.line,
                    say("By what the compiler reports, {0} options of this step are right.", right));
    }
}

}  // namespace

std::vector<Diagnostic> rehearse(const Lesson& lesson) {
    std::vector<Diagnostic> faults;
    for (const Step& step : lesson.steps) {
        try {
            if (step.has_kernel) {
                check_setup(step, step.before);
                check_setup(step, step.after);
            }
            for (const auto& version : step.text.versions) {
                play(step, version.first);
            }
        } catch (const UserError& error) {
            faults.push_back(error.diagnostic());
            faults.back().span.line = std::max(faults.back().span.line, step.line);
        }
    }
    return faults;
}

}  // namespace warpglass::lessons
