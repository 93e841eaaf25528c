// A PTX kernel under test, of which only the body is written.
#pragma once

#include <string>
#include <vector>

#include "core/ptx/translation.h"

namespace warpglass::ptx {

using Faults = std::vector<std::string>;  // such as "race@3"
using Numbers = std::vector<uint32_t>;

struct Outcome {
    Faults faults;
    std::string message;  // of the first
    Numbers out;
    std::vector<std::string> printed;
};

// The body starts on line 1. It has the registers %p0-7, %h0-7, %r0-39 and %d0-7, the shared words `tile` and
// the mbarriers `bar`. %t is the thread, %b the block, %in and %out the tensors, %mine the thread's own word
// of `Out`, and %own that of `tile`. `In` counts up from 0, and `map` describes it.
struct Kernel {
    std::string body;
    int threads = 32;
    Extents grid{1, 1, 1};
    Extents cluster{1, 1, 1};
    std::string declarations;  // on one line
    std::string map = R"("box": [2, 32])";

    static constexpr int words = 256;  // of `In`, `Out` and `tile`

    std::string text() const;
    Launch launch() const;
    Outcome run(int64_t budget = 1 << 22) const;

    // With one piece of the body replaced.
    Kernel with(const std::string& piece, const std::string& replacement) const;
};

Outcome run_text(const std::string& text, const Launch& launch, int64_t budget);

void expect_gives(const Kernel& kernel, const Numbers& wanted);

// `Out` where each thread has written this, and the rest is 0.
Numbers each_thread(int threads, const std::function<uint32_t(uint32_t)>& value);

}  // namespace warpglass::ptx
