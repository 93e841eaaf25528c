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

// Parents come first, and each statement is gone into once. It starts from the element's last write, or from
// the first that is not finite. Throws Cancelled.
std::vector<HistoryStep> history_of(const Execution& execution, const Element& element, bool from_not_finite,
                                    const Progress& progress);

}  // namespace warpglass::debug
