#include "core/formula/foreign_expectation.h"

#include "core/formula/error_pattern.h"
#include "core/formula/python.h"
#include "core/formula/tolerance.h"
#include "core/run/problem.h"

namespace warpglass::formula {
namespace {

// The inputs are the tensors that were given values, and the results those that the run changed.
Results ask_formula(const ptx::Launch& launch, const RunOptions& options, const Formula& formula,
                    const RunReport& run) {
    const std::vector<Tensor> first = first_tensors(launch, options.inputs);
    Call call;
    for (size_t index = 0; index < first.size(); ++index) {
        const std::string& name = launch.tensors[index].name;
        const bool is_input = options.inputs.contains(name) || !launch.tensors[index].values.empty();
        call.tensors.push_back(
            {name, &first[index], is_input, !is_input || first[index].bytes != run.tensors[index].bytes});
    }
    return call_formula(formula, call, options.via, options.progress);
}

void check_shapes(const std::string& name, const Tensor& actual, const Tensor& expected) {
    std::array shapes{expected.shape, actual.shape};
    for (Shape& shape : shapes) {
        std::erase(shape, 1);
    }
    if (shapes[0] != shapes[1]) {
        refuse(Code::usage, {},
               say("The values expected of `{0}` have the shape {1}, and the kernel's have {2}.", name,
                   tuple_text(expected.shape), tuple_text(actual.shape)));
    }
}

Diagnostic difference(const RunReport& run, const TensorJudgement& judged, const Message& whose) {
    const Tensor& actual = run.tensors[judged.tensor];
    const std::string& name = run.tensor_names[judged.tensor];
    int64_t first = 0;
    while (judged.elements[first] != ElementVerdict::wrong) {
        ++first;
    }
    return {.code = Code::unexpected,
            .message = say(
                "`{0}` differs from {1} in {2} of {3} elements. The first is `{4}`, which is {5} and "
                "should be {6}. {7}",
                name, whose, judged.wrong, judged.judged, element_text(name, actual.shape, first),
                value_argument(element_of(actual, first), actual.dtype),
                value_argument(element_of(judged.expected, first), judged.expected.dtype), judged.pattern)};
}

Judgement judge_all(const ptx::Launch& launch, const RunOptions& options, const Expectation& expectation,
                    RunReport& run) {
    Results wanted =
        expectation.formula ? ask_formula(launch, options, *expectation.formula, run) : Results();
    for (const auto& [name, values] : expectation.values) {
        wanted[name] = values;
    }
    const Circumstances circumstances{.tolerance = expectation.tolerance};
    Judgement judgement{.verdict = Verdict::within_tolerance};
    for (auto& [name, values] : wanted) {
        const size_t index = tensor_number(launch, name);
        check_shapes(name, run.tensors[index], values);
        TensorJudgement& judged =
            judgement.tensors.emplace_back(compare(run.tensors[index], std::move(values), circumstances));
        judged.tensor = index;
        if (judged.wrong > 0) {
            judgement.verdict = Verdict::mismatch;
            judged.pattern = describe_pattern(run, judged);
            run.diagnostics.push_back(difference(run, judged,
                                                 expectation.values.contains(name)
                                                     ? say("the expected values")
                                                     : say("`{0}`", expectation.formula.value().function)));
        }
    }
    return judgement;
}

}  // namespace

void check_foreign(const ptx::Launch& launch, const RunOptions& options, const Expectation& expectation,
                   RunReport& run) {
    if (expectation.empty() || !run.ok() || run.tensors.empty()) {
        return;
    }
    try {
        run.expected = judge_all(launch, options, expectation, run);
    } catch (const UserError& error) {
        run.diagnostics.push_back(error.diagnostic());
    }
}

}  // namespace warpglass::formula
