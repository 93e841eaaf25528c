#include "core/lessons/lesson.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "core/lessons/setup_fields.h"
#include "core/syntax/source.h"

namespace warpglass::lessons {
namespace {

using Names = std::vector<std::string>;

constexpr const char* after_prefix = "then ";

// In the order of Task.
const Names task_keys{"predict", "choose", "click", "edit"};
const Names step_keys{"title", "text", "answer", "option", "when", "if", "reply", "hint", "right"};

bool is_among(const std::string& name, const Names& names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

void check_keys(const Section& section, Names keys, bool has_after) {
    for (const std::string& key : setup_keys()) {
        keys.push_back(key);
        if (has_after) {
            keys.push_back(after_prefix + key);
        }
    }
    for (const Field& field : section.fields) {
        if (!is_among(field.key, keys)) {
            refuse_line(field.line,
                        say("`{0}` is not a key here. The keys are: {1}.", field.key, join(keys)));
        }
    }
}

// Lines are joined into paragraphs, with no blank between two Chinese characters. A list keeps its lines.
std::string flowed(const std::string& text) {
    const auto is_wide = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\n' || text[at - 1] == '\n' || text[at + 1] == '\n' ||
            text.compare(at + 1, 2, "- ") == 0) {
            result += text[at];
        } else if (!is_wide(text[at - 1]) || !is_wide(text[at + 1])) {
            result += ' ';
        }
    }
    return result;
}

void add(Prose& prose, const Field& field, const Names& variables = {}) {
    if (field.value.empty()) {
        refuse_line(field.line, say("`{0}` has no text.", field.key));
    }
    if (!field.language.empty() && prose.empty()) {
        refuse_line(field.line, say("A translation must come after its `{0}`.", field.key));
    }
    const Pattern pattern = field.markdown.empty()
                                ? Pattern(flowed(field.value), field.line, variables, Markup::prose)
                                : Pattern(field.markdown, field.line, variables, Markup::markdown);
    if (!prose.versions.emplace(field.language, pattern).second) {
        refuse_line(field.line, say("`{0}` is given twice.", field.key));
    }
}

Prose prose_of(const Section& section, const std::string& key, const Names& variables = {}) {
    Prose prose;
    for (const Field& field : section.fields) {
        if (field.key == key) {
            add(prose, field, variables);
        }
    }
    if (prose.empty()) {
        refuse_line(section.line, say("The section that starts here has no `{0}`.", key));
    }
    return prose;
}

void set_answer(Formula& answer, const Field& field, const Names& variables) {
    if (!answer.empty()) {
        refuse_line(field.line, say("`{0}` is given twice.", field.key));
    }
    answer = Formula(field.value, field.line, variables);
    if (!answer.asks_compiler()) {
        refuse_line(
            field.line,
            say("This answer is a constant. Write it with the compiler's facts, so that it stays true."));
    }
}

Task task_of(const Section& section) {
    std::vector<Task> tasks;
    for (const Field& field : section.fields) {
        if (is_among(field.key, task_keys) && field.language.empty()) {
            tasks.push_back(static_cast<Task>(std::find(task_keys.begin(), task_keys.end(), field.key) -
                                              task_keys.begin()));
        }
    }
    const auto is_of_question = [](const Field& field) {
        return (is_among(field.key, step_keys) && field.key != "title" && field.key != "text") ||
               is_among(field.key, task_keys) || field.key.starts_with(after_prefix);
    };
    if (std::ranges::none_of(section.fields, is_of_question)) {
        return Task::read;
    }
    if (tasks.size() != 1) {
        refuse_line(
            section.line,
            say("A step that is more than a `title` and a `text` asks exactly one question, with one of {0}.",
                join(task_keys)));
    }
    return tasks.front();
}

// `when` and `reply` belong to the `option` or `if` above them.
void read_answers(Step& step, const Section& section, const Names& variables) {
    const bool chooses = step.task == Task::choose;
    for (const Field& field : section.fields) {
        if (is_among(field.key, chooses ? Names{"answer", "if"} : Names{"option", "when"})) {
            refuse_line(field.line, say("`{0}` does not go with `{1}`.", field.key,
                                        task_keys.at(static_cast<size_t>(step.task))));
        }
        if (field.key == "option" && field.language.empty()) {
            step.options.emplace_back();
        } else if (field.key == "if") {
            step.corrections.push_back({.applies = Formula(field.value, field.line, variables)});
        } else if (field.key == "answer") {
            set_answer(step.answer, field, step.task == Task::click ? variables : Names());
        }
        if (!is_among(field.key, {"option", "when", "reply"})) {
            continue;
        }
        if (step.options.empty() && step.corrections.empty()) {
            refuse_line(field.line,
                        say("`{0}` must come after an `{1}`.", field.key, chooses ? "option" : "if"));
        }
        if (field.key == "when") {
            set_answer(step.options.back().is_right, field, {});
        } else if (field.key == "option") {
            add(step.options.back().label, field);
        } else {
            add(chooses ? step.options.back().reply : step.corrections.back().reply, field, variables);
        }
    }
}

void check_complete(const Step& step) {
    if (step.before.file.empty()) {
        refuse_line(step.line, say("The section that starts here has no `{0}`.", "kernel"));
    }
    if (step.task != Task::choose && step.answer.empty()) {
        refuse_line(step.line, say("The section that starts here has no `{0}`.", "answer"));
    }
    const auto lacks_test = [](const Option& option) { return option.is_right.empty(); };
    if (step.task == Task::choose &&
        (step.options.size() < 2 || std::any_of(step.options.begin(), step.options.end(), lacks_test))) {
        refuse_line(step.line,
                    say("A choice needs two or more `option` fields, each followed by its `when`."));
    }
    for (const Correction& correction : step.corrections) {
        if (correction.reply.empty()) {
            refuse_line(correction.applies.line(), say("This `if` needs a `reply` after it."));
        }
    }
    const auto is_layout = [](const PanelView& each) { return each.panel == "layout"; };
    if (step.task == Task::click &&
        (step.before.buffer.empty() ||
         std::none_of(step.before.panels.begin(), step.before.panels.end(), is_layout))) {
        refuse_line(step.line, say("A click needs a `buffer`, and `layout` among the `panels`."));
    }
}

Step read_text_step(const Section& section, const Setup& usual, const ReadFile& read) {
    const Setup setup = changed_setup(usual, section, "", read);
    Step step{.line = section.line,
              .title = prose_of(section, "title"),
              .text = prose_of(section, "text"),
              .task = Task::read,
              .before = setup,
              .after = setup,
              .has_kernel = !setup.file.empty()};
    for (const Prose* prose : step.texts()) {
        for (const auto& [language, pattern] : prose->versions) {
            if (!step.has_kernel && pattern.has_formula()) {
                refuse_line(section.line, say("This step has a formula, and no `kernel` to ask it of."));
            }
        }
    }
    return step;
}

// The next kernel is what a text leads up to.
void lend_kernels(std::vector<Step>& steps) {
    const auto last =
        std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.has_kernel; });
    Setup lent = last != steps.rend() ? last->after : Setup{.file = "scratch.py"};
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        if (step->has_kernel) {
            lent = step->before;
            continue;
        }
        lent.panels.clear();
        lent.runs = false;
        step->before = step->after = lent;
    }
}

