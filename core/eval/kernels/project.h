// The files of the project around a kernel that may call it.
#pragma once

#include <string>
#include <vector>

#include "core/eval/front_end.h"

namespace warpglass::eval {

// The folder from which the kernel's package is imported.
std::string import_root_of(const std::string& folder);

// The few nearest that spell the kernel's name. A project is the folder that has a `pyproject.toml`, a
// `setup.py` or a `.git`; without one it is the kernel's package, or else only its own folder.
std::vector<std::string> possible_callers(const FrontEndOptions& options);

}  // namespace warpglass::eval
