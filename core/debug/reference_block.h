// Runs the reference on the block that is being debugged, and pairs its statements with the simulator's.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/debug/execution.h"
#include "core/sim/reference/observer.h"

namespace warpglass::debug {

// Tells one execution of a statement from another: the counters of the loops around it.
using Counters = std::map<const Variable*, int64_t>;

// Whether no counter that both know differs. The compiler may have unrolled a loop away, or moved a
// statement out of it.
bool may_be_same(const Counters& counters, const Observation& observation);
bool may_be_same(const Counters& counters, const Counters& other);

class CounterReader {
public:
    explicit CounterReader(const Execution& execution);

    // For the statement that the warp is about to begin.
    Counters of_warp(int warp) const;

private:
    const Execution& execution_;
    std::vector<size_t> variables_;  // among the program's: counters that all threads start alike
};

struct ReferenceOutcome {
    std::optional<Diagnostic> fault;
    std::vector<Tensor> tensors;  // if asked for
};

// From the tensors that the simulator's block starts with. Throws Cancelled.
ReferenceOutcome run_reference(const Execution& execution, Observer observer, const Progress& progress,
                               bool keep_tensors = false);

}  // namespace warpglass::debug
