// What we assume about the machine, where only running Python could tell. An assumption follows the names
// and functions that were made under it, and becomes a note once a kernel uses one of them.
#pragma once

#include "core/eval/builtin.h"

namespace warpglass::eval {

void assume(Interpreter& in, Message message);

// What is being evaluated depends on these.
void rely_on(Interpreter& in, Assumptions assumptions);

// The statement may have changed any container that it names.
void pass_assumptions_to_containers(Interpreter& in, const Node& statement);

// `is_rocm()`, `has_device_capability(90)`. Nothing for a name that asks no such question.
std::optional<bool> probe_answer(const Interpreter& in, std::string_view name, const Arguments& arguments);
Value assume_answer(Interpreter& in, const std::string& name, bool answer);

// The value, unless it is unknown and its name is a probe's in capitals, such as `IS_AMD`.
Value known_or_assumed(Interpreter& in, const std::string& name, const Value& value);

}  // namespace warpglass::eval
