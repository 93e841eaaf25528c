// Lets several benchmarks share one GPU: they prepare and judge side by side, and time one at a time.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "core/device/service/device_memory.h"
#include "core/device/toolkit.h"
#include "core/support/diagnostic.h"

namespace warpglass {

// Waits for the file that WARPGLASS_TIMING_LOCK names, if it names one, and holds it while the result lives.
inline Release take_timing_lock() {
    const std::string path = environment("WARPGLASS_TIMING_LOCK");
    if (path.empty()) {
        return {};
    }
    const int file = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    while (file < 0 || flock(file, LOCK_EX) != 0) {
        if (file < 0 || errno != EINTR) {
            refuse(Code::usage, {}, say("`{0}`, which WARPGLASS_TIMING_LOCK names, cannot be locked.", path));
        }
    }
    return {nullptr, [file](void*) { close(file); }};
}

}  // namespace warpglass
