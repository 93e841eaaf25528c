// Where buffers are kept: the one place where an element's indices become a position, and where lowering
// makes buffers of its own.
#pragma once

#include <string>
#include <vector>

#include "core/analysis/ranges.h"
#include "core/lower/context.h"

namespace warpglass {

bool is_in_memory(const tile::Kernel& kernel, const BufferRef& buffer);

// In elements from the start of the buffer's storage, or of one stage. Valid only for indices in range. It is
// 64-bit in a tensor that is not known to be small.
Expr position_of(const tile::Kernel& kernel, const BufferRef& buffer, const std::vector<Expr>& indices);

// As descriptors and TMA take it.
Expr unswizzled_position_of(const tile::Kernel& kernel, const BufferRef& buffer,
                            const std::vector<Expr>& indices);

// With all its stages; 0 if it is not in shared memory.
int64_t shared_bytes_of(const Storage& storage);

// The last layout that the author asks for; null if none.
const tile::AuthoredLayout* authored_layout(const tile::Kernel& kernel, const BufferRef& buffer);

// Why strides or the author's layout keep the buffer's rows from being moved in aligned pieces of this size.
std::optional<Message> why_not_in_pieces(const tile::Kernel& kernel, const BufferRef& buffer, int bytes);

BufferRef make_buffer(std::string name, DType dtype, Scope scope, const Shape& shape, bool is_ours = false,
                      Span span = {});

void keep_in_registers(tile::Kernel& kernel, const BufferRef& buffer, const RegisterLayout& layout);

// Temporaries, for a tile::Declare.
BufferRef new_fragment(tile::Kernel& kernel, std::string name, DType dtype, const RegisterLayout& layout);
BufferRef new_scratch(tile::Kernel& kernel, const Rules& rules, std::string name, DType dtype,
                      const Shape& shape);

// An array of mbarriers, added to the kernel's buffers.
BufferRef new_barriers(tile::Kernel& kernel, std::string name, const std::vector<int>& arrive_counts,
                       Span span);

// Swizzled where that costs no padding and the rule is on, else plain.
MemoryLayout usual_memory_layout(const Rules& rules, const Shape& shape, DType dtype);

// A statement that helps to carry out `origin`.
tile::Statement part_of(const tile::Statement& origin, tile::Node node);

}  // namespace warpglass
