// "Did you mean": names that are a slip of the hand away from a known one, and the edit that mends them.
#pragma once

#include <string>
#include <vector>

#include "core/eval/interpreter.h"

namespace warpglass::eval {

// `at` is the name, attribute or string that spells `name`, or the value of a keyword argument. There is no
// fix where the file does not spell it there.
std::vector<Fix> respelling(const Interpreter& in, Span at, const std::string& name,
                            const std::string& meant);

// Refuses with `problem`, the nearest of `known` and its fix. Returns if none is near.
void refuse_if_misspelt(const Interpreter& in, Code code, Span at, const std::string& name,
                        const std::vector<std::string>& known, const Message& problem);

}  // namespace warpglass::eval
