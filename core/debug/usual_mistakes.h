// The edits that would undo the usual mistakes of synchronisation, read from a kernel's text. None is known
// to work.
#pragma once

#include "core/driver/compile.h"

namespace warpglass::debug {

struct Remedy {
    Message cause;
    Fix fix;
};

// The likeliest first: one that changes a value comes before one that moves, adds or removes a statement.
std::vector<Remedy> guess_mistakes(const Report& report, const Diagnostic& fault);

}  // namespace warpglass::debug
