// The files of the modules that a kernel imports: how they are read, and whether they have changed since.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace warpglass {

// What an editor holds of files, by path. It is read in their place.
using UnsavedModules = std::map<std::string, std::string>;

// Each path at which a module was looked for, with a hash of its bytes, or nothing if no file was there.
using ModuleFiles = std::map<std::string, std::optional<size_t>>;

// The bytes, or nothing if there is no such file. Either way the path is noted in `seen`.
std::optional<std::string> read_module(const std::string& path, const UnsavedModules& unsaved,
                                       ModuleFiles& seen);

// Whether reading them again would give the same.
bool are_current(const ModuleFiles& seen, const UnsavedModules& unsaved);

// Whether one of them is this file, by any name or link.
bool holds_file(const ModuleFiles& seen, const std::string& path);

}  // namespace warpglass
