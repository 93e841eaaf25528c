// A block's mbarriers and named barriers, as counts and phases.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "core/sim/reference/evaluator.h"
#include "core/support/diagnostic.h"

namespace warpglass::reference {

class Barriers {
public:
    void arrive(const tile::BarrierArrive& arrive, const Evaluator& evaluator, const Lanes& lanes);

    // Nothing if every lane may pass; else the deadlock that this is, should no thread arrive any more.
    std::optional<Diagnostic> hindrance(const tile::BarrierWait& wait, const Evaluator& evaluator,
                                        const Lanes& lanes);

    // Returns the phase that the arrival counts for.
    int64_t arrive(const tile::NamedBarrier& barrier, const Evaluator& evaluator, const Lanes& lanes);
    std::optional<Diagnostic> hindrance(const tile::NamedBarrier& barrier, int64_t phase,
                                        const Evaluator& evaluator, const Lanes& lanes);

private:
    struct State {
        int64_t phase = 0;
        int arrived = 0;
    };

    State& state(const BufferRef& barriers, int64_t index, const Evaluator& evaluator);

    std::map<std::pair<const Buffer*, int64_t>, State> states_;  // a named barrier has no buffer
};

}  // namespace warpglass::reference
