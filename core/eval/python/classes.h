// Plain classes, dataclasses and enumerations, as kernels are configured with. Both a class and an instance
// are records.
#pragma once

#include "core/eval/builtin.h"

namespace warpglass::eval {

// Nothing for a class that has an unknown base, or that changes how attributes or comparisons work.
std::optional<Value> define_class(Interpreter& in, const Node& definition);

bool is_class(const Value& value);
bool is_instance_of(const Value& value, const Value& type);
Value instantiate(Interpreter& in, const Value& type, const Arguments& arguments);

bool is_enumeration_member(const Value& value);
bool computes_its_fields(const Value& instance);

// The instance as its constructor would make it of another argument, with what was assigned to it since.
// Nothing if the constructor takes no such argument.
std::optional<Value> made_again_with(Interpreter& in, const Value& instance, const Argument& changed);

// What a class, or an instance's class, has under the name: a method comes bound, and a property called.
std::optional<Value> find_class_member(Interpreter& in, const Value& object, const std::string& name);

Builtins class_library();  // "super", "dataclasses.replace"

}  // namespace warpglass::eval
