// warpglass-worker: holds the driver, NVRTC and cuBLAS, and speaks on its standard input and output.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/device/protocol.h"
#include "core/device/service/service.h"
#include "core/run/remote_run.h"

namespace {

constexpr const char* help = R"(Runs kernels for warpglass, on the machine that has the GPU.
Usage: warpglass-worker

Options:
  -h,--help                   Print this help message and exit
  --version                   Print the version of its protocol and exit

`warpglass` and `warpglass-cli` start it, here or through a launcher such as `ssh box`, and speak to it on its
standard input and output. It must come from the same build as they do.
)";

}  // namespace

int main(int argument_count, char** arguments) {
    const std::string_view option = argument_count > 1 ? arguments[1] : "";
    if (option == "--version") {
        std::printf("%s%s\n", std::string(warpglass::wire::greeting).c_str(),
                    warpglass::wire::dialect().c_str());
        return 0;
    }
    if (argument_count > 1) {
        const bool asked = option == "-h" || option == "--help";
        std::fputs(help, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    std::signal(SIGPIPE, SIG_IGN);
    // Whatever a library or a kernel prints must not land in the protocol.
    const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // The driver's exit handlers would wait for a kernel that hangs.
    std::_Exit(warpglass::serve(STDIN_FILENO, output, warpglass::answer_simulation));
}
