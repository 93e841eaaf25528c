// Atomics as C. Each call gives the element's previous value, unless it is a store.
#pragma once

#include <optional>

#include "core/emit/expressions.h"

namespace warpglass::emit {

// Nothing where the target has no instruction for it.
std::optional<Code> native_atomic_call(Expressions& printer, const thread::Atomic& atomic,
                                       const Target& target);

// By compare and swap, which may evaluate `operand` many times.
Code looping_atomic_call(Expressions& printer, const thread::Atomic& atomic, const Expr& operand);

}  // namespace warpglass::emit
