// Runs a block to find the moment that a question asks for.
#pragma once

#include "core/debug/execution.h"
#include "core/debug/fault.h"
#include "core/debug/question.h"

namespace warpglass::debug {

// `start` is the block's first state. A history always looks at the whole block.
std::optional<Fault> find_answer(const std::shared_ptr<Execution>& execution, const State& start,
                                 const Question& question, int64_t after_tick, const Progress& progress);

}  // namespace warpglass::debug
