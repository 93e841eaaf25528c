// Compares a target's tensors with the reference's, element by element, and comes to a verdict.
#pragma once

#include <string>

#include "core/sim/judgement.h"
#include "core/sim/reference/storage.h"

namespace warpglass::reference {

class Comparison {
public:
    // Of a sample, only the elements that the reference wrote are judged.
    explicit Comparison(bool of_sample) : of_sample_(of_sample) {}

    // `span` is where a mismatch in this tensor is reported.
    void add(size_t index, const std::string& name, Span span, const Storage& expected, const Tensor& actual);

    Judgement conclude() &&;

private:
    struct Findings;

    static void compare(int64_t element, Doubt doubt, const Tensor& actual, Findings& findings);

    bool of_sample_;
    bool any_differs_ = false;
    Mark gravest_;  // of the elements that could not be judged
    Judgement judgement_;
};

}  // namespace warpglass::reference
