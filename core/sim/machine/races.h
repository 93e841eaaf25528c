// Races as they are found, and how they are told to the user.
#pragma once

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "core/sim/machine/shadow.h"
#include "core/support/diagnostic.h"

namespace warpglass::machine {

// Where the blocks of a launch are numbered in the order in which they run.
struct BlockList {
    const std::vector<int64_t>* chosen = nullptr;  // null: the whole grid
    int64_t count = 0;

    int64_t number(int64_t position) const { return chosen != nullptr ? (*chosen)[position] : position; }
};

// The message is made at the end of the run: naming an element of shared memory is a search.
struct Race {
    Span span;
    int other_line = 0;
    Conflict conflict;
    Stamp later;
    Message message;        // set instead of the above where the race is not on a byte of memory
    int tensor_array = -1;  // that the byte is in; -1 on chip
};

// Keeps the first race of each pair of lines.
class RaceLog {
public:
    bool is_new(int line, int other_line) const { return !seen_.contains(std::minmax(line, other_line)); }
    void add(Race race);
    const std::vector<Race>& races() const { return races_; }

private:
    std::set<std::pair<int, int>> seen_;
    std::vector<Race> races_;
};

// One side of a race: "thread 3 writes `a[5]` on line 9".
Message describe_access(const Program& program, const BlockList& blocks, const Stamp& stamp, int64_t byte,
                        int tensor_array = -1);

Diagnostic describe(const Race& race, const Program& program, const BlockList& blocks);

}  // namespace warpglass::machine
