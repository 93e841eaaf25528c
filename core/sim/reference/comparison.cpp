#include "core/sim/reference/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpglass::reference {
namespace {

constexpr int64_t stretch_elements = 256;

// An estimated bound is this many times the trials' spread, and counts only up to this share of the largest
// value.
constexpr double spread_factor = 8;
constexpr double loosest_estimate = 1.0 / 32;

double difference(Bits left, Bits right, DType dtype) {
    if (left == right) {
        return 0;
    }
    const double a = to_double(left, dtype);
    const double b = to_double(right, dtype);
    if (!is_float(dtype)) {
        return std::max(1.0, std::fabs(a - b));  // a double cannot tell all 64-bit integers apart
    }
    if (std::isnan(a) || std::isnan(b)) {
        return std::isnan(a) && std::isnan(b) ? 0 : std::numeric_limits<double>::infinity();
    }
    return a == b ? 0 : std::fabs(a - b);
}

Bits expected_bits(const Expectation& expectation, DType dtype, int64_t element) {
    return load_element(expectation.storage.bytes().data(), dtype, element);
}

// That atomics decide some values excuses no others.
bool outweighs(Mark mark, Mark other) {
    const auto weight = [](Cause cause) { return cause == Cause::order ? 1 : 2 * static_cast<int>(cause); };
    return weight(mark.cause()) > weight(other.cause());
}

Message why_not_judged(Mark mark, int64_t count, const std::string& name) {
    if (mark.place() == 0) {
        return say(
            "`{1}` differs in {0} of its values, and no useful bound on the rounding errors can be derived.",
            count, name);
    }
    switch (mark.cause()) {
    case Cause::order:
        return say("The order of the atomics on line {2} decides {0} of the values of `{1}`.", count, name,
                   mark.place());
    case Cause::layout:
        return say(
            "The choice of which thread runs which iteration on line {2} decides {0} of the values of `{1}`.",
            count, name, mark.place());
    case Cause::foreign:
        return say(
            "The reference cannot run the embedded C on line {2}, which decides {0} of the values of `{1}`.",
            count, name, mark.place());
    case Cause::invalid:
        return say(
            "The hardware defines no result for operands on line {2}, which affects {0} of the values of "
            "`{1}`.",
            count, name, mark.place());
    default:
        return say(
            "Rounding could turn a step on line {2} either way, which affects {0} of the values of `{1}`.",
            count, name, mark.place());
    }
}

double spread_at(const Expectation& expectation, DType dtype, int64_t element) {
    const Bits expected = expectation.storage.get(dtype, element).bits;
    double spread = 0;
    for (const Storage* trial : expectation.trials) {
        const Value tried = trial->get(dtype, element);
        if (tried.doubt.mark) {
            return std::numeric_limits<double>::infinity();
        }
        spread = std::max(spread, difference(expected, tried.bits, dtype) + tried.doubt.error);
    }
    return spread;
}

// Among many elements, the few trials agree on some by chance, so the neighbours' spreads count too.
double estimated_bound(const Expectation& expectation, const Tensor& tensor, int64_t element) {
    double spread = spread_at(expectation, tensor.dtype, element);
    for (const int64_t other : {element - 2, element - 1, element + 1, element + 2}) {
        const double beside = other >= 0 && other < element_count(tensor.shape)
                                  ? spread_at(expectation, tensor.dtype, other)
                                  : 0;
        spread = std::max(spread, std::isfinite(beside) ? beside : 0);
    }
    const double expected = to_double(expectation.storage.get(tensor.dtype, element).bits, tensor.dtype);
    return (spread_factor * spread) + (2 * unit_roundoff(tensor.dtype) * std::fabs(expected));
}

// Calls `visit(element)` for the elements to be judged.
template <typename Visit>
void for_each_element(const Storage& storage, const Tensor& tensor, bool only_written, Visit visit) {
    const int64_t count = element_count(tensor.shape);
    for (int64_t first = 0; first < count; first += stretch_elements) {
        const int64_t end = std::min(first + stretch_elements, count);
        if (only_written && !storage.any_written(tensor.dtype, first, end - first)) {
            continue;
        }
        for (int64_t element = first; element < end; ++element) {
            if (!only_written || storage.is_written(tensor.dtype, element)) {
                visit(element);
            }
        }
    }
}

double largest_expected_of(const Expectation& expectation, const Tensor& actual) {
    double largest = 0;
    for_each_element(expectation.storage, actual, true, [&](int64_t element) {
        const double magnitude =
            std::fabs(to_double(expected_bits(expectation, actual.dtype, element), actual.dtype));
        largest = std::max(largest, std::isfinite(magnitude) ? magnitude : 0);
    });
    return largest;
}

}  // namespace