// Format 2 differs from format 1 only in that its texts, though not its titles, are Markdown.
void apply_format(std::vector<Section>& sections) {
    bool is_markdown = false;
    for (const Field& field : sections.front().fields) {
        if (field.key == "format" && field.value != "1" && field.value != "2") {
            refuse_line(field.line,
                        say("This warpglass reads lessons of formats 1 and 2, not {0}.", field.value));
        }
        is_markdown = is_markdown || (field.key == "format" && field.value == "2");
    }
    for (Section& section : sections) {
        for (Field& field : section.fields) {
            if (!is_markdown || field.key == "title" || field.key == "summary") {
                field.markdown.clear();
            }
        }
    }
}

Step read_step(const Section& section, const Setup& usual, const ReadFile& read) {
    Names keys = step_keys;
    keys.insert(keys.end(), task_keys.begin(), task_keys.end());
    check_keys(section, keys, true);

    const Task task = task_of(section);
    if (task == Task::read) {
        return read_text_step(section, usual, read);
    }
    const std::array<Names, 4> variables_by_task{Names{"guess"}, {}, {"row", "column", "index"}, {}};
    const Names& variables = variables_by_task.at(static_cast<size_t>(task));
    Step step{.line = section.line,
              .title = prose_of(section, "title"),
              .text = prose_of(section, "text"),
              .task = task,
              .question = prose_of(section, task_keys.at(static_cast<size_t>(task))),
              .hint = prose_of(section, "hint", variables),
              .explanation = prose_of(section, "right", variables),
              .before = changed_setup(usual, section, "", read)};
    step.after = changed_setup(step.before, section, after_prefix, read);
    read_answers(step, section, variables);
    check_complete(step);
    return step;
}

}  // namespace

std::string name_of(Task task) {
    return task == Task::read ? "read" : task_keys.at(static_cast<size_t>(task));
}

bool Setup::compiles_as(const Setup& other) const {
    return std::tie(source, settings, arch, rules) ==
           std::tie(other.source, other.settings, other.arch, other.rules);
}

std::vector<const Prose*> Step::texts() const {
    std::vector<const Prose*> all{&title, &text, &question, &hint, &explanation};
    for (const Option& option : options) {
        all.insert(all.end(), {&option.label, &option.reply});
    }
    for (const Correction& correction : corrections) {
        all.push_back(&correction.reply);
    }
    return all;
}

const Pattern& Prose::in(const std::string& language) const {
    return versions.at(versions.contains(language) ? language : "");
}

ReadFile files_in(const std::string& folder) {
    return [folder](const std::string& name) -> std::optional<std::string> {
        const std::filesystem::path path = std::filesystem::path(folder) / name;
        std::error_code failure;
        const uintmax_t size = std::filesystem::file_size(path, failure);
        if (failure) {
            return std::nullopt;
        }
        // One byte too many is enough for the limit to be reported.
        std::string bytes(std::min<uintmax_t>(size, max_source_bytes + 1), '\0');
        std::ifstream file(path, std::ios::binary);
        return file.read(bytes.data(), std::ssize(bytes)) ? std::optional(bytes) : std::nullopt;
    };
}

Lesson read_lesson(const std::string& name, const ReadFile& read) {
    const std::optional<std::string> bytes = read(lesson_file_name);
    if (!bytes) {
        refuse_line(1, say("The lesson's own folder has no file `{0}` that can be read.", lesson_file_name));
    }
    std::vector<Section> sections = split_sections(*bytes);
    const Section& head = sections.front();
    check_keys(head, {"format", "title", "summary"}, false);
    apply_format(sections);
    Lesson lesson{
        .name = name, .title = prose_of(head, "title"), .summary = prose_of(head, "summary"), .files = read};
    const Setup usual = changed_setup({}, head, "", read);
    for (size_t index = 1; index < sections.size(); ++index) {
        lesson.steps.push_back(read_step(sections[index], usual, read));
    }
    if (lesson.steps.empty()) {
        refuse_line(1, say("The lesson has no `[step]`."));
    }
    lend_kernels(lesson.steps);
    return lesson;
}

}  // namespace warpglass::lessons
