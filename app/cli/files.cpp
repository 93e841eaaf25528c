#include "app/cli/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "core/support/diagnostic.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_source_bytes = size_t{64} << 20;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

std::error_code write_directly(const std::string& path, std::string_view content) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr) {
        return last_error();
    }
    const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
    return std::fclose(file) == 0 && written ? std::error_code() : last_error();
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
        } else if (entry->path().extension() == ".py" && entry->is_regular_file(ignored)) {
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
    std::error_code error;
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    // A device, a pipe or a link must stay what it is.
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        error = write_directly(path, content);
    } else {
        const std::string draft = path + ".part" + std::to_string(getpid());
        error = write_directly(draft, content);
        if (!error) {
            if (fs::exists(status)) {
                fs::permissions(draft, status.permissions(), ignored);
            }
            fs::rename(draft, path, error);
        }
        fs::remove(draft, ignored);
    }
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

void check_distinct(const std::string& output, const std::string& source) {
    std::error_code ignored;
    if (fs::equivalent(output, source, ignored)) {
        refuse(Code::usage, {},
               say("`{0}` is the kernel's own file. Choose another name for the result.", output));
    }
}

}  // namespace warpglass::cli
