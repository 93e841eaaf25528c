// Tells matrix instructions from others, by their spelling.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::clang_reader {

// The opcodes in the text of an asm statement that multiply or move matrices, in order.
std::vector<std::string> matrix_opcodes_in(std::string_view assembly);

// Whether a function of nvcuda::wmma by this name is such an instruction.
bool is_wmma_instruction(std::string_view function);

}  // namespace warpglass::clang_reader
