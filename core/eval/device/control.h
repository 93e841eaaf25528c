// Branches and loops that run on the device.
#pragma once

#include "core/eval/conversions.h"
#include "core/eval/device/builder.h"

namespace warpglass::eval {

using Compute = std::function<Value()>;
using Fill = std::function<void()>;
using LoopBody = std::function<void(const std::vector<Expr>& indices)>;

void branch_on_device(Interpreter& in, const Expr& condition, const Fill& then_side, const Fill& else_side);

// An `if` that is left out where its condition is constant.
void when(Interpreter& in, const Expr& condition, const Fill& body);

// `a if condition else b`, `first and rest`, `first or rest`. An effect happens only on the side that is
// taken.
Value choose_on_device(Interpreter& in, const Expr& condition, const Compute& then_side,
                       const Compute& else_side);
Value connect_on_device(Interpreter& in, bool is_and, const Expr& first, const Compute& rest);

void set_step(Interpreter& in, Loop& loop, const Value& step);

// Indices without a name in `names` get one.
void build_loop(Interpreter& in, const Loop& loop, const std::vector<std::string>& names,
                const LoopBody& body);
void loop_on_device(Interpreter& in, const Loop& loop, const Node& target, const Fill& body);

// False, with the condition's value in `decided`, if the loop belongs to compile time.
bool while_on_device(Interpreter& in, const Compute& test, bool endless, Value& decided, const Fill& body);

void leave_device_loop(Interpreter& in, bool continues);

// parallel.cpp: emits the loop, merged with those directly within it.
void emit_parallel(Interpreter& in, tile::Parallel loop, std::string_view operation);

tile::Statement as_serial(tile::Parallel loop, Span span, std::string_view operation);

// A serial loop in which `threads` threads, numbered by `rank`, take the iterations in turn.
tile::Statement distributed_round_robin(const tile::Parallel& loop, Span span, const Expr& rank, int threads);

// Once roles are assigned: threads take the iterations of a loop that draws random numbers in turn.
void distribute_drawing_loops(tile::Kernel& kernel);

// continues.cpp: a loop's body, with each `continue` turned into conditions.
inline constexpr std::string_view continue_marker = "continue";
void remove_continues(Interpreter& in, tile::Block& body);

// roles.cpp: turns conditions on the thread index into roles, where they hold a collective statement or
// a numbered barrier.
void assign_roles(tile::Kernel& kernel);

// collectives.cpp: refuses a collective statement that only some threads reach, or whose operands differ
// between them.
void check_collectives(Interpreter& in);

// warp_masks.cpp: takes out of a shuffle's or a warp barrier's mask the lanes that cannot reach it.
void fit_warp_masks(Interpreter& in);

// Once roles are assigned: each block with the threads that run it, children first.
void change_each_block(tile::Block& block, ThreadRange threads,
                       const std::function<void(tile::Block&, ThreadRange)>& change);

// numbered_barriers.cpp, once roles are assigned.
void resolve_numbered_barriers(tile::Kernel& kernel);

// grid_sync.cpp: one launch for each stretch between the syncs of the whole grid.
inline constexpr std::string_view grid_sync_marker = "sync_grid";
std::vector<tile::Kernel> split_at_grid_syncs(Interpreter& in, tile::Kernel kernel);
void warn_of_grid_syncs(Interpreter& in);

}  // namespace warpglass::eval
