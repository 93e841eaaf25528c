// Something that went wrong in a block, with the moment at which it did and the accesses that took part.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/debug/schedule.h"
#include "core/support/diagnostic.h"

namespace warpglass::debug {

// Whether the debugger can go to the moment of a run's diagnostic. That of a mismatch is the first
// difference.
constexpr bool has_moment(Code code) {
    return code == Code::race || code == Code::deadlock || code == Code::out_of_bounds ||
           code == Code::uninitialized || code == Code::assertion || code == Code::timeout ||
           code == Code::mismatch;
}

// One side of a fault: an access, a wait, or the line that made the buffer.
struct Witness {
    Message what;
    int line = 0;
    std::optional<Moment> moment;  // absent where it is no event of this block
    int warp = -1;
    std::optional<int> thread;           // within its block
    std::optional<int64_t> other_block;  // that made the access
    int depth = 0;  // in a history: how many steps it lies before the value that was asked about
};

// The element that a fault is about.
struct Spot {
    std::string buffer;  // as `list_buffers` names it
    int64_t position = 0;
    int stage = -1;
};

struct Fault {
    Diagnostic diagnostic;
    Moment moment;
    int warp = 0;
    std::vector<Witness> witnesses;  // in the order of time, but a history goes backwards
    std::optional<Spot> spot;
    std::optional<Message> title;  // of the answer to a question, which is no fault
};

}  // namespace warpglass::debug
