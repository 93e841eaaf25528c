// A function's basic blocks, and what its registers are used for.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "core/ptx/module.h"

namespace warpglass::ptx {

// The statements [first, end). It goes on to `end` unless its last statement always leaves.
struct BasicBlock {
    int first = 0;
    int end = 0;
    bool falls_through = true;
};

struct RegisterUse {
    int mentions = 0;
    int block = 0;
    int last = 0;                 // statement
    bool is_passing = false;      // it lives within one basic block, so its slot can be used again
    bool holds_products = false;  // it is a wgmma's accumulator, or a copy of one
};

struct Flow {
    // Those that can be reached. Each comes before those that follow it, but for loops, so that a warp whose
    // earliest lanes run first comes together again.
    std::vector<BasicBlock> blocks;
    std::unordered_map<int, RegisterUse> registers;  // by symbol
};

Flow flow_of(const Module& module, const Function& function);

// "ld", "global" and "f32" for `ld.global.f32`.
std::vector<std::string_view> words_of(std::string_view opcode);

// "ld" for `ld.global.f32`.
std::string_view family_of(const Statement& statement);

// Those that its opcode names, in their order.
std::vector<Type> types_of(const Statement& statement);

// Calls `visit(symbol)` for each declared name in it.
void for_each_symbol(const Operand& operand, const std::function<void(int)>& visit);

}  // namespace warpglass::ptx
