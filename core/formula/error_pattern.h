// Where a tensor's wrong elements lie and how they are wrong, in words.
#pragma once

#include "core/run/run.h"

namespace warpglass::formula {

// One or two sentences. Some element must be wrong.
Message describe_pattern(const RunReport& run, const TensorJudgement& judged);

}  // namespace warpglass::formula
