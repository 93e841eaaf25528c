// Where a name is defined, in its own file or in a module of the project. Nothing is evaluated.
#pragma once

#include <optional>
#include <string>

#include "core/eval/module_files.h"
#include "core/support/span.h"

namespace warpglass::projects {

// For the name at this place of `text`, which is the file at `path`. That may be empty.
std::optional<FileSpan> find_definition(const std::string& path, const std::string& text, int line,
                                        int column, const UnsavedModules& unsaved);

}  // namespace warpglass::projects
