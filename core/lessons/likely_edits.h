// Edits that a learner may well try in place of a step's solution, right and wrong.
#pragma once

#include <string>
#include <vector>

namespace warpglass::lessons {

// Where the solution changes only numbers: other values of them. Where it puts a statement in place of a
// comment: that statement in other places. At most a few hundred.
std::vector<std::string> likely_edits(const std::string& start, const std::string& solution);

}  // namespace warpglass::lessons
