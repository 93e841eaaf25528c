// Ways through tile IR.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass::tile {

std::vector<const Block*> child_blocks(const Statement& statement);
std::vector<Block*> child_blocks(Statement& statement);

// Parents before their children, in the order of the source.
void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit);
void change_each_statement(Block& block, const std::function<void(Statement&)>& change);

// These see the statement's own parts, not its children's. Region offsets count as expressions.
void for_each_region(Statement& statement, const std::function<void(Region&)>& visit);
void for_each_expr(Statement& statement, const std::function<void(Expr&)>& visit);
void for_each_expr(const Statement& statement, const std::function<void(const Expr&)>& visit);

// What a Let, For, Atomic, Shuffle or ForeignCall binds; null for the rest.
Var variable_bound_by(const Statement& statement);

bool is_collective(const Statement& statement);

// Of the author's own mbarriers and named barriers: whether it touches one, and whether it waits at one.
bool uses_barrier(const Statement& statement);
bool may_wait(const Statement& statement);

// An atomic that acquires or releases.
bool orders_memory(const Statement& statement);

// In the block or below it.
bool any_statement(const Block& block, const std::function<bool(const Statement&)>& test);

// An element, or the origin of a region, that a statement touches.
struct Access {
    BufferRef buffer;
    std::vector<Expr> indices;
    bool reads = false;
    bool writes = false;
};

std::vector<Access> own_accesses(const Statement& statement);
std::vector<Access> all_accesses(const Block& block);

// Whether any statement of the block reads, or writes, the buffer's memory.
bool reads(const Block& block, const BufferRef& buffer);
bool writes(const Block& block, const BufferRef& buffer);

std::string to_text(const Program& program);

// Throws InternalError if the program breaks a rule of tile.h.
void verify(const Program& program);

}  // namespace warpglass::tile
