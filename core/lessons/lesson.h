// A lesson, as docs/lessons.md describes it: steps, each a text, and most a kernel and a question about it.
// No lesson stores an answer. It stores a formula over the facts of a compile, and that gives the answer.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/lessons/formula.h"

namespace warpglass::lessons {

inline constexpr const char* lesson_file_name = "lesson.txt";

// One text in each language that it was written in. English, under the empty code, is always there.
struct Prose {
    std::map<std::string, Pattern> versions;

    bool empty() const { return versions.empty(); }
    const Pattern& in(const std::string& language) const;
};

struct PanelView {
    std::string panel;
    std::string view;  // may be empty

    bool operator==(const PanelView&) const = default;
};

// What is compiled, and what the window shows of it.
struct Setup {
    std::string file;
    std::string source;
    Settings settings;
    Arch arch = Arch::sm_80;
    Rules rules;
    bool runs = false;  // on the simulator

    std::vector<PanelView> panels;
    int line = 0;
    std::string buffer;
    Shape element;  // its coordinates, or only its row-major position

    bool operator==(const Setup&) const = default;
    bool compiles_as(const Setup& other) const;
    CompileOptions options() const { return {.settings = settings, .arch = arch, .rules = rules}; }
};

enum class Task : uint8_t { predict, choose, click, edit, read };

std::string name_of(Task task);

struct Option {
    Prose label;
    Formula is_right;
    Prose reply;  // if it is chosen, and wrong
};

// What to say to one particular mistake.
struct Correction {
    Formula applies;
    Prose reply;
};

struct Step {
    int line = 0;  // in the lesson's file
    Prose title;
    Prose text;
    Task task = Task::predict;
    Prose question;
    Formula answer;  // predict: the number. click and edit: whether it is right
    std::vector<Option> options;
    std::vector<Correction> corrections;
    Prose hint;  // for any other mistake
    Prose explanation;

    // A prediction is judged on `after`, which the learner then sees. For an edit, `after` is one solution.
    Setup before;
    Setup after;
    bool has_kernel = true;  // a text that names none has a neighbour's setup, for the editor to show

    std::vector<const Prose*> texts() const;
};

// A file of the lesson's folder, or nothing if it cannot be read.
using ReadFile = std::function<std::optional<std::string>(const std::string& name)>;

struct Lesson {
    std::string name;  // its folder's
    Prose title;
    Prose summary;
    std::vector<Step> steps;
    ReadFile files;  // for its images
};

ReadFile files_in(const std::string& folder);

// Throws a UserError whose span is in the lesson's file.
Lesson read_lesson(const std::string& name, const ReadFile& read);

}  // namespace warpglass::lessons
