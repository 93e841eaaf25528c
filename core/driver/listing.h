// Reads what NVIDIA's tools print: listings with line information, and ptxas's count of resources.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/driver/machine_code.h"

namespace warpglass {

// Code without its debugging directives. An inlined helper's code belongs to the line that calls it.
struct Listing {
    std::string text;
    std::vector<int> cuda_lines;  // for each line of `text`, or 0
};

Listing read_ptx(std::string_view ptx);

// The output of `nvdisasm -c -gi`.
Listing read_sass(std::string_view disassembly);

// `log` is that of `ptxas -v`.
KernelResources resources_of(const thread::Kernel& kernel, const Target& target, std::string_view log);

}  // namespace warpglass
