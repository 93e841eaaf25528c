// `+=` in a parallel loop, where several iterations add to one element.
#pragma once

#include "core/debug/kernel_text.h"
#include "core/debug/usual_mistakes.h"

namespace warpglass::debug {

// A reduction, and then an atomic, for such a statement within these lines.
std::vector<Remedy> guess_lost_sums(const KernelText& text, Span lines);

}  // namespace warpglass::debug
