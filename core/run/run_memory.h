// What a run takes of the machine's memory, so that one that cannot fit is refused before it starts.
#pragma once

#include <vector>

#include "core/run/run.h"

namespace warpglass {

// The simulator notes the writers of no more elements than this.
inline constexpr int64_t most_recorded_writers = int64_t{1} << 24;

struct RunMemory {
    int64_t tensor_bytes = 0;
    int64_t history_bytes = 0;  // the simulator's budget
    int64_t peak_bytes = 0;     // about, and apart from the sums of float atomics
    bool records_writers = false;
};

// Where `options.on` is absent, for the simulator.
RunMemory memory_of_run(const tile::Program& program, const std::vector<Shape>& shapes,
                        const RunOptions& options);

// The machine's memory, or less where the process or its container has a limit.
int64_t usable_bytes();

// Throws a `limit` UserError.
void require_room(const RunMemory& memory);

}  // namespace warpglass
