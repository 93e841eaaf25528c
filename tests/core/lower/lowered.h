// A kernel written as tile IR, and what some passes make of it.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/ir/thread.h"
#include "core/lower/context.h"

namespace warpglass {

class Lowered {
public:
    // `text` is a program without its first line.
    explicit Lowered(const std::string& text, Arch arch = Arch::sm_90a, Rules rules = {});

    Lowered& after(const std::vector<Pass>& passes);

    // All the passes that the schedule needs first.
    Lowered& laid_out();

    const tile::Kernel& kernel() const { return program_.kernels.front(); }
    const Storage& storage(const std::string& buffer) const;
    Context context() { return {target_of(arch_), rules_, text_, remarks_}; }

    // The statements, after a newline and four columns in, so that they match a raw string. An outline leaves
    // out the plans and the layouts.
    std::string body() const;
    std::string outline() const;

    // What the path says, and then the diagnostics.
    std::vector<std::string> said() const;

    // With its shared memory allocated, and no barriers yet.
    thread::Kernel generated();

private:
    std::string text_;
    Arch arch_;
    Rules rules_;
    tile::Program program_;
    Remarks remarks_;
};

inline auto says(const std::string& words) {
    return testing::Contains(testing::HasSubstr(words));
}

// A multiply of `blocks` tiles over 4 steps. `loop_end` follows the gemm.
std::string gemm_program(const std::string& blocks = "1, 1, 1", int stages = 4,
                         const std::string& loop_end = "");

}  // namespace warpglass
