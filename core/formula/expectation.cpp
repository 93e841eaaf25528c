#include "core/formula/expectation.h"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>
#include "core/driver/foreign.h"
#include "core/formula/checking.h"
#include "core/formula/error_pattern.h"
#include "core/formula/foreign_expectation.h"
#include "core/formula/python.h"
#include "core/formula/tolerance.h"
#include "core/run/problem.h"
#include "core/run/strided.h"
#include "core/run/tensor_roles.h"
#include "core/sim/reference/coverage.h"
#include "core/sim/reference/reference.h"

namespace warpglass::formula {
namespace {

std::vector<Tensor> as_declared(const tile::Program& program, const Problem& problem,
                                std::vector<Tensor> tensors) {
    RunReport holder{.tensors = std::move(tensors)};
    show_as_declared(program, problem.bound.scalars, holder);
    return std::move(holder.tensors);
}

class Checker {
public:
    Checker(const Report& report, const RunOptions& options, const Expectation& expectation, RunReport& run)
        : report_(report),
          program_(report.program.value()),
          options_(options),
          expectation_(expectation),
          run_(run),
          problem_(pose_problem(report, options)) {}

    void check() {
        Results wanted = expectation_.formula ? ask(false) : Results();
        for (const auto& [name, values] : expectation_.values) {
            wanted[name] = values;
        }
        Judgement judgement{.verdict = Verdict::within_tolerance};
        std::vector<std::string> unchecked;
        for (size_t index = 0; index < run_.tensors.size(); ++index) {
            const std::string& name = run_.tensor_names[index];
            if (const auto found = wanted.find(name); found != wanted.end()) {
                judgement.tensors.push_back(judge(index, std::move(found->second)));
            } else if (roles_[index].is_result) {
                unchecked.push_back(name);
            }
        }
        for (TensorJudgement& tensor : judgement.tensors) {
            if (tensor.wrong > 0) {
                judgement.verdict = Verdict::mismatch;
                tensor.pattern = describe_pattern(run_, tensor);
                run_.diagnostics.push_back(complaint(tensor));
            }
        }
        if (!unchecked.empty()) {
            judgement.reason = say("Nothing says what {0} should be.", join(unchecked));
            if (expectation_.values.empty()) {
                run_.diagnostics.push_back(
                    {Severity::warning, Code::partial, program_.kernels.front().span, judgement.reason});
            }
        }
        run_.expected = std::move(judgement);
    }

private:
    void announce(const Message& activity) const {
        if (options_.progress.advanced) {
            options_.progress.advanced(activity, 0);
        }
    }

    Results ask(bool widens) const {
        announce(say("Running `{0}`", expectation_.formula.value().function));
        const std::vector<Tensor> tensors = as_declared(program_, problem_, problem_.tensors);
        Call call{.widens = widens};
        for (size_t index = 0; index < tensors.size(); ++index) {
            const BufferRef& tensor = program_.tensors[index];
            const bool is_input = std::ranges::count(program_.arguments, tensor->name) > 0 &&
                                  (!roles_[index].is_result || is_updated_in_place(program_, tensor));
            call.tensors.push_back({tensor->name, &tensors[index], is_input, roles_[index].is_result});
        }
        for (const Parameter& parameter : report_.parameters) {
            call.scalars[parameter.name] = parameter.value;
        }
        for (const Var& scalar : program_.scalars) {
            const Bits bits = problem_.bound.scalars.at(scalar->name);
            call.scalars[scalar->name] = is_float(scalar->dtype)
                                             ? fmt::format("{:#}", to_double(bits, scalar->dtype))
                                             : render(value_argument(bits, scalar->dtype));
        }
        return call_formula(expectation_.formula.value(), call, options_.via, options_.progress);
    }

    struct Dither {
        std::vector<Tensor> tensors;
        std::vector<std::optional<std::vector<bool>>> wrote;  // of a sample
    };

