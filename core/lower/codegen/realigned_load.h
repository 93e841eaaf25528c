// A run of narrow values that starts anywhere is loaded as the aligned words around it, and shifted into
// place.
#pragma once

#include "core/lower/codegen/vector_access.h"

namespace warpglass {

// Nothing unless the run is 16 neighbouring bytes of a tensor that the kernel only reads.
std::optional<VectorAccess> realigned(const Site& site, const ScalarCode& code, const tile::Access& element,
                                      const Var& member, const Expr& valid);

// Of each run.
inline constexpr int realigned_words = 6;

// The two are apart so that several runs' loads can be in flight together. `words` holds this run's.
thread::Block load_words(const Site& site, const VectorAccess& access, const thread::Address& words);
thread::Block shift_words(const Site& site, const VectorAccess& access, const thread::Address& words);

}  // namespace warpglass
