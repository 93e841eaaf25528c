// The kernels of layouts.py, and the lines of them that tests name.
#pragma once

#include <fstream>
#include <sstream>

#include "core/driver/compile.h"

namespace warpglass::layout_kernels {

inline constexpr int clear_line = 13;
inline constexpr int copy_a_line = 15;
inline constexpr int copy_b_line = 16;
inline constexpr int gemm_line = 17;
inline constexpr int store_line = 18;

inline std::string source() {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/tests/kernels/layouts.py").rdbuf();
    return text.str();
}

inline CompileOptions options(const std::string& kernel, const Settings& settings = {},
                              Arch arch = Arch::sm_80) {
    return {.kernel = kernel, .settings = settings, .arch = arch};
}

}  // namespace warpglass::layout_kernels
