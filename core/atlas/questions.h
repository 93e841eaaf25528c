// The two questions that one asks of a row: "who holds A[5, 9]?" and "what does lane 7 hold?".
#pragma once

#include "core/atlas/sheets.h"

namespace warpglass::atlas {

// With a cell it asks who holds that, and otherwise what the thread holds, of one sheet or of all.
struct Question {
    std::optional<size_t> sheet;  // index into sheets_of(row)
    std::optional<Cell> cell;
    int thread = 0;
};

// Only the names and numbers count, so "A[5, 9]", "warp 1 lane 7" and "row 3" are questions too. Throws a
// `usage` UserError that says what can be asked.
Question read_question(const Instruction& row, std::string_view text);

struct Found {
    size_t sheet = 0;
    Holding holding;
};

struct Answer {
    Message headline;
    std::vector<Message> lines;  // of what a thread holds: one for each register
    std::vector<Found> found;    // what the instruction reads
};

Answer answer(const Instruction& row, const Question& question);

}  // namespace warpglass::atlas
