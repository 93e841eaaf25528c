// The statements that move a value between memories or threads, as C.
#pragma once

#include <optional>

#include "core/emit/expressions.h"

namespace warpglass::emit {

// These give a statement without its semicolon.
Code store_code(Expressions& printer, const thread::Store& store);
Code async_copy_call(Expressions& printer, const thread::AsyncCopy& copy);
Code tensor_copy_call(Expressions& printer, const thread::TensorCopy& copy, const thread::Kernel& kernel,
                      Arch arch);

// These give the value that results.
Code shuffle_call(Expressions& printer, const thread::Shuffle& shuffle, int block_threads);

// Nothing where the target has no instruction for it.
std::optional<Code> native_atomic_call(Expressions& printer, const thread::Atomic& atomic,
                                       const Target& target);

// By compare and swap, which may evaluate `operand` many times.
Code looping_atomic_call(Expressions& printer, const thread::Atomic& atomic, const Expr& operand);

}  // namespace warpglass::emit
