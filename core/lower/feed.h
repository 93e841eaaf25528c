// Loads that a producer warpgroup issues, in a ring of stages. A `full` mbarrier tells the author's threads
// that a stage has landed, and an `empty` one tells the producer that all have finished with it.
#pragma once

#include <set>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass {

// Copies that share their barriers. They, and all that use their buffers, stand in one statement list.
struct Feed {
    std::vector<const tile::Statement*> copies;
    std::set<const tile::Statement*> multicast;  // those of which each block of a cluster loads its share
    const tile::Statement* first_use = nullptr;
    const tile::Statement* last_use = nullptr;
    int stages = 1;
    bool only_wgmma_reads = true;  // then one lane can release a stage for its warp

    // Made with the code.
    BufferRef full;
    BufferRef empty;
    BufferRef count;  // in each thread: the stages that it has taken, modulo twice their number
};

inline const tile::Copy& copy_of(const tile::Statement* statement) {
    return std::get<tile::Copy>(statement->node);
}

}  // namespace warpglass
