// Where NVIDIA's libraries and programs are on this machine. Nothing is loaded or started to find out.
#pragma once

#include <string>
#include <vector>

#include "core/device/machine.h"

namespace warpglass {

// Empty if it is not set.
std::string environment(const char* variable);

// The folder that an XDG variable names, else this one under the home folder; empty if there is neither.
std::string user_folder(const char* variable, const std::string& under_home);

// The paths that match a shell pattern within a folder, the last in the alphabet first.
std::vector<std::string> paths_matching(const std::string& folder, const std::string& pattern);

// What to give `dlopen` for a library such as "nvrtc", best first: the variable's value alone if it is set,
// else the files found, and last the bare names. A driver runs no code from a later major version of CUDA.
std::vector<std::string> library_candidates(const std::string& name, const char* variable, int newest_major);

Tool find_nvdisasm();

}  // namespace warpglass
