#include "core/device/service/printed_lines.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <sstream>

#include "core/support/diagnostic.h"

namespace warpglass {

PrintedLines::PrintedLines()
    : file_(memfd_create("printed", MFD_CLOEXEC)), earlier_output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    std::fflush(stdout);
    ensure(file_ >= 0 && dup2(file_, STDOUT_FILENO) >= 0, "no file can take what the kernel prints");
}

PrintedLines::~PrintedLines() {
    std::fflush(stdout);
    dup2(earlier_output_, STDOUT_FILENO);
    close(earlier_output_);
    close(file_);
}

std::vector<std::string> PrintedLines::take() const {
    std::fflush(stdout);
    std::string text(static_cast<size_t>(lseek(file_, 0, SEEK_CUR)), '\0');
    ensure(pread(file_, text.data(), text.size(), 0) == static_cast<ssize_t>(text.size()) &&
               lseek(file_, 0, SEEK_SET) == 0,
           "what the kernel printed cannot be read back");
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

}  // namespace warpglass
