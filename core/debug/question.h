// What the debugger can be asked to look for.
#pragma once

#include <cstdint>
#include <string>

namespace warpglass::debug {

struct Question {
    enum class Kind : uint8_t {
        not_a_number,  // the first that is stored
        infinity,      // likewise, of a sign that the kernel does not spell out
        write,         // to the element that `subject` names, as "C[3, 5]"
        byte_write,    // to a byte of a buffer in memory, as "C[12]"
        condition,     // a watch that holds as some thread begins a statement
        history,       // the last write to the element, and the values that made it
    };

    Kind kind = Kind::not_a_number;
    std::string subject;
};

}  // namespace warpglass::debug
