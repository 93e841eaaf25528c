// Our code for a kernel beside that of the user's installed TileLang. Both run on the simulator, from the same
// inputs, and the same reference judges both.
#pragma once

#include <string>
#include <vector>

#include "core/run/run.h"

namespace warpglass {

struct ComparisonOptions {
    std::string file;  // of the report. Python reads it, so it must be saved
    std::string python = "python3";
    std::string folder;  // that keeps TileLang's CUDA, PTX and launches. Default: one in the cache
    RunOptions run;
};

// The tensor-core and copy instructions of one line. Line 0 has those that TileLang gives no line of the file.
struct LineInstructions {
    int line = 0;
    std::string operations;
    std::vector<std::string> ours;
    std::vector<std::string> theirs;
};

struct TileLangComparison {
    std::string compiler;  // "TileLang 0.1.16"
    std::string folder;
    std::vector<LineInstructions> lines;
    RunReport ours;
    RunReport theirs;        // it has no tensors if it never started
    std::string their_file;  // that the spans of its diagnostics are in: the kernel's, or TileLang's CUDA
};

// The report must have compiled. Throws Cancelled, and UserError: `missing-tool` without Python or TileLang.
TileLangComparison compare_with_tilelang(const Report& report, const ComparisonOptions& options);

}  // namespace warpglass
