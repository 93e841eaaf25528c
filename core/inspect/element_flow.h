// The way an element travels through a kernel: from a tensor into shared memory, into registers, through a
// multiply and out again. It is read from tile IR, for one block and the first iteration of each loop.
#pragma once

#include <string>
#include <vector>

#include "core/inspect/buffer_view.h"

namespace warpglass {

struct FlowStop {
    std::string buffer;  // as `list_buffers` names it
    Box box;             // one element, or the row or column that a multiply or reduction relates it to
    Span span;           // of the statement that leads here; nowhere for the element itself
    int direction = 0;   // -1 if it feeds the element, 1 if the element feeds it, 0 for the element
    Message value;       // in a run, where that is known
};

// In the order of the flow. Past the first multiply or reduction either way, only copies are followed.
std::vector<FlowStop> follow_element(const Report& report, const std::string& buffer,
                                     const Shape& coordinates, std::array<int64_t, 3> block = {});

// The block that stores an element of a tensor, if it is found among the first few thousand.
std::optional<std::array<int64_t, 3>> block_storing(const Report& report, const std::string& tensor,
                                                    const Shape& coordinates);

}  // namespace warpglass
