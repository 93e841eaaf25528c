#include "core/eval/module_files.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/syntax/source.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> bytes_of(const std::string& path, const UnsavedModules& unsaved) {
    std::error_code error;
    const uintmax_t size = fs::file_size(path, error);  // only a regular file has one
    if (error) {
        return std::nullopt;
    }
    for (const auto& [edited, bytes] : unsaved) {
        if (fs::equivalent(edited, path, error)) {
            return bytes;
        }
    }
    std::string bytes(std::min<uintmax_t>(size, max_source_bytes + 1), '\0');
    std::ifstream file(path, std::ios::binary);
    return file.read(bytes.data(), std::ssize(bytes)) ? std::optional(bytes) : std::nullopt;
}

std::optional<size_t> hash_of(const std::optional<std::string>& bytes) {
    return bytes ? std::optional(std::hash<std::string>()(*bytes)) : std::nullopt;
}

}  // namespace

std::optional<std::string> read_module(const std::string& path, const UnsavedModules& unsaved,
                                       ModuleFiles& seen) {
    std::optional<std::string> bytes = bytes_of(path, unsaved);
    seen.emplace(path, hash_of(bytes));
    return bytes;
}

bool are_current(const ModuleFiles& seen, const UnsavedModules& unsaved) {
    return std::ranges::all_of(
        seen, [&](const auto& module) { return hash_of(bytes_of(module.first, unsaved)) == module.second; });
}

bool holds_file(const ModuleFiles& seen, const std::string& path) {
    std::error_code ignored;
    return std::ranges::any_of(
        seen, [&](const auto& module) { return fs::equivalent(module.first, path, ignored); });
}

}  // namespace warpglass
