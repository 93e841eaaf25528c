// Finds the catalogue's row for an opcode that someone else spelt, and for the rows of a listing.
#pragma once

#include <QString>

#include "core/isa/catalogue.h"
#include "views/code/listing.h"

namespace warpglass::views {

// PTX lets most modifiers come in any order, and some be left out. Null if no row is this instruction.
const Instruction* catalogueRowFor(const QString& opcode);

// Links the opcodes, and in CUDA also the names of the functions that wrap one.
void linkInstructions(Listing& listing);

// Where an opcode stands for many rows, takes the one that the gemm of its source line uses.
void narrowLinks(Listing& listing, const Report& report);

// SASS has names of its own, so an instruction takes the link of the CUDA that it comes from.
void linkMachineInstructions(Listing& sass, const Listing& cuda);

}  // namespace warpglass::views
