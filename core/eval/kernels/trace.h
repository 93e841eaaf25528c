// From the chosen function, through any factories, to the program that its kernel function builds.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

// `call` is the file's first call of the function, or null.
tile::Program trace_program(Interpreter& in, Function& chosen, const KernelCall* call);

// A factory has called or compiled its kernel, so the rest of the factory is host code.
[[noreturn]] void reach_kernel(Interpreter& in, Function& function, const Arguments& arguments);

// `A: T.Tensor(...)` in the body of an eager kernel.
void annotate_argument(Interpreter& in, const Node& statement);

// `T.ptr` is an empty record of this type, and an argument that it annotates is one that has a name.
inline constexpr std::string_view pointer_record = "pointer";
bool is_pointer_type(const Value& value);

// `table[index]`; nothing unless that is a tensor of pointers, which is a pointer with a `shape`.
std::optional<Value> pointer_in_table(Interpreter& in, const Value& table, const Value& index);
Value give_pointer_a_tensor(Interpreter& in, const Value& pointer, Buffer declared);

// jit_options.cpp: says what becomes of the options of tilelang.jit and tilelang.compile.
void review_jit_options(Interpreter& in, const Arguments& options);

}  // namespace warpglass::eval
