// The file's own calls of its kernels, and the values that they pass.
#pragma once

#include "core/eval/interpreter.h"

namespace warpglass::eval {

using NamedValues = std::map<std::string, Value>;

// Surveys the main file: its top level, and then `main` and the tests if a kernel is still uncalled.
void survey_file(Interpreter& in, Module& module);

using KernelFilter = std::function<bool(const Function&)>;

// Surveys another file, and then its functions until one has called a wanted kernel.
void survey_caller(Interpreter& in, Module& caller, const KernelFilter& is_wanted);

// What the first call of a wanted kernel passes. A value that `--set` could not say is empty.
std::optional<Settings> settings_of_call(const Interpreter& in, const KernelFilter& is_wanted);

// In a survey a kernel is not run. Its call is recorded, and gives a value whose own calls are recorded too.
Value record_call(Interpreter& in, Function& function, const Arguments& arguments);
Value record_next_stage(Interpreter& in, const Opaque& pending, const Arguments& arguments);

const KernelCall* first_call_of(const Interpreter& in, const Function& function);

// By parameter, with the T.const symbols that the shapes of tensors among them give. Unknown values are left
// out.
NamedValues values_passed(const Function& function, const Arguments& arguments);

// The autotuner's, which give what a call leaves open.
std::vector<NamedValues> configurations_of(Interpreter& in, const Function& function,
                                           const Arguments& arguments);

std::vector<KernelListing> list_kernels(Interpreter& in);

}  // namespace warpglass::eval
