#include <sys/resource.h>
#include <clang/Basic/Version.inc>

#include <cstdio>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "app/clang_reader/invocation.h"

namespace {

constexpr const char* usage = R"(usage:
  warpglass-clang index [PATH] < CUDA   outline, definitions and matrix instructions, as JSON
  warpglass-clang ptx ARCH < CUDA       PTX with line directives
  warpglass-clang version
)";

// The newest target that clang 19 knows. It decides which side of `#if __CUDA_ARCH__` is read.
constexpr const char* index_arch = "sm_90a";

// A file whose macros or templates grow without end costs this process, and not the machine.
constexpr rlimit memory_limit{4UL << 30, 4UL << 30};

std::string read_input() {
    return {std::istreambuf_iterator<char>(std::cin), {}};
}

}  // namespace

int main(int argc, char** argv) {
    using namespace warpglass::clang_reader;
#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes
    setrlimit(RLIMIT_DATA, &memory_limit);
#endif
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::string command = words.empty() ? "" : words[0];
    if (command == "version" && words.size() == 1) {
        std::puts("clang " CLANG_VERSION_STRING);
        return 0;
    }
    if (command == "index" && words.size() <= 2) {
        return print_index({read_input(), words.size() == 2 ? words[1] : "kernel.cu", index_arch});
    }
    if (command == "ptx" && words.size() == 2) {
        return print_ptx({read_input(), "kernel.cu", words[1]});
    }
    std::fputs(usage, stderr);
    return 2;
}