struct Comparison::Findings {
    const Expectation& expectation;
    TensorJudgement tensor;
    double largest_expected = -1;  // found once a value differs
    bool differs = false;
    int64_t first_wrong = 0;
    double first_wrong_bound = 0;
    int64_t not_judged = 0;
    int64_t estimated = 0;
    Mark gravest;
};

void Comparison::compare(int64_t element, const Tensor& actual, Findings& findings) {
    TensorJudgement& tensor = findings.tensor;
    const double error = difference(expected_bits(findings.expectation, actual.dtype, element),
                                    element_of(actual, element), actual.dtype);
    Doubt doubt = findings.expectation.storage.doubt_at(actual.dtype, element);
    if (doubt.mark.cause() == Cause::unwritten) {
        doubt.mark = {};
    }
    doubt.mark.add(findings.expectation.storage.lost());
    if (error != 0 && findings.largest_expected < 0) {
        findings.largest_expected = largest_expected_of(findings.expectation, actual);
    }
    // To be within a bound as large as the tensor's values says nothing.
    if (error != 0 && error <= doubt.error && doubt.error >= findings.largest_expected) {
        doubt.mark.add(Mark(Cause::rounding, 0));
    }
    if (error != 0 && doubt.mark.cause() == Cause::rounding && is_float(actual.dtype) &&
        !findings.expectation.trials.empty()) {
        const double bound = estimated_bound(findings.expectation, actual, element);
        if (error <= bound && bound <= loosest_estimate * findings.largest_expected) {
            doubt = doubt_of(bound, 0);
            ++findings.estimated;
        }
    }
    // A value that the order or embedded C decides agrees only by chance.
    if (doubt.mark && (error != 0 || doubt.mark.cause() >= Cause::order)) {
        ++findings.not_judged;
        if (doubt.mark.cause() == findings.gravest.cause()) {
            findings.gravest.add(doubt.mark);
        } else if (outweighs(doubt.mark, findings.gravest)) {
            findings.gravest = doubt.mark;
        }
        return;
    }
    ++tensor.judged;
    findings.differs = findings.differs || error != 0;
    const bool wrong = error > doubt.error;
    tensor.elements.set(element, wrong ? ElementVerdict::wrong : ElementVerdict::agrees);
    if (wrong && tensor.wrong++ == 0) {
        findings.first_wrong = element;
        findings.first_wrong_bound = doubt.error;
    }
    if (error > tensor.largest_error) {
        tensor.largest_error = error;
        tensor.largest_error_at = element;
        tensor.bound = doubt.error;
    }
}

void Comparison::add(const Expectation& expectation, const Tensor& actual) {
    const Storage& expected = expectation.storage;
    const std::string& name = expectation.name;
    Findings findings{expectation};
    TensorJudgement& tensor = findings.tensor;
    tensor.tensor = expectation.tensor;
    tensor.elements = ElementVerdicts::none_judged(element_count(actual.shape));
    for_each_element(expected, actual, of_sample_,
                     [&](int64_t element) { compare(element, actual, findings); });

    estimated_ += findings.estimated;
    any_differs_ = any_differs_ || findings.differs;
    if (outweighs(findings.gravest, gravest_)) {
        gravest_ = findings.gravest;
        judgement_.reason = why_not_judged(gravest_, findings.not_judged, name);
    }
    if (tensor.wrong > 0) {
        const int64_t first = findings.first_wrong;
        judgement_.diagnostics.push_back(
            {.code = Code::mismatch,
             .span = expectation.span,
             .message = say("{0} of {1} values of `{2}` are wrong. The first is `{3}`: it is {4}, the source "
                            "gives {5}, and rounding explains at most {6}.",
                            tensor.wrong, tensor.judged, name, element_text(name, actual.shape, first),
                            value_argument(element_of(actual, first), actual.dtype),
                            value_argument(expected_bits(expectation, actual.dtype, first), actual.dtype),
                            findings.first_wrong_bound)});
    }
    judgement_.tensors.push_back(std::move(tensor));
}

Judgement Comparison::conclude() && {
    if (!judgement_.diagnostics.empty()) {
        judgement_.verdict = Verdict::mismatch;
        judgement_.reason = {};
    } else if (gravest_) {
        judgement_.verdict = gravest_.cause() == Cause::order ? Verdict::order_dependent : Verdict::unjudged;
    } else {
        judgement_.verdict = any_differs_ ? Verdict::within_tolerance : Verdict::exact;
        if (estimated_ > 0) {
            judgement_.reason =
                say("For {0} of the values no bound can be derived, so one is estimated from trials with "
                    "other roundings.",
                    estimated_);
        }
    }
    return std::move(judgement_);
}

}  // namespace warpglass::reference
