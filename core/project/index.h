// The kernels of a folder, and how each fares when it is opened with nothing typed.
#pragma once

#include <string>
#include <vector>

#include "core/driver/compile.h"

namespace warpglass::projects {

struct Kernel {
    std::string name;
    int line = 0;
};

struct File {
    std::string path;
    std::vector<Kernel> kernels;
};

struct Index {
    std::vector<File> files;  // every Python file, by path
    bool is_complete = true;
};

// These read and parse, and evaluate nothing. They throw only Cancelled.
File index_file(const std::string& path);
Index index_folder(const std::string& root, const Progress& progress);

enum class Health : uint8_t { compiles, assumed, warns, refused };

struct KernelState {
    Health health = Health::compiles;
    Message reason;  // unless it simply compiles
};

KernelState state_of(const Report& report);
KernelState check_kernel(const std::string& path, const std::string& kernel, Arch arch,
                         const Progress& progress);

}  // namespace warpglass::projects
