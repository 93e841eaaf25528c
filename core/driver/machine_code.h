// What NVIDIA's compiler makes of a report's CUDA. It is slow beside `compile`, so it is asked for apart.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/driver/compile.h"

namespace warpglass {

enum class CodeForm : uint8_t { ptx, cubin, sass };

struct KernelResources {
    std::string kernel;
    int registers = 0;
    int spill_bytes = 0;
    int64_t shared_bytes = 0;
    int threads = 0;
    int blocks_per_multiprocessor = 0;
    double occupancy = 0;  // resident threads over the most that fit
};

struct MachineCode {
    std::string content;
    std::vector<int> cuda_lines;             // for each line of PTX or SASS, its line of the CUDA, or 0
    std::vector<KernelResources> resources;  // for cubin and sass
    std::string compiler;                    // "NVRTC 13.0"
    double seconds = 0;                      // that the compiler took when it made this
    bool cached = false;
    std::optional<Diagnostic> failure;  // what is missing and how to get it, or what went wrong
};

// Throws only Cancelled. Where NVRTC is missing, PTX comes from clang.
MachineCode make_machine_code(const Report& report, CodeForm form, const Progress& progress = {});

}  // namespace warpglass
