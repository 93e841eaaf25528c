// The smallest kernel that uses a row. It is compiled before it is offered, so the claim is never a guess.
#pragma once

#include <optional>
#include <string>

#include "core/isa/catalogue.h"
#include "core/support/message.h"
#include "core/support/progress.h"

namespace warpglass::atlas {

struct RowKernel {
    std::string file_name;
    std::string text;  // empty where no kernel gets the row
    Arch arch = Arch::sm_90a;

    Message why_not;
    const Instruction* instead = nullptr;  // what the compiler takes for the same work, if anything
};

// It is for the `wanted` target where that gets the row, else for the oldest that does. Throws only
// Cancelled.
RowKernel kernel_for(const Instruction& row, std::optional<Arch> wanted = {}, const Progress& progress = {});

}  // namespace warpglass::atlas
