// Python runs a device branch or loop once, at compile time, so its names and containers cannot follow what
// the device does. Where the two would differ, the kernel is refused.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

void note_use(Interpreter& in, const std::string& name, Binding& binding);

// What the name holds once it is given this value. `old` may be null.
Binding rebound(Interpreter& in, const std::string& name, const Binding* old, const Value& value);

void require_removable(const Interpreter& in, const std::string& name, const Binding& binding);

// Before a list, a dict or an object is changed in place.
void require_changeable(const Interpreter& in, const Value& container);

}  // namespace warpglass::eval
