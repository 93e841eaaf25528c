// Names the terms that several expressions have in common, so that each is printed and computed once.
#pragma once

#include <vector>

#include "core/ir/thread.h"

namespace warpglass::emit {

// Puts variables for the repeated terms into `values`, which read no memory. Returns their definitions, each
// after those that it uses.
std::vector<thread::Let> name_shared_terms(std::vector<Expr>& values);

}  // namespace warpglass::emit
