// Elements and slices of buffers, and the names that hold device values.
#pragma once

#include "core/eval/conversions.h"

namespace warpglass::eval {

// An element, or a region if the index holds a slice.
Value index_buffer(Interpreter& in, const BufferRef& buffer, const Value& index);

// The load of the element that the value names, or null.
Expr element_of(const Value& value);

// Where the element is really stored, for a tensor with a layout of its own.
Expr located(Interpreter& in, const BufferRef& buffer, std::vector<Expr> indices);

// A buffer of one barrier, or an element of one of several.
tile::BarrierSlot barrier_slot(Interpreter& in, const Value& barrier);

// To an element, a variable or a region.
void store_to(Interpreter& in, const Value& place, const Value& value);

// What a name holds when it is given this value: the value as it is now, whatever is stored later.
Value snapshot(Interpreter& in, const std::string& name, const Value& value);

}  // namespace warpglass::eval
