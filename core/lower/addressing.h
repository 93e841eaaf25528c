// The one place where an element's indices become an address, and where new buffers are made.
#pragma once

#include <string>
#include <vector>

#include "core/lower/lowering.h"

namespace warpglass {

// As this variant knows it.
Expr extent_of(const Lowering& lowering, const BufferRef& buffer, size_t axis);

// Constant true where that is proven.
Expr in_range(const Lowering& lowering, const BufferRef& buffer, const std::vector<Expr>& indices);
bool is_provably_inside(const Lowering& lowering, const tile::Region& region);

// Valid only for indices in range. Global addresses are 64-bit unless the tensor is known to be small.
thread::Address address_of(const Lowering& lowering, const BufferRef& buffer,
                           const std::vector<Expr>& indices);

// As descriptors and TMA take it.
thread::Address unswizzled_address_of(const Lowering& lowering, const BufferRef& buffer,
                                      const std::vector<Expr>& indices);

Expr safe_value(const Lowering& lowering, const BufferRef& buffer);
bool is_empty(const Buffer& buffer);
bool is_whole(const tile::Region& region);
bool is_viewed(const Lowering& lowering, const BufferRef& buffer);
int register_budget(int block_threads);

// The last layout that the author asks for; null if none.
const tile::LayoutWish* layout_wish(const Lowering& lowering, const BufferRef& buffer);

// Why strides or the author's layout keep the buffer's rows from being moved in aligned pieces of this size.
std::optional<Message> why_not_in_pieces(const Lowering& lowering, const BufferRef& buffer, int bytes);

// Why the author's layout keeps a matrix descriptor from describing the buffer.
std::optional<Message> why_no_descriptor(const Lowering& lowering, const BufferRef& buffer);

bool is_in_memory(const Lowering& lowering, const BufferRef& buffer);

BufferRef make_buffer(std::string name, DType dtype, Scope scope, const Shape& shape, bool is_ours = false);

// These give a buffer of tile IR its storage.
void keep_in_registers(Lowering& lowering, const BufferRef& buffer, const RegisterLayout& layout);
void keep_in_shared(Lowering& lowering, const BufferRef& buffer, const MemoryLayout& layout, int stages = 1);

BufferRef new_fragment(Lowering& lowering, std::string name, DType dtype, const RegisterLayout& layout);
BufferRef new_scratch(Lowering& lowering, std::string name, DType dtype, const Shape& shape);

// Swizzled panels where they cost no padding and the rule is on, else plain.
MemoryLayout usual_memory_layout(const Lowering& lowering, const Shape& shape, DType dtype);

}  // namespace warpglass
