// Where shared memory lies, and the barriers and fences that order its use.
#pragma once

#include "core/ir/thread_walk.h"
#include "core/lower/context.h"

namespace warpglass {

// Gives each shared buffer and each array of mbarriers its offset. Buffers whose lives do not meet share
// memory.
tile::Kernel allocate_shared_memory(tile::Kernel kernel, const Context& context);

// Those that it places, temporaries included.
std::vector<BufferRef> shared_buffers(const tile::Kernel& kernel);
int64_t allocated_bytes(const tile::Kernel& kernel, const BufferRef& buffer);
int64_t shared_bytes_used(const tile::Kernel& kernel);

// A producer's barriers, and what a store that is repeated passes through. They live throughout.
bool orders_itself(const tile::Kernel& kernel, const BufferRef& buffer);

// Refuses a kernel that needs more than a block has, with the fix.
void check_shared_size(const tile::Kernel& kernel, const Context& context);

// The rest work on thread IR, in this order.
thread::Kernel place_barriers(thread::Kernel kernel, const Context& context);
thread::Kernel verify_byte_ownership(thread::Kernel kernel, const Context& context);
thread::Kernel allocate_tensor_memory(thread::Kernel kernel, const Context& context);
thread::Kernel number_barriers(thread::Kernel kernel, const Context& context);
thread::Kernel place_proxy_fences(thread::Kernel kernel, const Context& context);

}  // namespace warpglass
