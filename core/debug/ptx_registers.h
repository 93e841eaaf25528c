// The registers of another compiler's kernel, which are its only variables.
#pragma once

#include <set>

#include "core/run/foreign_run.h"

namespace warpglass::debug {

struct PtxRegister {
    std::string name;  // with its %
    DType dtype =
        DType::uint32;  // as the statement that first writes it has it, since most are declared as bits
    ptx::RegisterSlot held;
    std::set<int> lines;  // that mention it
};

std::vector<PtxRegister> registers_in(const ForeignCode& code);

}  // namespace warpglass::debug
