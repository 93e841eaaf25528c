// The parameter values that a search may try.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/tune/knobs.h"

namespace warpglass::tune {

struct SpaceOptions {
    std::map<std::string, std::vector<std::string>> given;  // the user's values; a single one fixes it
    bool settings_are_fixed = false;                        // each of the compile's settings counts as given
    bool use_configurations = true;                         // the file's, where it has several
};

// For each knob, an index into its values.
using Point = std::vector<size_t>;

// Each row, with every combination of the values of the knobs that do not take theirs from the rows.
struct Space {
    std::string kernel;
    std::vector<Knob> knobs;           // one for each parameter
    std::vector<Point> rows;           // the start, then the file's configurations if they are used
    size_t configurations = 0;         // that the file has, used or not
    std::vector<std::string> problem;  // the start's signature; empty if it does not evaluate

    size_t size() const;
    Point at(size_t index) const;
    const Point& start() const { return rows.front(); }

    // Of the knobs that are searched or fixed.
    Settings settings_at(const Point& point) const;
};

// Needs no GPU. Throws UserError if the file cannot be read as a kernel, or a given value has no place.
Space plan_space(const std::string& source, const CompileOptions& compile, const SpaceOptions& options);

// For a space of one point.
Message why_nothing_to_tune(const Space& space);

// At the commas and blanks outside brackets and quotes.
std::vector<std::string> split_values(const std::string& list);

// "block_M=128 stages=3", in the order of the parameters.
std::string settings_text(const Space& space, const Settings& settings);

}  // namespace warpglass::tune
