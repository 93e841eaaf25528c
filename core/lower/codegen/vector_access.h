// A thread's wide loads and stores, with single ones where a mask cuts a piece.
#pragma once

#include <optional>

#include "core/lower/codegen/scalar_code.h"
#include "core/lower/layouts/access_widths.h"

namespace warpglass {

struct VectorAccess : WideAccess {
    tile::Access element;
    BufferRef memory;
    thread::Address registers;  // of the run's first element
    bool is_realigned = false;
};

// `member` numbers the run's iterations.
std::optional<VectorAccess> vectorise(const ScalarCode& code, const tile::Access& element, const Var& member,
                                      const Expr& valid);

thread::Block vector_load(const Site& site, const VectorAccess& access);
// For what the same access reads in the next iteration of the loop around it, where that gains.
thread::Block prefetch_next(const Site& site, const VectorAccess& access);
thread::Block vector_store(const Site& site, const ScalarCode& code, const VectorAccess& access);

}  // namespace warpglass
