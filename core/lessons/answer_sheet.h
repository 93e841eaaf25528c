// A step's replies, worked out beforehand for a page that has no compiler.
#pragma once

#include <map>
#include <optional>

#include "core/lessons/tutor.h"

namespace warpglass::lessons {

struct AnswerSheet {
    // By the number, option or position that is given. For an edit, by the index in `sources`.
    std::map<int64_t, Reply> replies;
    int64_t solution = 0;

    std::optional<std::string> hint;   // for any other prediction, unless it quotes the guess
    std::vector<std::string> sources;  // the start, the solution, likely edits and the compiler's fixes
};

// Throws the step's faults, as Tutor does.
AnswerSheet answer_sheet(const Step& step, Tutor& tutor, const Progress& progress);

}  // namespace warpglass::lessons
