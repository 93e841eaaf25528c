// Which of a run's tensors are worth saving.
#pragma once

#include <string>

#include "core/report/report.h"

namespace warpglass {

// Whether the report has a tensor of this name that none of its kernels writes. Such a tensor is no result:
// after a run it holds the input, rounded to its dtype.
bool is_only_read(const Report& report, const std::string& tensor_name);

}  // namespace warpglass
