// The Python files of a project, and where its imports lead.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/support/progress.h"

namespace warpglass {

// The nearest folder, from this one up, that has a `pyproject.toml`, a `setup.py` or a `.git`. Empty if none
// has.
std::string project_root_of(const std::string& folder);

// The folder from which the package that holds this folder is imported.
std::string import_root_of(const std::string& folder);

// How far from the importing module's own folder an import is looked for.
enum class Reach : uint8_t { folder, package, project };

// The files that `import module` may mean, the likeliest first. `module` may start with dots.
std::vector<std::string> places_of_module(const std::string& module, const std::string& own_folder,
                                          const std::string& main_folder, Reach reach);

inline constexpr size_t most_project_entries = 50'000;

// Level by level, until `visit` gives false. Hidden folders, links to folders and virtual environments are
// left out. Returns false if there were more than `most_project_entries`.
bool for_each_python_file(const std::string& root, bool with_subfolders, const Progress& progress,
                          const std::function<bool(const std::string& path)>& visit);

}  // namespace warpglass
