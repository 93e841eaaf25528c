// A loop over one row of a fragment has work only in the slots of that row. Trying every slot would make the
// code of a walk over the rows grow with their square.
#pragma once

#include <set>
#include <vector>

#include "core/layout/partition.h"

namespace warpglass {

class SlotSlice {
public:
    // `unrolled` has the variables that unrolling makes constant.
    SlotSlice(const Partition& partition, const std::set<Var>& unrolled);

    int count() const;
    int run() const;  // the neighbours in consecutive slots
    Expr slot(const Expr& position) const;

private:
    const RegisterLayout& layout_;
    std::vector<Expr> pinned_;  // for each digit of the slots, its one value; null where it takes them all
};

}  // namespace warpglass
