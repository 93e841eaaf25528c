#include "core/formula/checking.h"

#include <algorithm>
#include <new>

#include "core/run/problem.h"
#include "core/sim/reference/rounding.h"

namespace warpglass::formula {
namespace {

Shape without_ones(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

}  // namespace

bool have_one_shape(const Tensor& left, const Tensor& right) {
    return without_ones(left.shape) == without_ones(right.shape);
}

void require_shape(const std::string& name, Span span, const Tensor& actual, const Tensor& expected) {
    if (!have_one_shape(actual, expected)) {
        refuse(Code::usage, span,
               say("The values expected of `{0}` have the shape {1}, and the kernel's have {2}.", name,
                   tuple_text(expected.shape), tuple_text(actual.shape)));
    }
}

bool is_quantised(DType dtype) {
    return !is_float(dtype) || storage_bits(dtype) <= 8;
}

double nudge_for(const std::vector<Tensor>& tensors) {
    double most = 0x1p-20;
    for (const Tensor& tensor : tensors) {
        if (!is_quantised(tensor.dtype)) {
            most = std::max(most, 2 * reference::unit_roundoff(tensor.dtype));
        }
    }
    return most;
}

int64_t first_wrong(const TensorJudgement& judged) {
    int64_t first = 0;
    while (judged.elements[first] != ElementVerdict::wrong) {
        ++first;
    }
    return first;
}

Message difference_text(const RunReport& run, const TensorJudgement& judged, const Expectation& expectation,
                        const Message& actual, const Message& expected) {
    const std::string& name = run.tensor_names[judged.tensor];
    const Message whose = expectation.values.contains(name)
                              ? say("the expected values")
                              : say("`{0}`", expectation.formula.value().function);
    return say(
        "`{0}` differs from {1} in {2} of {3} elements. The first is `{4}`, which is {5} and "
        "should be {6}. {7}",
        name, whose, judged.wrong, judged.judged,
        element_text(name, run.tensors[judged.tensor].shape, first_wrong(judged)), actual, expected,
        judged.pattern);
}

void check_if_due(const Expectation& expectation, RunReport& run, const std::function<void()>& check) {
    if (expectation.empty() || !run.ok() || run.tensors.empty()) {
        return;
    }
    try {
        check();
    } catch (const UserError& error) {
        run.diagnostics.push_back(error.diagnostic());
    } catch (const std::bad_alloc&) {
        run.diagnostics.push_back(
            {.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    }
}

}  // namespace warpglass::formula
