// warpglass-worker: holds the driver, NVRTC and cuBLAS, and speaks on its standard input and output.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "core/device/service/service.h"
#include "core/report/remote_run.h"

int main(int argument_count, char** /*arguments*/) {
    if (argument_count > 1) {
        std::fputs("warpglass-worker takes no arguments: warpglass and warpglass-cli start it.\n", stderr);
        return 2;
    }
    std::signal(SIGPIPE, SIG_IGN);
    // Whatever a library or a kernel prints must not land in the protocol.
    const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // The driver's exit handlers would wait for a kernel that hangs.
    std::_Exit(warpglass::serve(STDIN_FILENO, output, warpglass::answer_simulation));
}
