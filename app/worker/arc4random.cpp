#include <unistd.h>

#include <cstdint>
#include <cstdlib>

// The static C++ library refers to arc4random, which alone would make a program need glibc 2.36.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" uint32_t __wrap_arc4random() {
    uint32_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) {
        std::abort();
    }
    return bits;
}
