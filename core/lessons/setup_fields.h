// The fields that say what a step compiles and shows.
#pragma once

#include <string>
#include <vector>

#include "core/lessons/fields.h"
#include "core/lessons/lesson.h"

namespace warpglass::lessons {

std::vector<std::string> setup_keys();

// Applies the section's fields whose keys are `prefix` and a setup key. Throws a located UserError.
Setup changed_setup(Setup setup, const Section& section, const std::string& prefix, const ReadFile& read);

}  // namespace warpglass::lessons
