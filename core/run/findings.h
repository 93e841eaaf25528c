// The warnings about a run's results that matching the source does not clear: elements that nothing
// wrote, NaNs of the kernel's making, and signed arithmetic that wrapped.
#pragma once

#include <set>
#include <vector>

#include "core/run/problem.h"
#include "core/run/tensor_roles.h"
#include "core/sim/reference/coverage.h"
#include "core/sim/reference/reference.h"

namespace warpglass {

class Findings {
public:
    // It keeps references to both.
    Findings(const Report& report, const Problem& problem);

    // For ReferenceOptions::unset.
    std::set<size_t> unset_tensors() const;

    // For a reference that met no fault. The survey speaks for the blocks that the reference left out.
    std::vector<Diagnostic> warnings(const Reference& reference, const std::optional<Survey>& survey) const;

private:
    struct Gap {
        int64_t count = 0;
        int64_t first = 0;
        Shape shape;  // as declared
    };

    Gap gap_in(size_t tensor, const Reference& reference, const std::optional<Survey>& survey) const;
    Diagnostic describe(size_t tensor, const Gap& gap) const;
    Diagnostic describe(size_t tensor, const FlawCount& flaw) const;
    Span span_of(int line) const;

    const tile::Program& program_;
    const Problem& problem_;
    std::vector<TensorRole> roles_;
};

}  // namespace warpglass
