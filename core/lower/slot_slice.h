// A loop over one row of a fragment has work only in the slots of that row. Trying every slot would make the
// code of a walk over the rows grow with their square.
#pragma once

#include <vector>

#include "core/layout/partition.h"
#include "core/lower/lowering.h"

namespace warpglass {

class SlotSlice {
public:
    SlotSlice(const Lowering& lowering, const Partition& partition);

    int count() const;
    int run() const;  // the neighbours in consecutive slots
    Expr slot(const Expr& position) const;

private:
    const RegisterLayout& layout_;
    std::vector<Expr> pinned_;  // for each digit of the slots, its one value; null where it takes them all
};

}  // namespace warpglass
