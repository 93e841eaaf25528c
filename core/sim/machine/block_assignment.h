// Which of the author's blocks are run, in which order, and by which resident block.
//
// The blocks that are run are put in a row of positions: whole clusters, in the order of their work items. A
// resident block, or cluster, takes a stretch of them: one cluster, or several under a persistent schedule.
#pragma once

#include <optional>
#include <vector>

#include "core/sim/machine/races.h"

namespace warpglass::machine {

class BlockAssignment {
public:
    // `chosen` are numbered x first; absent: all. Their clusters are completed.
    BlockAssignment(const Program& program, const std::optional<std::vector<int64_t>>& chosen);

    // It points into this.
    BlockList blocks() const { return {.chosen = numbers_.empty() ? nullptr : &numbers_, .count = count_}; }

    int64_t residents() const { return residents_; }
    int64_t first_position(int64_t resident) const;  // also of the one after the last
    int64_t work_item_at(int64_t position) const {
        return work_items_.empty() ? position : work_items_[position];
    }

    // Of the chosen blocks, how many fall to the residents before this one.
    int64_t chosen_before(int64_t resident) const;

    std::vector<int64_t> companions() const;  // by number

private:
    int cluster_size_;
    int64_t count_ = 0;
    int64_t residents_ = 0;
    std::vector<int64_t> work_items_;  // of each position; empty where it is the position itself
    std::vector<int64_t> numbers_;     // likewise
    std::vector<int64_t> companions_;  // the positions that only complete a cluster
};

}  // namespace warpglass::machine
