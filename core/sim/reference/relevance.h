// Which values of a program decide what it does: a branch, an address, a wait, an assert or a printed line.
// The others are only results, and a block can be checked without computing them.
#pragma once

#include <set>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass::reference {

// Variables, and buffers that own memory.
using Holders = std::set<const void*>;

// What the expression reads, its indices included.
void add_holders(const Expr& expr, Holders& holders);

// The operand that the statement stores or binds. Null if it has none.
Expr carried_value(const tile::Statement& statement);

// With the statements that give them. A buffer counts whole, and at all times.
Holders find_deciding_values(const tile::Program& program);

// Those for which a tensor's values or a scalar argument may decide which elements are written.
Holders find_buffers_placed_by_data(const tile::Program& program, bool or_by_scalar_arguments);

struct SpareMultiplies {
    std::set<int> lines;            // on which no gemm's result decides anything
    std::set<int> dependent_lines;  // of the statements that take such a result, at any remove
};

SpareMultiplies find_spare_multiplies(const tile::Program& program);

}  // namespace warpglass::reference
