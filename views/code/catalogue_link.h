// Finds the catalogue's row for an opcode that someone else spelt.
#pragma once

#include <QString>

#include "core/isa/catalogue.h"

namespace warpglass::views {

// PTX lets most modifiers come in any order, and some be left out. Null if no row is this instruction.
const Instruction* catalogueRowFor(const QString& opcode);

}  // namespace warpglass::views
