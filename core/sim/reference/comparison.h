// Compares a target's tensors with the reference's, element by element, and comes to a verdict.
#pragma once

#include <string>
#include <vector>

#include "core/sim/judgement.h"
#include "core/sim/reference/storage.h"

namespace warpglass::reference {

// What the reference made of one tensor.
struct Expectation {
    size_t tensor = 0;
    std::string name;
    Span span;  // where a mismatch is reported
    const Storage& storage;
    std::vector<const Storage*> trials;
};

class Comparison {
public:
    // Of a sample, only the elements that the reference wrote are judged.
    explicit Comparison(bool of_sample) : of_sample_(of_sample) {}

    void add(const Expectation& expectation, const Tensor& actual);

    Judgement conclude() &&;

private:
    struct Findings;

    static void compare(int64_t element, const Tensor& actual, Findings& findings);

    bool of_sample_;
    bool any_differs_ = false;
    int64_t estimated_ = 0;  // values that only the trials could clear
    Mark gravest_;           // of the elements that could not be judged
    Judgement judgement_;
};

}  // namespace warpglass::reference
