// Finds threads that update different bits of one integer, from thread IR without running it.
#pragma once

#include "core/layout/access_trace.h"

namespace warpglass {

// Two threads that each read an element, change some bits of it and store it, with nothing between them.
struct FieldClash {
    Span span;
    BufferRef buffer;
    std::array<Piece, 2> pieces;
};

// In the first block. It is quick where no store has that form.
std::vector<FieldClash> find_field_clashes(const thread::Kernel& kernel, const TraceOptions& options);

}  // namespace warpglass
