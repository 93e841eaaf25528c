// The inverse trigonometric and hyperbolic functions, made of the operations that the IR has.
#pragma once

#include "core/eval/builtin.h"

namespace warpglass::eval {

Builtins inverse_function_builtins();

}  // namespace warpglass::eval
