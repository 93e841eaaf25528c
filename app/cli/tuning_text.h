// A search for parameters, as text for people and as JSON.
#pragma once

#include <string>

#include "app/cli/terminal.h"
#include "core/driver/json.h"
#include "core/tune/tuning.h"

namespace warpglass::cli {

// What is searched, and what is left alone and why.
std::string space_text(const tune::Space& space, size_t budget, const Painter& paint);

// One line for a candidate that is the fastest so far.
std::string advance_text(const tune::Tuning& tuning, const Painter& paint);

std::string tuning_text(const tune::Tuning& tuning, const Painter& paint);

// "--set M=64 --set block_K=32", quoted for a shell.
std::string set_words(const tune::Space& space, const Settings& settings);

// The value of "tune".
Json tuning_to_json(const tune::Tuning& tuning);

}  // namespace warpglass::cli
