// What the checks of our own kernels and of other compilers' have in common.
#pragma once

#include <functional>

#include "core/formula/expectation.h"

namespace warpglass::formula {

// Axes of one element do not count.
bool have_one_shape(const Tensor& left, const Tensor& right);
void require_shape(const std::string& name, Span span, const Tensor& actual, const Tensor& expected);

// Whether a near tie may move a result by a whole step.
bool is_quantised(DType dtype);

// The roundoff of the coarsest float that the kernel is given, in which a formula may well compute.
double nudge_for(const std::vector<Tensor>& tensors);

int64_t first_wrong(const TensorJudgement& judged);

// The last two are the texts of the first wrong element.
Message difference_text(const RunReport& run, const TensorJudgement& judged, const Expectation& expectation,
                        const Message& actual, const Message& expected);

// Calls `check` unless there is nothing to check, and adds what stops it to the run's diagnostics.
void check_if_due(const Expectation& expectation, RunReport& run, const std::function<void()>& check);

}  // namespace warpglass::formula
