// The tensor-core and copy instructions that two compilers make of each line of one kernel.
#pragma once

#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/ptx/module.h"

namespace warpglass {

// Such as `cp.async.bulk`, if the instruction multiplies matrices or moves data. Else it is empty.
std::string_view family_of_opcode(std::string_view opcode);

struct LineInstructions {
    int line = 0;            // 0 for those that the other compiler gives no line of the file
    std::string operations;  // as our path names them
    std::vector<std::string> ours;
    std::vector<std::string> theirs;
};

// In the order of the lines, with line 0 last. `file` is what the module calls the report's text.
std::vector<LineInstructions> instructions_by_line(const Report& report, const ptx::Module& module,
                                                   const std::string& file);

}  // namespace warpglass
