#include "core/lessons/answer_sheet.h"

#include <algorithm>
#include <set>

#include "core/lessons/likely_edits.h"
#include "core/support/source_edits.h"

namespace warpglass::lessons {
namespace {

constexpr int64_t most_small_guess = 1024;
constexpr int64_t most_clicks = 1 << 16;

void add_predictions(AnswerSheet& sheet, Tutor& tutor) {
    std::set<int64_t> guesses = tutor.foreseen_guesses();
    for (const int64_t factor : {1, 2, 4, 8}) {
        guesses.insert({sheet.solution / factor, saturating_multiply(sheet.solution, factor)});
    }
    for (int64_t guess = 0; guess <= most_small_guess; ++guess) {
        guesses.insert(guess);
    }
    for (const int64_t guess : guesses) {
        try {
            sheet.replies[guess] = tutor.judge({guess});
        } catch (const UserError&) {
            continue;  // a reply asks about an element that this guess does not name
        }
    }
    sheet.hint = tutor.general_hint();
}

void add_edits(AnswerSheet& sheet, const Step& step, Tutor& tutor, const Progress& progress) {
    const std::string& start = step.before.source;
    sheet.sources = {start, step.after.source};
    sheet.solution = 1;
    sheet.replies = {{0, tutor.judge({})}, {1, tutor.judge(tutor.solution())}};
    CompileOptions options = step.before.options();
    options.progress = progress;
    std::vector<std::string> others = likely_edits(start, step.after.source);
    for (const Diagnostic& diagnostic : compile(start, options).diagnostics) {
        for (const Fix& fix : diagnostic.fixes) {
            others.push_back(with_edits(start, fix.edits));
        }
    }
    for (const std::string& source : others) {
        if (std::ranges::count(sheet.sources, source) == 0) {
            sheet.replies[std::ssize(sheet.sources)] =
                tutor.judge({.report = std::make_shared<const Report>(compile(source, options))});
            sheet.sources.push_back(source);
        }
    }
}

}  // namespace

AnswerSheet answer_sheet(const Step& step, Tutor& tutor, const Progress& progress) {
    AnswerSheet sheet;
    if (step.task == Task::edit) {
        add_edits(sheet, step, tutor, progress);
    } else if (step.task == Task::predict) {
        sheet.solution = tutor.solution().number;
        add_predictions(sheet, tutor);
    } else if (step.task != Task::read) {
        const std::vector<Answer> answers = tutor.candidates();
        if (std::ssize(answers) > most_clicks) {
            refuse_line(step.line,
                        say("A page can judge a click on a buffer of at most {0} elements.", most_clicks));
        }
        sheet.solution = tutor.solution().number;
        for (const Answer& answer : answers) {
            sheet.replies[answer.number] = tutor.judge(answer);
        }
    }
    return sheet;
}

}  // namespace warpglass::lessons
