// The names of warps, instructions, copies and waits, as the debugger shows them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/debug/element_map.h"

namespace warpglass::debug {

Message name_warp(const Execution& execution, int warp);
Message name_warps(const Execution& execution, const std::vector<int>& warps);
Message note_on_warp(const Execution& execution, int warp);  // empty for one of the author's
std::string name_barrier(const Execution& execution, const machine::Block& block, int mbarrier);
std::string name_element(const Setting& setting, const Element& element);  // "a[3, 5]"
Message name_copy(const machine::Program& program, int site, int array);

// "ldmatrix.x4: a → a_operand"
Message describe_instruction(const Execution& execution, const machine::Operation& operation);

bool is_arrival(const machine::Operation& operation);  // at an mbarrier
bool is_wgmma(const machine::Operation& operation);
bool is_waiting(const machine::Warp& warp);

struct Awaited {
    Message what;
    int phase = -1;
};

// Nothing unless the operation, which the warp has just executed, is a wait.
std::optional<Awaited> awaited_by(const Execution& execution, const machine::Warp& warp,
                                  const machine::Operation& operation);

// For a warp that is waiting.
Message describe_wait(const Execution& execution, const machine::Block& block, const machine::Warp& warp);

// One argument of each part of a message that has this id, in the order in which they are said.
std::vector<std::string> arguments_of(const Message& message, std::string_view id, size_t argument);

}  // namespace warpglass::debug
