// How a run's tensors compare with the reference's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/diagnostic.h"
#include "core/types/tensor.h"

namespace warpglass {

enum class Verdict : uint8_t { exact, within_tolerance, order_dependent, unjudged, mismatch };

std::string_view name_of(Verdict verdict);

// An element is not judged outside the sampled blocks, or where it differs and nothing bounds it.
enum class ElementVerdict : uint8_t { not_judged, agrees, wrong };

// Row-major, four to a byte.
struct ElementVerdicts {
    std::vector<uint8_t> packed;

    static ElementVerdicts none_judged(int64_t count) { return {std::vector<uint8_t>(ceil_div(count, 4))}; }

    ElementVerdict operator[](int64_t element) const {
        const int code = packed[element >> 2] >> (element % 4 * 2);
        return (code & 2) != 0 ? ElementVerdict::wrong : static_cast<ElementVerdict>(code & 1);
    }
    void set(int64_t element, ElementVerdict verdict) {
        const int64_t shift = element % 4 * 2;
        uint8_t& byte = packed[element >> 2];
        byte = static_cast<uint8_t>((byte & ~(3 << shift)) | (static_cast<int>(verdict) << shift));
    }
};

// One tensor that the kernel writes.
struct TensorJudgement {
    size_t tensor = 0;  // index among the program's tensors
    Tensor expected;    // a run fills it in
    ElementVerdicts elements;
    int64_t judged = 0;
    int64_t wrong = 0;
    double largest_error = 0;
    double bound = 0;              // at the element with the largest error
    int64_t largest_error_at = 0;  // row-major
    Message pattern;               // of the wrong elements, beside the user's own values
};

struct Judgement {
    Verdict verdict = Verdict::unjudged;
    Message reason;  // for `unjudged` and `order-dependent`
    int64_t blocks_judged = 0;
    std::vector<TensorJudgement> tensors;
    std::vector<Diagnostic> diagnostics;  // a mismatch, or a fault that the reference met
};

}  // namespace warpglass
