#include "core/formula/foreign_expectation.h"

#include <algorithm>

#include "core/formula/checking.h"
#include "core/formula/error_pattern.h"
#include "core/formula/foreign_dither.h"
#include "core/formula/python.h"
#include "core/formula/tolerance.h"
#include "core/run/problem.h"

namespace warpglass::formula {
namespace {

// With fewer elements, one dither may by chance move none of them.
constexpr int64_t enough_elements = 32;
constexpr uint64_t seeds_for_few = 6;

Diagnostic difference(const RunReport& run, const TensorJudgement& judged, const Expectation& expectation) {
    const auto text_of = [first = first_wrong(judged)](const Tensor& tensor) {
        return value_argument(element_of(tensor, first), tensor.dtype);
    };
    return {.code = Code::unexpected,
            .message = difference_text(run, judged, expectation, text_of(run.tensors[judged.tensor]),
                                       text_of(judged.expected))};
}

class ForeignChecker {
public:
    ForeignChecker(const ForeignKernel& kernel, const RunOptions& options, const Expectation& expectation,
                   RunReport& run)
        : launch_(kernel.launch),
          options_(options),
          expectation_(expectation),
          run_(run),
          first_(first_tensors(launch_, options.inputs)),
          dithers_(kernel, options, first_, run) {}

    Judgement judge_all() {
        Results wanted = expectation_.formula ? ask(false) : Results();
        for (const auto& [name, values] : expectation_.values) {
            wanted[name] = values;
        }
        Judgement judgement{.verdict = Verdict::within_tolerance};
        for (auto& [name, values] : wanted) {
            TensorJudgement& judged = judgement.tensors.emplace_back(judge(name, std::move(values)));
            if (judged.wrong > 0) {
                judgement.verdict = Verdict::mismatch;
                judged.pattern = describe_pattern(run_, judged);
                run_.diagnostics.push_back(difference(run_, judged, expectation_));
            }
        }
        return judgement;
    }

private:
    // The inputs are the tensors that were given values, and the results those that the run changed.
    Results ask(bool widens) const {
        Call call{.widens = widens};
        for (size_t index = 0; index < first_.size(); ++index) {
            const std::string& name = launch_.tensors[index].name;
            const bool is_input = options_.inputs.contains(name) || !launch_.tensors[index].values.empty();
            call.tensors.push_back({name, &first_[index], is_input,
                                    !is_input || first_[index].bytes != run_.tensors[index].bytes});
        }
        return call_formula(expectation_.formula.value(), call, options_.via, options_.progress);
    }

    TensorJudgement compare_with_noise(size_t index, Tensor expected, uint64_t seed) {
        const Tensor& actual = run_.tensors[index];
        const double nudge = is_quantised(actual.dtype) ? nudge_for(first_) : 0;
        const Tensor dither = dithers_.moved(index, seed, nudge);
        const Tensor other = nudge != 0 ? dithers_.moved(index, seed, -nudge) : Tensor();
        const std::optional<std::vector<bool>> measured = dithers_.measured(index);
        return compare(actual, std::move(expected),
                       {.dither = &dither,
                        .dither_wrote = measured ? &*measured : nullptr,
                        .other_dither = nudge != 0 ? &other : nullptr});
    }

    // A dither costs a run, so it waits until it could matter.
    TensorJudgement compare_fully(size_t index, Tensor expected) {
        const Tensor& actual = run_.tensors[index];
        TensorJudgement judged = compare(actual, std::move(expected), {.tolerance = expectation_.tolerance});
        const uint64_t seeds = element_count(actual.shape) < enough_elements ? seeds_for_few : 1;
        for (uint64_t seed = 0; judged.wrong > 0 && !expectation_.tolerance && seed < seeds; ++seed) {
            judged = compare_with_noise(index, std::move(judged.expected), seed);
        }
        return judged;
    }

    TensorJudgement judge(const std::string& name, Tensor expected) {
        const size_t index = tensor_number(launch_, name);
        require_shape(name, {}, run_.tensors[index], expected);
        TensorJudgement judged = compare_fully(index, std::move(expected));
        if (judged.wrong > 0 && !expectation_.tolerance && !expectation_.values.contains(name)) {
            if (!wide_) {
                wide_ = ask(true);
            }
            if (const auto wide = wide_->find(name);
                wide != wide_->end() && have_one_shape(wide->second, judged.expected)) {
                TensorJudgement other = compare_fully(index, std::move(wide->second));
                if (other.wrong < judged.wrong) {
                    judged = std::move(other);
                }
            }
        }
        judged.tensor = index;
        return judged;
    }

    const ptx::Launch& launch_;
    const RunOptions& options_;
    const Expectation& expectation_;
    RunReport& run_;
    std::vector<Tensor> first_;
    ForeignDithers dithers_;
    std::optional<Results> wide_;
};

}  // namespace

void check_foreign(const ForeignKernel& kernel, const RunOptions& options, const Expectation& expectation,
                   RunReport& run) {
    check_if_due(expectation, run,
                 [&] { run.expected = ForeignChecker(kernel, options, expectation, run).judge_all(); });
}

}  // namespace warpglass::formula
