// Threads, blocks and elements, as the user knows them.
#pragma once

#include <string>
#include <vector>

#include "core/sim/machine/block.h"
#include "core/support/message.h"

namespace warpglass::machine {

// "thread 3", or "threads 0-31, 64". The list is sorted and not empty.
Message name_threads(const std::vector<int>& threads);

// "3", or "(3, 1)" in a grid of several axes.
std::string name_block(const Program& program, int64_t number);
std::array<int64_t, 3> block_indices(const Program& program, int64_t number);

// "`a[3, 5]`", with its stage where the buffer has several. For a byte of several elements, all of them.
// `byte` counts from the start of the array.
Message name_elements(const Array& array, int64_t byte);

// "Barrier 3", or "The cluster's barrier".
Message name_barrier(const Program& program, int number);

// "loaded", or "loaded[2]" in an array of several.
std::string name_mbarrier(const Block& block, int mbarrier);

// Of a flat program: the variable, or the tensor memory, that holds a byte of the block's memory.
const Array& array_on_chip(const Program& program, int64_t byte);

}  // namespace warpglass::machine
