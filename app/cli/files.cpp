#include "app/cli/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>

#include "core/support/diagnostic.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_source_bytes = size_t{64} << 20;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

// Closes the file.
std::error_code fill(std::FILE* file, std::string_view content) {
    // Pipes and devices cannot be synced, and say so with EINVAL.
    const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                         std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
    const std::error_code error = written ? std::error_code() : last_error();
    return std::fclose(file) == 0 || error ? error : last_error();
}

std::error_code write_directly(const fs::path& path, std::string_view content) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    return file == nullptr ? last_error() : fill(file, content);
}

std::error_code write_by_renaming(const fs::path& path, std::string_view content) {
    std::error_code ignored;
    const fs::file_status earlier = fs::status(path, ignored);
    // Renaming asks only the folder, and would replace a file that is protected.
    if (fs::exists(earlier) && access(path.c_str(), W_OK) != 0) {
        return last_error();
    }
    const fs::path draft = path.parent_path() / (".warpglass-" + std::to_string(std::random_device()()));
    std::FILE* file = std::fopen(draft.c_str(), "wbx");
    if (file == nullptr) {
        return last_error();
    }
    if (fs::exists(earlier)) {
        fs::permissions(draft, earlier.permissions(), ignored);
    }
    std::error_code error = fill(file, content);
    if (!error) {
        fs::rename(draft, path, error);
    }
    fs::remove(draft, ignored);
    return error;
}

// The file that a new one may be renamed over. A link must stay a link, a device or a pipe what it is, and
// a descriptor such as /dev/stdout must stay open on what we write.
std::optional<fs::path> renaming_target(fs::path path) {
    std::error_code ignored;
    if (const fs::file_type type = fs::status(path, ignored).type();
        type != fs::file_type::regular && type != fs::file_type::not_found) {
        return std::nullopt;
    }
    for (; fs::is_symlink(path, ignored); path = path.parent_path() / fs::read_symlink(path, ignored)) {
        if (fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) {
            return std::nullopt;
        }
    }
    return path;
}

}  // namespace

std::string read_source(const std::string& path) {
    std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
    std::error_code error = file == nullptr ? last_error() : std::error_code();
    std::string content;
    std::array<char, size_t{64} << 10> chunk;
    while (!error && std::feof(file) == 0 && content.size() < most_source_bytes) {
        content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
        error = std::ferror(file) != 0 ? last_error() : error;
    }
    if (file != nullptr && file != stdin) {
        std::fclose(file);
    }
    if (error) {
        refuse(Code::usage, {}, say("`{0}` cannot be read: {1}.", path, error.message()));
    }
    return content;
}

std::string folder_of(const std::string& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored).parent_path();
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<std::string> python_files_under(const std::string& folder) {
    std::vector<std::string> files;
    std::error_code error;
    std::error_code ignored;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_directory(ignored) && access(entry->path().c_str(), R_OK | X_OK) != 0) {
            files.push_back(entry->path().string());  // to be reported as unreadable
        } else if (entry->path().extension() == ".py" &&
                   (entry->is_regular_file(ignored) || !entry->exists(ignored))) {
            files.push_back(entry->path().string());
        }
    }
    if (error) {
        refuse(Code::usage, {}, say("`{0}` cannot be read: {1}.", folder, error.message()));
    }
    std::sort(files.begin(), files.end());
    return files;
}

void make_folder(const std::string& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) {
        refuse(Code::usage, {}, say("The folder `{0}` cannot be made: {1}.", path, error.message()));
    }
}

void write_file(const std::string& path, std::string_view content) {
    const std::optional<fs::path> target = renaming_target(path);
    const std::error_code error =
        target ? write_by_renaming(*target, content) : write_directly(path, content);
    if (error) {
        refuse(Code::usage, {}, say("`{0}` cannot be written: {1}.", path, error.message()));
    }
}

void check_rewritable(const std::string& path) {
    if (path == "-") {
        refuse(Code::usage, {}, say("Standard input cannot be written back. Name the file."));
    }
    if (access(path.c_str(), W_OK) != 0) {
        refuse(Code::usage, {}, say("`{0}` cannot be written: {1}.", path, last_error().message()));
    }
}

bool is_same_file(const std::string& output, const std::string& source) {
    std::error_code ignored;
    return fs::is_regular_file(output, ignored) &&
           fs::equivalent(output, source == "-" ? "/dev/stdin" : source, ignored);
}

}  // namespace warpglass::cli
