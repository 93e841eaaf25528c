// The table of `tilelang.language`. Each topic's rows stand beside their handlers.
#pragma once

#include "core/eval/builtin.h"

namespace warpglass::eval {

inline constexpr std::string_view language_path = "tilelang.language";

Builtins structure_builtins();
Builtins memory_builtins();
Builtins loop_builtins();
Builtins movement_builtins();
Builtins atomic_builtins();
Builtins multiply_builtins();
Builtins reduction_builtins();
Builtins maths_builtins();
Builtins bit_search_builtins();
Builtins ieee_builtins();
Builtins vector_builtins();
Builtins thread_builtins();
Builtins cluster_builtins();
Builtins warp_multiply_builtins();
Builtins warp_builtins();
Builtins random_builtins();
Builtins hint_builtins();
Builtins branch_builtins();
Builtins layout_builtins();
Builtins inspection_builtins();
Builtins foreign_builtins();

std::optional<Value> find_language_member(Interpreter& in, const std::string& name);

// An unknown name gives an opaque value that holds its error.
Value language_member(Interpreter& in, const std::string& name);

Builtins tilelang_library();  // "tilelang.jit", "tir.const"
Builtins device_methods();    // "buffer.shape", "scalar.astype", "dtype.bits"
Builtins named_layouts();     // "tilelang.make_swizzled_layout"
Builtins scheduler_methods();

Value make_scheduler(Call& call);
void add_foreign_source(Interpreter& in, const std::string& text);

// Without a message, the condition is the message.
void emit_assertion(Interpreter& in, const Expr& condition, const std::string& message);

// How many values along K one element of sparse metadata describes.
int64_t values_per_metadata(DType values, DType metadata);

// The extents in a list or a tuple, or one alone.
void read_shape(Interpreter& in, Buffer& buffer, const Value& shape);

// Of a TensorType, a view of the buffer's memory.
Value view_of(Interpreter& in, const Value& source, Buffer view);

// `T.bfloat16x2` and its like.
std::optional<Value> vector_dtype(Interpreter& in, const std::string& name);
Value vector_cast(Interpreter& in, Values lanes, const Value& dtype);

// A statement that cannot stand in a parallel loop.
Value emit_for_threads(Call& call, tile::Node node);

// An argument that names a block of the cluster.
Expr peer_rank(Call& call, std::string_view argument);

}  // namespace warpglass::eval
