#include "core/formula/foreign_expectation.h"

#include <algorithm>
#include <new>

#include "core/formula/error_pattern.h"
#include "core/formula/foreign_dither.h"
#include "core/formula/python.h"
#include "core/formula/tolerance.h"
#include "core/run/problem.h"
#include "core/sim/reference/rounding.h"

namespace warpglass::formula {
namespace {

// With fewer elements, one dither may by chance move none of them.
constexpr int64_t enough_elements = 32;
constexpr uint64_t seeds_for_few = 6;

Shape squeezed(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

void check_shapes(const std::string& name, const Tensor& actual, const Tensor& expected) {
    if (squeezed(expected.shape) != squeezed(actual.shape)) {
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
                run_.diagnostics.push_back(
                    difference(run_, judged,
                               expectation_.values.contains(name)
                                   ? say("the expected values")
                                   : say("`{0}`", expectation_.formula.value().function)));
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

    // The roundoff of the coarsest float that the kernel is given, in which a formula may well compute.
    double nudge() const {
        double most = 0x1p-20;
        for (const Tensor& tensor : first_) {
            if (is_float(tensor.dtype) && storage_bits(tensor.dtype) > 8) {
                most = std::max(most, 2 * reference::unit_roundoff(tensor.dtype));
            }
        }
        return most;
    }

    TensorJudgement compare_with_noise(size_t index, Tensor expected, uint64_t seed) {
        const Tensor& actual = run_.tensors[index];
        const bool is_quantised = !is_float(actual.dtype) || storage_bits(actual.dtype) <= 8;
        const Tensor dither = dithers_.moved(index, seed, is_quantised ? nudge() : 0);
        const Tensor other = is_quantised ? dithers_.moved(index, seed, -nudge()) : Tensor();
        const std::optional<std::vector<bool>> measured = dithers_.measured(index);
        return compare(actual, std::move(expected),
                       {.dither = &dither,
                        .dither_wrote = measured ? &*measured : nullptr,
                        .other_dither = is_quantised ? &other : nullptr});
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
        check_shapes(name, run_.tensors[index], expected);
        TensorJudgement judged = compare_fully(index, std::move(expected));
        if (judged.wrong > 0 && !expectation_.tolerance && !expectation_.values.contains(name)) {
            if (!wide_) {
                wide_ = ask(true);
            }
            if (const auto wide = wide_->find(name);
                wide != wide_->end() && squeezed(wide->second.shape) == squeezed(judged.expected.shape)) {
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
    if (expectation.empty() || !run.ok() || run.tensors.empty()) {
        return;
    }
    try {
        run.expected = ForeignChecker(kernel, options, expectation, run).judge_all();
    } catch (const UserError& error) {
        run.diagnostics.push_back(error.diagnostic());
    } catch (const std::bad_alloc&) {
        run.diagnostics.push_back(
            {.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    }
}

}  // namespace warpglass::formula
