// Checks a run against what its author meant: saved values, or a function in their own Python.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/run/run.h"

namespace warpglass::formula {

struct Formula {
    std::string path;
    std::string text;  // of that file, which a host behind a launcher need not have
    std::string function;
    std::string python = "python3";

    bool operator==(const Formula&) const = default;
};

struct Expectation {
    std::map<std::string, Tensor> values;  // by tensor; they come before the formula's
    std::optional<Formula> formula;
    std::optional<double> tolerance;  // absolute and relative, in place of the measured one

    bool empty() const { return values.empty() && !formula; }
};

// Sets what a run needs for `check`. Throws a `usage` UserError for values of a tensor that it lacks.
void prepare(const Report& report, const Expectation& expectation, RunOptions& options);

// Fills in `run.expected`, and adds an `unexpected` error for each tensor that differs. A run that met a
// fault is left as it is. `options` are those that it ran with. Throws only Cancelled.
void check(const Report& report, const RunOptions& options, const Expectation& expectation, RunReport& run);

}  // namespace warpglass::formula
