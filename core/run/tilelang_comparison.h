// Our code for a kernel beside that of the user's installed TileLang. Both run on the simulator, from the
// same inputs, and the same reference judges both.
#pragma once

#include <string>
#include <vector>

#include "core/driver/recorded_call.h"
#include "core/run/line_instructions.h"
#include "core/run/run.h"

namespace warpglass {

struct ComparisonOptions {
    std::string file;  // of the report, if it has one. TileLang gets a copy of a text that is not saved
    std::string python = "python3";
    std::string folder;  // that keeps TileLang's CUDA, PTX and launches. Default: one in the cache
    RunOptions run;
};

struct TileLangComparison {
    RecordedCall call;  // its launches start from the tensors of this run
    std::vector<LineInstructions> lines;
    RunReport ours;
    RunReport theirs;  // it has no tensors if it never started
    std::string
        their_file;  // that the spans of its diagnostics are in; empty if they are in the report's text
};

// The report must have compiled. Throws Cancelled, and UserError: `missing-tool` without Python or TileLang.
TileLangComparison compare_with_tilelang(const Report& report, const ComparisonOptions& options);

}  // namespace warpglass
