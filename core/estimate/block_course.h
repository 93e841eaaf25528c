// Which way a block goes: how long its loops are, and which block of a grid is like the others.
#pragma once

#include "core/estimate/loop_nest.h"
#include "core/ir/thread.h"

namespace warpglass::estimate {

// A loop whose length comes from data that is not known is taken to run so often.
inline constexpr int64_t guessed_trips = 8;

// Of a For or a While, in this thread. One that a condition ends is tried out on a copy of the values.
Loop loop_of(const thread::Statement& statement, SampleValues& values, int thread);

// Follows a statement that names or assigns an integer.
void follow_values(const thread::Statement& statement, SampleValues& values);

// Where the iterations of a loop differ in length, so many first ones stand for all.
struct FirstIterations {
    int64_t count = 0;
    double weight = 1;
};

std::optional<FirstIterations> first_iterations(const thread::Statement& statement, const Loop& loop,
                                                int threads, SampleValues values,
                                                std::optional<int64_t> agreed);

inline constexpr int64_t neighbourhood = 8;

using Indices = std::array<int64_t, 3>;

void go_to(const thread::Kernel& kernel, const Indices& indices, SampleValues& values);

// The blocks of the source's grid.
struct Tiles {
    double count = 0;
    double working = 0;  // those that have something to do
    double typical = 0;  // so many like the chosen one do the same work
    double longest = 1;  // over the chosen one
    Indices chosen{};
    std::vector<Indices> neighbours;  // some that run side by side

    bool is_uneven() const { return longest > 1.2; }
};

// Gives the block's indices their values: those of a block near the middle that has the mean amount of work.
Tiles choose_block(const thread::Kernel& kernel, const Indices& grid, SampleValues& values);

}  // namespace warpglass::estimate
