// A kernel's statements as C, one to one.
#pragma once

#include "core/emit/expressions.h"
#include "core/emit/page.h"

namespace warpglass::emit {

// The kernel's parameters and shared buffers are already bound in `printer`: a tensor map under
// the address of its `box`, and the watch record under that of `kernel.watch_sites`.
Page print_body(Expressions& printer, const thread::Kernel& kernel, const Target& target,
                const std::vector<std::string_view>& source);

}  // namespace warpglass::emit
