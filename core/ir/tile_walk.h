// Ways through tile IR.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/ir/tile.h"
#include "core/ir/walk.h"

namespace warpglass::tile {

std::vector<const Block*> child_blocks(const Statement& statement);
std::vector<Block*> child_blocks(Statement& statement);

// Parents before their children, in the order of the source.
void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit);
void change_each_statement(Block& block, const std::function<void(Statement&)>& change);

// Each statement with the threads that reach it, not looking into Parallel loops.
void for_each_block_statement(const Block& block, ThreadRange threads,
                              const std::function<void(const Statement&, ThreadRange)>& visit);
void change_each_block_statement(Block& block, ThreadRange threads,
                                 const std::function<void(Statement&, ThreadRange)>& change);

// What `replace` gives is not looked into.
void replace_each_collective(Block& block, ThreadRange threads,
                             const std::function<Statement(Statement, ThreadRange)>& replace);

// Of a Gemm or an AsyncGemm; null for the rest.
Gemm* gemm_of(Statement& statement);
const Gemm* gemm_of(const Statement& statement);

// Null unless the kernel has a producer.
WarpRoles* roles_of(Kernel& kernel);
const WarpRoles* roles_of(const Kernel& kernel);

// What the author's threads run.
Block& consumer_of(Kernel& kernel);
const Block& consumer_of(const Kernel& kernel);

// The ring that it fills, waits for or releases.
std::optional<int> ring_of(const Statement& statement);

// These see the statement's own parts, not its children's. Region offsets count as expressions.
void for_each_region(Statement& statement, const std::function<void(Region&)>& visit);
void for_each_region(const Statement& statement, const std::function<void(const Region&)>& visit);
void for_each_expr(Statement& statement, const std::function<void(Expr&)>& visit);
void for_each_expr(const Statement& statement, const std::function<void(const Expr&)>& visit);

// What a Let, For, Atomic, Shuffle or ForeignCall binds; null for the rest.
Var variable_bound_by(const Statement& statement);

bool is_collective(const Statement& statement);

// The statement, or any within it.
bool mentions(const Statement& statement, const Var& variable);

void substitute_in(Block& block, const Var& variable, const Expr& value);

// A buffer never changes, so a pass that needs another scope or no alias replaces it.
void replace_buffers(Block& block, const std::map<BufferRef, BufferRef>& replacements);
void replace_buffers(Kernel& kernel, const std::map<BufferRef, BufferRef>& replacements);

// Of the author's own mbarriers and named barriers: whether it touches one, and whether it waits at one.
bool uses_barrier(const Statement& statement);
bool may_wait(const Statement& statement);

// Whether the author makes the blocks of a cluster meet, or reach into one another's shared memory.
bool reaches_peers(const Kernel& kernel);

// An atomic that acquires or releases.
bool orders_memory(const Statement& statement);

// In the block or below it.
bool any_statement(const Block& block, const std::function<bool(const Statement&)>& test);

// The statement, or any within it.
bool holds(const Statement& statement, const std::function<bool(const Statement&)>& test);

// An element, or the origin of a region, that a statement touches.
struct Access {
    BufferRef buffer;
    std::vector<Expr> indices;
    bool reads = false;
    bool writes = false;
};

std::vector<Access> own_accesses(const Statement& statement);
std::vector<Access> all_accesses(const Block& block);

// Of the buffer's memory.
int64_t count_accesses(const Block& block, const BufferRef& buffer);

std::set<BufferRef> written_tensors(const Kernel& kernel);

// Whether any statement of the block reads, or writes, the buffer's memory.
bool reads(const Block& block, const BufferRef& buffer);
bool writes(const Block& block, const BufferRef& buffer);

// Throws InternalError if the program breaks a rule of tile.h.
void verify(const Program& program);

}  // namespace warpglass::tile
