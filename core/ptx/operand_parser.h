// Operands and constant expressions (PTX manual, "Constants" and "Instruction Operands").
#pragma once

#include "core/ptx/lexer.h"
#include "core/ptx/module.h"

namespace warpglass::ptx {

// Its names are not resolved. In a call, parentheses make a list.
Operand parse_operand(Lexer& tokens, bool in_call = false);

// A literal from 0 to `most`.
int64_t parse_count(Lexer& tokens, int64_t most);

}  // namespace warpglass::ptx
