// The operands of another compiler's multiplies, as buffers.
//
// One whose values are just a box of one tensor has that tensor's name and coordinates. Any other is the
// instructions' matrices, one after another.
#pragma once

#include "core/inspect/element_flow.h"

namespace warpglass {

BufferEntry entry_of(const TracedOperand& operand, size_t number);

// The view has its entry.
void view_traced_operand(BufferView& view, const TracedBlock& block);

// From a tensor through shared memory to the operands, starting at any of the three.
std::vector<FlowStop> follow_traced_element(const Report& report, const std::string& buffer,
                                            const Shape& coordinates);

// The element of its tensor that holds the source's first bit.
Box element_of(const ValueSource& source);

}  // namespace warpglass
