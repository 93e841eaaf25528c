// One compile by NVRTC: what is asked, and what comes back.
#pragma once

#include <optional>
#include <string>

#include "core/isa/target.h"

namespace warpglass {

struct BuildRequest {
    std::string cuda;
    Arch arch = Arch::sm_90a;
    bool cubin = false;      // else PTX
    bool line_info = false;  // with `.loc` lines, or a cubin's line table
    bool use_cache = true;
    // Set where the CUDA is a user's file: the folder of its own headers. Errors are then theirs, with lines.
    std::optional<std::string> users_folder;
};

struct Build {
    std::string code;
    std::string log;       // for a cubin, with ptxas's count of registers and spills
    std::string compiler;  // "NVRTC 13.0"
    double seconds = 0;    // that NVRTC took when it made this
    bool cached = false;
};

}  // namespace warpglass
