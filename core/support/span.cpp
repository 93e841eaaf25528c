#include "core/support/span.h"

#include <map>
#include <mutex>

namespace warpglass {
namespace {

struct NumberedFiles {
    std::mutex mutex;
    std::map<uint32_t, std::string> paths;
};

NumberedFiles& numbered_files() {
    static NumberedFiles files;
    return files;
}

}  // namespace

uint32_t number_of_file(const std::string& path) {
    NumberedFiles& files = numbered_files();
    const std::scoped_lock lock(files.mutex);
    auto number = static_cast<uint32_t>(std::hash<std::string>()(path));
    while (number == 0 || files.paths.try_emplace(number, path).first->second != path) {
        ++number;
    }
    return number;
}

std::optional<FileSpan> imported_place(const Span& span) {
    NumberedFiles& files = numbered_files();
    const std::scoped_lock lock(files.mutex);
    const auto& [file, line, column, end_line, end_column] = span.imported;
    const auto found = files.paths.find(file);
    if (found == files.paths.end()) {
        return std::nullopt;
    }
    return FileSpan{found->second, {line, column, end_line, end_column}};
}

}  // namespace warpglass
