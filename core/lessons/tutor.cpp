#include "core/lessons/tutor.h"

#include <utility>

#include "core/lessons/markdown.h"

namespace warpglass::lessons {
namespace {

std::shared_ptr<const Report> compiled(const Setup& setup, const Progress& progress) {
    CompileOptions options = setup.options();
    options.progress = progress;
    return std::make_shared<const Report>(compile(setup.source, options));
}

}  // namespace

Tutor::Tutor(const Step& step, std::string language, Progress progress, Translator translate)
    : step_(step),
      language_(std::move(language)),
      progress_(std::move(progress)),
      translate_(std::move(translate)) {}

Observation Tutor::observe(const Setup& setup) const {
    return Observation(compiled(setup, progress_), progress_, translate_);
}

Observation& Tutor::before() {
    return before_ ? *before_ : before_.emplace(observe(step_.before));
}

Observation& Tutor::after() {
    if (step_.after.compiles_as(step_.before)) {
        return before();
    }
    return after_ ? *after_ : after_.emplace(observe(step_.after));
}

Question Tutor::pose() {
    const auto fill = [this](const Prose& prose) {
        return prose.empty() ? std::string() : prose.in(language_).filled(before());
    };
    Question question{fill(step_.title), fill(step_.text), fill(step_.question), {}};
    for (const Option& option : step_.options) {
        question.options.push_back(fill(option.label));
    }
    return question;
}

Reply Tutor::judge(const Answer& answer) {
    if (step_.task == Task::read) {
        return {.is_right = true};
    }
    if (step_.task == Task::predict) {
        return respond(after(), {{"guess", answer.number}}, answer.number == step_.answer.number(after()));
    }
    if (step_.task == Task::choose) {
        return judge_choice(static_cast<size_t>(answer.number));
    }
    Observation own(answer.report, progress_, translate_);
    Observation& seen = answer.report ? own : before();
    return step_.task == Task::click ? judge_click(seen, answer.number) : judge_edit(seen);
}

Reply Tutor::respond(Observation& observation, const Variables& variables, bool is_right) const {
    const Prose* reply = is_right ? &step_.explanation : &step_.hint;
    for (const Correction& correction : step_.corrections) {
        if (!is_right && correction.applies.holds(observation, variables)) {
            reply = &correction.reply;
            break;
        }
    }
    return {is_right, reply->in(language_).filled(observation, variables)};
}

Reply Tutor::judge_choice(size_t index) {
    const Option& option = step_.options.at(index);
    const bool is_right = option.is_right.holds(after());
    return is_right || option.reply.empty() ? respond(after(), {}, is_right)
                                            : Reply{false, option.reply.in(language_).filled(after())};
}

Reply Tutor::judge_click(Observation& observation, int64_t position) const {
    const Shape& shape = observation.buffer(step_.before.buffer).entry.shape;
    const int64_t columns = shape.empty() ? 1 : shape.back();
    const Variables variables{
        {"row", position / columns}, {"column", position % columns}, {"index", position}};
    return respond(observation, variables, step_.answer.holds(observation, variables));
}

// A fact that the edited kernel lacks is the learner's to mend, and no fault of the lesson.
Reply Tutor::judge_edit(Observation& observation) const {
    try {
        return respond(observation, {}, observation.report().ok() && step_.answer.holds(observation));
    } catch (const UserError& error) {
        return {false, as_markdown(observation.in_words(error.diagnostic().message))};
    }
}

std::vector<Answer> Tutor::candidates() {
    if (step_.task == Task::read) {
        return {{}};
    }
    if (step_.task == Task::edit) {
        return {{}, {.report = compiled(step_.after, progress_)}};
    }
    if (step_.task == Task::predict) {
        const int64_t right = step_.answer.number(after());
        return {{right}, {saturating_add(right, 1)}, {right / 2}, {saturating_multiply(right, 2)}, {0}};
    }
    const int64_t count =
        step_.task == Task::choose ? std::ssize(step_.options) : before().buffer(step_.before.buffer).size();
    std::vector<Answer> all;
    for (int64_t number = 0; number < count; ++number) {
        all.push_back({number});
    }
    return all;
}

std::set<int64_t> Tutor::foreseen_guesses() {
    std::set<int64_t> guesses;
    for (const Correction& correction : step_.corrections) {
        guesses.merge(correction.applies.fixed_numbers(after()));
    }
    return guesses;
}

std::optional<std::string> Tutor::general_hint() {
    const Pattern& hint = step_.hint.in(language_);
    return hint.quotes_answer() ? std::nullopt : std::optional(hint.filled(after()));
}

Answer Tutor::solution() {
    std::string last;
    for (const Answer& candidate : candidates()) {
        const Reply reply = judge(candidate);
        if (reply.is_right) {
            return candidate;
        }
        last = reply.text;
    }
    refuse_line(
        step_.line,
        step_.task == Task::edit
            ? say("The `then` fields of this step do not solve it. The learner would be told: {0}", last)
            : say("By what the compiler reports, no answer to this step is right."));
}

}  // namespace warpglass::lessons
