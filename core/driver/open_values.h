// Values for the parameters that a file leaves open: those of a recorded run or of a call in its project, or
// else assumed ones.
#pragma once

#include <functional>

#include "core/driver/compile.h"

namespace warpglass {

struct OpenValues {
    Settings from_project;
    Settings assumed;
    std::string calling_file;  // that gave `from_project`; empty for a recorded run
};

using CompileWith = std::function<Report(const OpenValues&)>;

// `first` is the report without any. It is given back, with what stopped the search, if none is found that
// compiles. Otherwise `values` has those that were used, and the report warns of the assumed ones.
Report with_open_values(Report first, const CompileOptions& options, const CompileWith& compile,
                        OpenValues& values);

// Only a run needs the dynamic sizes and the scalar arguments. They change no code.
void assume_launch_values(Report& report, Severity severity);

std::vector<std::string> assumed_names(const Report& report);

// Nothing that leaves the tool rests on an assumed value. Throws UserError.
void refuse_assumed_values(const Report& report);

}  // namespace warpglass
