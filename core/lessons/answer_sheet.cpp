#include "core/lessons/answer_sheet.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/support/source_edits.h"

namespace warpglass::lessons {
namespace {

constexpr int64_t most_small_guess = 1024;
constexpr int64_t most_clicks = 1 << 16;

std::set<int64_t> near(int64_t number) {
    std::set<int64_t> numbers;
    for (const int64_t factor : {1, 2, 3, 4, 8}) {
        numbers.insert({number / factor, saturating_multiply(number, factor)});
    }
    return numbers;
}

void add_predictions(AnswerSheet& sheet, Tutor& tutor) {
    std::set<int64_t> guesses = near(sheet.solution);
    guesses.merge(tutor.foreseen_guesses());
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

// Where the solution changes one whole number: the same text with others in its place.
std::vector<std::string> other_numbers(const std::string& start, const std::string& solution) {
    constexpr const char* digits = "0123456789";
    const size_t same = std::ranges::mismatch(start, solution).in1 - start.begin();
    const size_t first = same == 0 ? 0 : start.find_last_not_of(digits, same - 1) + 1;
    int64_t old_number = 0;
    int64_t new_number = 0;
    const auto rest = [first](const std::string& text, int64_t& number) {
        const char* const end = text.data() + text.size();
        return std::string(std::from_chars(text.data() + first, end, number).ptr, end);
    };
    const std::string tail = rest(start, old_number);
    if (tail != rest(solution, new_number) || old_number == new_number) {
        return {};
    }
    std::set<int64_t> numbers = near(old_number);
    numbers.insert({new_number / 2, saturating_multiply(new_number, 2), saturating_add(new_number, 1),
                    saturating_add(new_number, -1), saturating_add(new_number, old_number)});
    std::vector<std::string> texts;
    for (const int64_t number : numbers) {
        texts.push_back(start.substr(0, first) + std::to_string(number) + tail);
    }
    return texts;
}

void add_edits(AnswerSheet& sheet, const Step& step, Tutor& tutor, const Progress& progress) {
    const std::string& start = step.before.source;
    sheet.sources = {start, step.after.source};
    sheet.solution = 1;
    sheet.replies = {{0, tutor.judge({})}, {1, tutor.judge(tutor.solution())}};
    CompileOptions options = step.before.options();
    options.progress = progress;
    std::vector<std::string> others = other_numbers(start, step.after.source);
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
