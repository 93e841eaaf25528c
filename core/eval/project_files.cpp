#include "core/eval/project_files.h"

#include <algorithm>
#include <deque>
#include <filesystem>

namespace warpglass {
namespace {

namespace fs = std::filesystem;

bool has_entry(const fs::path& folder, const char* name) {
    std::error_code error;
    return fs::exists(folder / name, error);
}

fs::path whole_path(const std::string& folder) {
    std::error_code error;
    const fs::path path = fs::absolute(folder, error).lexically_normal();
    return path.has_filename() ? path : path.parent_path();
}

// The folder that holds the package, where the importing module itself lies within that package.
std::string root_of_package(const std::string& folder, const std::string& module) {
    const std::string package = module.substr(0, module.find('.'));
    for (fs::path inner = whole_path(folder); inner.has_relative_path(); inner = inner.parent_path()) {
        if (!package.empty() && inner.filename() == package) {
            return inner.parent_path();
        }
    }
    return folder;
}

}  // namespace

std::string project_root_of(const std::string& folder) {
    for (fs::path outer = whole_path(folder); outer.has_relative_path(); outer = outer.parent_path()) {
        if (has_entry(outer, "pyproject.toml") || has_entry(outer, "setup.py") || has_entry(outer, ".git")) {
            return outer;
        }
    }
    return {};
}

std::string import_root_of(const std::string& folder) {
    fs::path root = whole_path(folder);
    while (root.has_relative_path() && has_entry(root, "__init__.py")) {
        root = root.parent_path();
    }
    return root;
}

std::vector<std::string> places_of_module(const std::string& module, const std::string& own_folder,
                                          const std::string& main_folder, Reach reach) {
    const size_t dots = std::min(module.find_first_not_of('.'), module.size());
    std::string relative = module.substr(dots);
    std::ranges::replace(relative, '.', '/');
    for (size_t level = 1; level < dots; ++level) {
        relative.insert(0, "../");
    }
    std::vector<std::string> folders{
        own_folder, main_folder, reach >= Reach::package ? root_of_package(own_folder, module) : own_folder};
    if (const std::string root = reach == Reach::project && dots == 0 ? project_root_of(own_folder) : "";
        !root.empty()) {
        folders.insert(folders.end(), {root, root + "/src"});
    }
    std::vector<std::string> files;
    for (const std::string& folder : folders) {
        for (const char* ending : {".py", "/__init__.py"}) {
            // One file has many spellings, and modules that import each other must meet under one.
            files.push_back(fs::path(folder + "/" + relative + ending).lexically_normal());
        }
    }
    return files;
}

bool for_each_python_file(const std::string& root, bool with_subfolders, const Progress& progress,
                          const std::function<bool(const std::string& path)>& visit) {
    size_t seen = 0;
    for (std::deque<fs::path> folders{root}; !folders.empty(); folders.pop_front()) {
        std::vector<fs::directory_entry> entries;
        std::error_code error;
        for (fs::directory_iterator entry(folders.front(), error);
             !error && entry != fs::directory_iterator(); entry.increment(error)) {
            if (++seen > most_project_entries) {
                return false;
            }
            if (!entry->path().filename().string().starts_with('.')) {
                entries.push_back(*entry);
            }
        }
        std::ranges::sort(entries);
        for (const fs::directory_entry& entry : entries) {
            progress.stop_if_cancelled();
            if (entry.is_directory(error)) {
                if (with_subfolders && !entry.is_symlink(error) && !has_entry(entry, "pyvenv.cfg") &&
                    !has_entry(entry, "conda-meta")) {
                    folders.push_back(entry);
                }
            } else if (entry.path().extension() == ".py" && !visit(entry.path())) {
                return true;
            }
        }
    }
    return true;
}

}  // namespace warpglass
