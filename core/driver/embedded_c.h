// Has clang read a kernel's embedded C, and puts what it finds at the lines of the Python file.
#pragma once

#include <vector>

#include "core/driver/compile.h"

namespace warpglass {

// Only a GPU can run such a kernel, and nothing should run it unasked.
bool has_embedded_c(const Report& report);

// Of a report whose CUDA has been emitted. Without embedded C it starts no process.
std::vector<Diagnostic> check_embedded_c(const Report& report, const Progress& progress);

}  // namespace warpglass
