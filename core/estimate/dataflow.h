// How long one warp waits for its own results. ptxas orders the statements between two branches freely, so
// only their longest chain counts, and loads that do not depend on each other are waited for together.
#pragma once

#include "core/estimate/ptx_costs.h"

namespace warpglass::estimate {

class Dataflow {
public:
    struct Stall {
        int line = 0;
        double cycles = 0;
    };

    explicit Dataflow(size_t symbols) : values_(symbols) {}

    // Returns the line of a load that the warp must now wait for, or 0.
    int add(const StatementCost& statement, int line);

    // The last statement read what L1 lacks.
    void miss(int line);

    // No later load is issued before those that were used so far have come.
    void fence_loads() { fence_ = awaited_; }

    Stall end_window();

private:
    struct Value {
        double ready = 0;
        int loads = 0;  // one after another, that it needs
        int line = 0;   // of the last of those
    };

    std::vector<Value> values_;
    const StatementCost* last_ = nullptr;
    int last_loads_ = 0;
    double start_ = 0;
    double issued_ = 0;
    Stall longest_;  // when the last statement of the window can start
    int awaited_ = 0;
    int fence_ = 0;
};

}  // namespace warpglass::estimate
