#include "core/estimate/dataflow.h"

#include <algorithm>
#include <utility>

namespace warpglass::estimate {

int Dataflow::add(const StatementCost& statement, int line) {
    Value latest{start_};
    for (const int symbol : statement.sources) {
        const Value& source = values_[symbol];
        latest = {std::max(latest.ready, source.ready), std::max(latest.loads, source.loads),
                  source.loads > latest.loads ? source.line : latest.line};
    }
    for (const int symbol : statement.targets) {
        values_[symbol] = {latest.ready + statement.latency, latest.loads, latest.line};
    }
    last_ = &statement;
    last_loads_ = latest.loads;
    issued_ += statement.cost.issued;
    if (statement.cost.issued == 0) {
        return 0;
    }
    longest_ = latest.ready > longest_.cycles ? Stall{line, latest.ready} : longest_;
    return latest.loads > std::exchange(awaited_, std::max(awaited_, latest.loads)) ? latest.line : 0;
}

void Dataflow::miss(int line) {
    for (const int symbol : last_->targets) {
        values_[symbol].loads = std::max(last_loads_, fence_) + 1;
        values_[symbol].line = line;
    }
}

Dataflow::Stall Dataflow::end_window() {
    const double busy_until = start_ + std::exchange(issued_, 0);
    start_ = std::max(busy_until, longest_.cycles);
    fence_loads();
    return {longest_.line, start_ - busy_until};
}

}  // namespace warpglass::estimate