    const Dither& dither(double nudge) {
        const auto [found, is_new] = dithers_.try_emplace(nudge);
        Dither& made = found->second;
        if (!is_new) {
            return made;
        }
        announce(say("Measuring the kernel's roundings"));
        const Coverage coverage = choose_coverage(
            program_, problem_.bound.scalars, problem_.tensors,
            {.surveying = {.arch = report_.arch, .threads = problem_.threads, .progress = options_.progress},
             .blocks = options_.blocks,
             .sample_above = options_.most_arithmetic,
             .sample_work = options_.most_arithmetic / 4,
             .seed = options_.seed});
        const Reference reference(program_, problem_.bound.scalars, problem_.tensors,
                                  {.arch = report_.arch,
                                   .sample = coverage.sample,
                                   .blocks_are_independent = coverage.blocks_are_independent(),
                                   .threads = problem_.threads,
                                   .dithers = true,
                                   .nudge = nudge,
                                   .progress = options_.progress});
        std::vector<Tensor> tensors = problem_.tensors;
        reference.copy_results(tensors);
        made.tensors = reference.fault() ? run_.tensors : as_declared(program_, problem_, std::move(tensors));
        made.wrote.resize(made.tensors.size());
        for (size_t index = 0; coverage.sample && index < made.tensors.size(); ++index) {
            if (made.tensors[index].shape == problem_.tensors[index].shape) {
                made.wrote[index] = reference.written(index, element_count(made.tensors[index].shape));
            }
        }
        return made;
    }

    TensorJudgement judge(size_t index, Tensor expected) {
        const Tensor& actual = run_.tensors[index];
        const std::string& name = run_.tensor_names[index];
        require_shape(name, program_.tensors[index]->span, actual, expected);
        const auto ran = std::ranges::find(run_.judgement.tensors, index, &TensorJudgement::tensor);
        const bool is_sample = run_.blocks_computed < run_.blocks && ran != run_.judgement.tensors.end();
        Circumstances circumstances{.tolerance = expectation_.tolerance,
                                    .computed = is_sample ? &ran->elements : nullptr};
        // The dither costs a run, and the widened formula a call, so each waits until it could matter.
        TensorJudgement judged = compare(actual, std::move(expected), circumstances);
        if (judged.wrong > 0 && !expectation_.tolerance) {
            const double nudge = is_quantised(actual.dtype) ? nudge_for(problem_.tensors) : 0;
            const Dither& first = dither(nudge);
            circumstances.dither = &first.tensors[index];
            circumstances.dither_wrote = first.wrote[index] ? &first.wrote[index].value() : nullptr;
            circumstances.other_dither = nudge != 0 ? &dither(-nudge).tensors[index] : nullptr;
            judged = compare(actual, std::move(judged.expected), circumstances);
        }
        if (judged.wrong > 0 && !expectation_.tolerance && !expectation_.values.contains(name)) {
            if (!wide_) {
                wide_ = ask(true);
            }
            if (const auto wide = wide_->find(name);
                wide != wide_->end() && have_one_shape(wide->second, actual)) {
                TensorJudgement other = compare(actual, std::move(wide->second), circumstances);
                if (other.wrong < judged.wrong) {
                    judged = std::move(other);
                }
            }
        }
        judged.tensor = index;
        return judged;
    }

    Diagnostic complaint(const TensorJudgement& judged) const {
        const Tensor& actual = run_.tensors[judged.tensor];
        const int64_t first = first_wrong(judged);
        // With the digits that tell the two apart.
        const double apart = std::fabs((value_of(actual, first) / value_of(judged.expected, first)) - 1);
        const auto text_of = [&](const Tensor& tensor) {
            return is_float(tensor.dtype) && apart < 1e-4
                       ? verbatim(fmt::format("{:.10g}", value_of(tensor, first)))
                       : value_argument(element_of(tensor, first), tensor.dtype);
        };
        return {.code = Code::unexpected,
                .span = last_write(program_, program_.tensors[judged.tensor]),
                .message =
                    difference_text(run_, judged, expectation_, text_of(actual), text_of(judged.expected))};
    }

    const Report& report_;
    const tile::Program& program_;
    const RunOptions& options_;
    const Expectation& expectation_;
    RunReport& run_;
    Problem problem_;
    std::vector<TensorRole> roles_ = find_tensor_roles(report_, problem_.given);
    std::map<double, Dither> dithers_;  // by their nudge
    std::optional<Results> wide_;
};

}  // namespace

void prepare(const Report& report, const Expectation& expectation, RunOptions& options) {
    if (expectation.empty()) {
        return;
    }
    options.needs_results = true;
    std::vector<std::string> names;
    for (const BufferRef& tensor : report.program.value().tensors) {
        names.push_back(tensor->name);
    }
    for (const auto& [name, values] : expectation.values) {
        if (std::ranges::count(names, name) == 0) {
            refuse(Code::usage, {},
                   say("The kernel has no tensor `{0}`. Its tensors are {1}.", name, join(names)));
        }
    }
}

void check(const Report& report, const RunOptions& options, const Expectation& expectation, RunReport& run) {
    check_if_due(expectation, run, [&] {
        if (report.foreign) {
            check_foreign(report.foreign->code->kernel, options, expectation, run);
        } else {
            Checker(report, options, expectation, run).check();
        }
    });
}

}  // namespace warpglass::formula
