// Ways through thread IR.
#pragma once

#include <functional>
#include <vector>

#include "core/ir/thread.h"
#include "core/ir/walk.h"

namespace warpglass::thread {

std::vector<const Block*> child_blocks(const Statement& statement);
std::vector<Block*> child_blocks(Statement& statement);

// Parents before their children, in order.
void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit);
void change_each_statement(Block& block, const std::function<void(Statement&)>& change);

// Whether the statement, or one inside it, passes the test.
bool holds(const Statement& statement, const std::function<bool(const Statement&)>& test);

// The statement's own expressions, the indices of its addresses included.
void for_each_expr(const Statement& statement, const std::function<void(const Expr&)>& visit);

// bar.sync for exactly these threads, with its number still to be given. One thread alone needs none.
Block barrier_for(ThreadRange threads, Span span);

struct Access {
    Address address;
    bool writes = false;
    bool async_proxy = false;  // by TMA or wgmma, not by the thread's own loads and stores
};

// What the statement itself touches, in any scope. A TensorCopy's tensor is not listed.
std::vector<Access> own_accesses(const Statement& statement);

}  // namespace warpglass::thread
