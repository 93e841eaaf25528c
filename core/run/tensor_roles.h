// What a program's tensors are to its caller: inputs, results, or scratch between its kernels.
#pragma once

#include <vector>

#include "core/driver/compile.h"

namespace warpglass {

// One kernel writes it before any reads it, and a later one reads it: the partial sums of a split.
bool is_scratch(const tile::Program& program, const BufferRef& tensor);

// It is read no later than by the kernel that first writes it.
bool is_updated_in_place(const tile::Program& program, const BufferRef& tensor);

// Whether a second run on the first one's tensors does the same work.
bool is_repeatable(const tile::Program& program);

// Indices into the program's tensors, scratch included.
std::vector<size_t> written_tensors(const tile::Program& program);

struct TensorRole {
    bool is_result = false;  // the caller will look at it, even if the program forgets to write it
    // Some of its elements may keep their first values: it is updated in place, or data says where it is
    // written.
    bool is_partial_by_design = false;
};

// One for each tensor. `given` says which ones the user has supplied values for.
std::vector<TensorRole> find_tensor_roles(const Report& report, const std::vector<bool>& given);

}  // namespace warpglass
