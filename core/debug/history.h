// The values that made a value, as the reference computes them in one block.
#pragma once

#include <optional>
#include <vector>

#include "core/debug/element_map.h"

namespace warpglass::debug {

struct HistoryStep {
    int parent = -1;
    int depth = 0;
    Message what;
    int line = 0;                    // of the write; 0 for a value that the block was given
    std::optional<Element> element;  // absent for a variable
};

using ValueTest = bool (*)(double);

// Parents come first, and each statement is gone into once. It starts from the element's first write that
// passes the test, or without one from its last. Throws Cancelled.
std::vector<HistoryStep> history_of(const Execution& execution, const Element& element, ValueTest is_first,
                                    const Progress& progress);

}  // namespace warpglass::debug
