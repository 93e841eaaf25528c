// The statements that all the threads of a block, or of a role, reach together.
#pragma once

#include "core/lower/site.h"

namespace warpglass {

thread::Block lower_block(const Site& site, const tile::Block& block,
                          const std::vector<const tile::Statement*>& left_out = {});

// A loop whose copies are issued ahead. `stop` reads no memory.
thread::Block lower_pipeline(const Site& site, const tile::Statement& statement, const Expr& start,
                             const Expr& stop);

// Binds a value that reads memory in a Step of its own, so that a barrier can go before it.
Expr settled(const Site& site, const std::string& name, const Expr& tile_value, thread::Block& code);

thread::Block lower_statements(const Site& site, const std::vector<const tile::Statement*>& statements);

// Those that the loop issues ahead by itself, with no producer.
std::vector<const tile::Statement*> own_staged_copies(const Lowering& lowering, const tile::Statement& loop);

}  // namespace warpglass
