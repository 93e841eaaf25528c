#include "core/run/judging.h"

namespace warpglass {

void add_judgement(const Reference& reference, const std::vector<Tensor>& results, RunReport& run) {
    run.judgement = {};  // an earlier one's memory is needed
    run.judgement = reference.judge(results);
    // Where the target has named a fault, what the reference met is the same fault or follows from it.
    if (run.ok() || !reference.fault()) {
        const std::vector<Diagnostic>& found = run.judgement.diagnostics;
        run.diagnostics.insert(run.diagnostics.end(), found.begin(), found.end());
    }
}

void take_expected_values(Reference& reference, const std::vector<Tensor>& results, RunReport& run) {
    for (TensorJudgement& judged : run.judgement.tensors) {
        const Tensor& result = results[judged.tensor];
        judged.expected = {result.dtype, result.shape, reference.take_result(judged.tensor)};
    }
}

}  // namespace warpglass
