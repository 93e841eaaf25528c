// Python's expressions, statements and calls.
#pragma once

#include "core/eval/builtin.h"

namespace warpglass::eval {

// expressions.cpp
Value evaluate(Interpreter& in, const Node& node);

// operators.cpp
Value unary_operator(Interpreter& in, std::string_view spelling, const Value& operand);
Value binary_operator(Interpreter& in, std::string_view spelling, const Value& left, const Value& right);
Value compare(Interpreter& in, std::string_view spelling, const Value& left, const Value& right);

// members.cpp
std::optional<Value> find_attribute(Interpreter& in, const Value& object, const std::string& name);
Value attribute_of(Interpreter& in, const Value& object, const std::string& name);
void set_attribute(Interpreter& in, const Value& object, const std::string& name, const Value& value);
Value item_of(Interpreter& in, const Value& object, const Value& index);
void set_item(Interpreter& in, const Value& object, const Value& index, const Value& value);

// formatting.cpp
std::string format_value(Interpreter& in, const Value& value, const std::string& format);
std::string format_braces(Interpreter& in, std::string_view pattern, const Values& values,
                          const Arguments& named);
std::string format_percent(Interpreter& in, std::string_view pattern, const Values& values);

// names.cpp
Value look_up(Interpreter& in, const std::string& name);
void bind_name(Interpreter& in, const std::string& name, const Value& value);
void assign(Interpreter& in, const Node& target, const Value& value);
void assign_augmented(Interpreter& in, const Node& statement);
void remove_target(Interpreter& in, const Node& target);
void forget_targets(Interpreter& in, const Node& statement, const Value& unknown);

// statements.cpp
Flow execute(Interpreter& in, const Node& statement);

// control_flow.cpp
Flow execute_branch(Interpreter& in, const Node& statement, size_t first_part = 0);
Flow execute_for(Interpreter& in, const Node& statement);
Flow execute_while(Interpreter& in, const Node& statement);
Flow execute_match(Interpreter& in, const Node& statement);
Flow leave_loop(Interpreter& in, Flow how);

// contexts.cpp
Flow execute_with(Interpreter& in, const Node& statement, size_t item_index = 0);

// functions.cpp
Value define_function(Interpreter& in, const Node& definition);
Value call_value(Interpreter& in, const Value& callee, const Arguments& arguments);
Value call_with(Interpreter& in, const Value& callee, const Values& values);
Environment* new_environment(Interpreter& in, Environment* parent);

// `prepare` binds the parameters, in the function's own frame.
Value run_function(Interpreter& in, const Function& function, bool traced,
                   const std::function<void()>& prepare);

// imports.cpp
void execute_import(Interpreter& in, const Node& statement);
Value import_module(Interpreter& in, const std::string& path);
Value resolve_import(Interpreter& in, const std::string& path);

// Surveys the module's top level.
void run_module(Interpreter& in, Module& module, const std::string& name);

// Runs one piece of a survey on its own budget, and gives the error of a limit that it ran into.
std::optional<Value> within_survey_budget(Interpreter& in, const std::function<void()>& work);

// The tables of what Python and its libraries provide.
Builtins python_functions();
Builtins python_methods();    // "list.append"
Builtins standard_library();  // "math.log2"
Builtins context_library();   // "contextlib.nullcontext"
Builtins host_library();      // "torch.randn", and the methods of what those give: "tensor.half"

}  // namespace warpglass::eval
