// Watches the reference run one block, a statement at a time.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass {

struct ObservedValue {
    Bits bits = 0;
    float error = 0;       // how far a correct target's value may be from it
    bool written = true;   // false for on-chip memory that holds nothing yet
    bool definite = true;  // false where nothing can be said of the value, or it was not written
};

// The block as a statement has just left it. It is valid only during the call.
struct Observation {
    const tile::Statement& statement;
    const std::vector<int>& threads;             // that ran it, ascending
    std::vector<std::pair<Var, int64_t>> loops;  // the counted loops around it, outermost first
    // An element of any buffer or tensor, by its row-major number. `thread` matters only for a local buffer.
    std::function<ObservedValue(const BufferRef& buffer, int64_t element, int thread)> read;
};

// A read or a write by one statement: of a variable, an element for each thread, or a region.
struct Transfer {
    const Buffer* buffer = nullptr;  // null for a variable
    const Variable* variable = nullptr;
    bool writes = false;
    std::vector<int> threads;        // empty for a region
    std::vector<int64_t> positions;  // in the buffer, or in a thread's own; negative outside it
    std::vector<Bits> values;        // this and `positions` may have one entry for all
};

struct Observer {
    size_t kernel = 0;  // the kernels before it run whole, and those after it not at all
    std::array<int64_t, 3> block{};
    // Called after each statement that holds no other, outside a Parallel, and after each whole Parallel.
    // Returns whether to go on.
    std::function<bool(const Observation&)> after;
    // Called after each statement that holds no other, and within a Parallel for each round of its
    // iterations.
    std::function<void(const Observation&, const std::vector<Transfer>&)> transferred;
};

}  // namespace warpglass
