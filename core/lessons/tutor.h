// Puts a step's question, and judges answers to it by what the compiler reports.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/lessons/lesson.h"
#include "core/lessons/observation.h"

namespace warpglass::lessons {

// These texts, and a reply's, are Markdown.
struct Question {
    std::string title;
    std::string text;
    std::string question;
    std::vector<std::string> options;
};

struct Answer {
    // The prediction, the option's index, or the row-major position of the element that was clicked.
    int64_t number = 0;

    // For a click or an edit: the compile that the learner sees. Null stands for the step's own start.
    std::shared_ptr<const Report> report;
};

struct Reply {
    bool is_right = false;
    std::string text;
};

// These compile, and may simulate. A fault of the lesson is a UserError at its line.
class Tutor {
public:
    explicit Tutor(const Step& step, std::string language = {}, Progress progress = {},
                   Translator translate = {});

    Question pose();
    Reply judge(const Answer& answer);

    std::vector<Answer> candidates();  // all that can be given; for a prediction or an edit, a few
    Answer solution();

    std::set<int64_t> foreseen_guesses();       // that a prediction's `if` fields name
    std::optional<std::string> general_hint();  // unless it quotes the answer

private:
    Observation observe(const Setup& setup) const;
    Observation& before();
    Observation& after();
    Reply respond(Observation& observation, const Variables& variables, bool is_right) const;
    Reply judge_choice(size_t index);
    Reply judge_click(Observation& observation, int64_t position) const;
    Reply judge_edit(Observation& observation) const;

    const Step& step_;
    std::string language_;
    Progress progress_;
    Translator translate_;
    std::optional<Observation> before_;
    std::optional<Observation> after_;
};

// Plays every step in each of its languages, with right and wrong answers, and lists what is amiss.
std::vector<Diagnostic> rehearse(const Lesson& lesson);

}  // namespace warpglass::lessons
