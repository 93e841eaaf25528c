// Reading kernels and writing results. A failure is a `usage` UserError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::cli {

// "-" is standard input. Of a file far past the compiler's limit, only the start is read.
std::string read_source(const std::string& path);

std::string folder_of(const std::string& path);
bool is_folder(const std::string& path);

// In order of their paths, leaving out hidden folders.
std::vector<std::string> python_files_under(const std::string& folder);

void make_folder(const std::string& path);

// A failed write leaves an earlier file as it was. One that succeeds leaves its permissions, and a link
// stays a link.
void write_file(const std::string& path, std::string_view content);

// Refuses standard input, and a file that may not be written.
void check_rewritable(const std::string& path);

// Whether writing `output` would destroy `source`, which is "-" for standard input.
bool is_same_file(const std::string& output, const std::string& source);

}  // namespace warpglass::cli
