#include "core/eval/kernels/project.h"

#include <algorithm>
#include <deque>
#include <filesystem>

namespace warpglass::eval {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_callers = 6;
constexpr size_t most_project_entries = 20'000;

bool has_entry(const fs::path& folder, const char* name) {
    std::error_code error;
    return fs::exists(folder / name, error);
}

fs::path absolute_folder(const std::string& folder) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(folder, error), error);
}

fs::path project_of(const fs::path& folder) {
    for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
        if (has_entry(outer, "pyproject.toml") || has_entry(outer, "setup.py") || has_entry(outer, ".git")) {
            return outer;
        }
    }
    fs::path package;
    for (fs::path outer = folder; outer.has_relative_path() && has_entry(outer, "__init__.py");
         outer = outer.parent_path()) {
        package = outer;
    }
    return package;
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error);
         !error && entry != fs::directory_iterator() && entries.size() < most_project_entries;
         entry.increment(error)) {
        entries.push_back(*entry);
    }
    std::ranges::sort(entries);
    return entries;
}

}  // namespace

std::string import_root_of(const std::string& folder) {
    fs::path root = absolute_folder(folder);
    while (root.has_relative_path() && has_entry(root, "__init__.py")) {
        root = root.parent_path();
    }
    return root;
}

std::vector<std::string> possible_callers(const FrontEndOptions& options) {
    const fs::path own = absolute_folder(options.folder);
    const fs::path project = project_of(own);
    std::deque<fs::path> folders{own};
    if (!project.empty() && project != own) {
        folders.push_back(project);
    }
    std::vector<std::string> callers;
    for (size_t seen = 0; !folders.empty() && seen < most_project_entries && callers.size() < most_callers;
         folders.pop_front()) {
        options.progress.stop_if_cancelled();
        for (const fs::directory_entry& entry : entries_of(folders.front())) {
            ++seen;
            std::error_code error;
            ModuleFiles unwatched;
            const fs::path& path = entry.path();
            if (path.filename().string().starts_with('.')) {
                continue;
            }
            if (entry.is_directory(error) && !entry.is_symlink(error) && !project.empty() && path != own &&
                !has_entry(path, "pyvenv.cfg")) {
                folders.push_back(path);
            } else if (path.extension() == ".py" && callers.size() < most_callers &&
                       read_module(path, options.unsaved_modules, unwatched)
                               .value_or("")
                               .find(options.kernel) != std::string::npos) {
                callers.push_back(path);
            }
        }
    }
    return callers;
}

}  // namespace warpglass::eval
