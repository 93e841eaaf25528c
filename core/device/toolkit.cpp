#include "core/device/toolkit.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

namespace warpglass {
namespace {

using Paths = std::vector<std::string>;

constexpr std::array cuda_majors{13, 12};

void append(Paths& paths, const Paths& more) {
    paths.insert(paths.end(), more.begin(), more.end());
}

// Relative entries are left out: a folder of kernels from a stranger must not supply our libraries.
Paths folders_in(const char* variable) {
    const std::string list = environment(variable);
    Paths folders;
    for (size_t start = 0; start < list.size();) {
        const size_t end = std::min(list.find(':', start), list.size());
        if (list[start] == '/') {
            folders.push_back(list.substr(start, end - start));
        }
        start = end + 1;
    }
    return folders;
}

std::string prefix_of(std::string program) {
    for (int level = 0; level < 2; ++level) {
        program.erase(std::min(program.rfind('/'), program.size()));
    }
    return program;
}

// The folders above `bin` of each such program on PATH, and of what each links to.
Paths prefixes_on_path(const std::string& program) {
    Paths prefixes;
    for (const std::string& folder : folders_in("PATH")) {
        for (const std::string& path : paths_matching(folder, program)) {
            prefixes.push_back(prefix_of(path));
            std::array<char, PATH_MAX> resolved{};
            if (realpath(path.c_str(), resolved.data()) != nullptr) {
                prefixes.push_back(prefix_of(resolved.data()));
            }
        }
    }
    return prefixes;
}

// Folders that hold `lib` or `bin`, best first: toolkits, what ./run unpacked, then Python's wheels.
Paths toolkit_roots() {
    Paths roots = folders_in("CUDA_HOME");
    append(roots, folders_in("CUDA_PATH"));
    roots.emplace_back("/usr/local/cuda");
    append(roots, paths_matching("/usr/local", "cuda-*"));
    roots.emplace_back("/opt/cuda");
    append(roots, prefixes_on_path("nvcc"));
    append(roots, paths_matching(user_folder("XDG_DATA_HOME", ".local/share"), "warpglass/nvidia/*"));

    Paths pythons = folders_in("VIRTUAL_ENV");
    append(pythons, folders_in("CONDA_PREFIX"));
    append(pythons, prefixes_on_path("python3"));
    append(pythons, paths_matching(environment("HOME"), ".local"));
    pythons.emplace_back("/usr/local");
    for (const std::string& python : pythons) {
        roots.push_back(python);
        append(roots, paths_matching(python, "lib/python3*/*-packages/nvidia/*"));
        append(roots, paths_matching(python, "lib/python3*/*-packages/triton/backends/nvidia"));
    }
    return roots;
}

}  // namespace

std::string environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

std::string user_folder(const char* variable, const std::string& under_home) {
    if (std::string chosen = environment(variable); chosen.starts_with('/')) {
        return chosen;
    }
    const std::string home = environment("HOME");
    return home.empty() ? "" : home + "/" + under_home;
}

Paths paths_matching(const std::string& folder, const std::string& pattern) {
    std::string escaped;
    for (const char letter : folder) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += letter;
    }
    Paths paths;
    glob_t found{};
    if (!folder.empty() && glob((escaped + "/" + pattern).c_str(), 0, nullptr, &found) == 0) {
        paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
        std::reverse(paths.begin(), paths.end());
    }
    globfree(&found);
    return paths;
}

Paths library_candidates(const std::string& name, const char* variable, int newest_major) {
    if (const std::string chosen = environment(variable); !chosen.empty()) {
        return {chosen};
    }
    Paths folders;
    for (const std::string& root : toolkit_roots()) {
        append(folders, {root + "/lib64", root + "/lib"});
    }
    append(folders, folders_in("LD_LIBRARY_PATH"));
    Paths files;
    Paths bare_names;
    for (const int major : cuda_majors) {
        if (major <= newest_major) {
            bare_names.push_back("lib" + name + ".so." + std::to_string(major));
        }
    }
    for (const std::string& folder : folders) {
        for (const std::string& file : bare_names) {
            append(files, paths_matching(folder, file));
        }
    }
    append(files, bare_names);
    return files;
}

Tool find_nvdisasm() {
    Paths candidates{environment("WARPGLASS_NVDISASM")};
    if (candidates.front().empty()) {
        for (const std::string& root : toolkit_roots()) {
            candidates.push_back(root + "/bin/nvdisasm");
        }
        for (const std::string& folder : folders_in("PATH")) {
            candidates.push_back(folder + "/nvdisasm");
        }
    }
    for (const std::string& path : candidates) {
        if (access(path.c_str(), X_OK) == 0) {
            return {.path = path};
        }
    }
    return {.missing = say("nvdisasm, which shows SASS, was not found. Run `warpglass-get-nvrtc` (in a "
                           "checkout, `./run`), or `pip install "
                           "nvidia-cuda-nvdisasm`, or give its path in WARPGLASS_NVDISASM.")};
}

}  // namespace warpglass
