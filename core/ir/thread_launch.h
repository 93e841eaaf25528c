// What a host must know of a kernel to launch it, beyond its parameters.
#pragma once

#include <string>

#include "core/ir/launch_plan.h"
#include "core/support/message.h"

namespace warpglass::thread {

// Whether it has a WaitForPreviousKernel, and so is launched with programmatic stream serialization.
bool awaits_earlier_kernel(const Kernel& kernel);

bool prints(const Kernel& kernel);

// How many columns of tensor memory it allocates; 0 for none.
int tensor_columns_of(const Kernel& kernel);

// The registers that each thread starts with, in a kernel that has a RegisterBudget.
int launch_registers(const Kernel& kernel);

// Of a kernel that has a tile order. Throws UserError if they are too many for one launch.
int64_t count_tiles(const Kernel& kernel, const ScalarValues& scalars);

// How a Print shows a value: printf's conversion for it as a double, a 64-bit integer or a boolean's name.
const char* print_conversion(DType dtype);
std::string printed_text(Bits value, DType dtype);

// What a failed Assert says, on a GPU and on the simulator.
Message failed_assertion(const Message& who, const std::string& text);

}  // namespace warpglass::thread
