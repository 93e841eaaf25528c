// The worker's end of the protocol.
#pragma once

#include <string>

namespace warpglass {

// The compiler is a later stage, so the program supplies this.
using Simulate = std::string (*)(const std::string& request);

// Answers requests until the input ends or one fails, since a GPU fault spoils the driver for the rest of
// the process. Gives the exit status.
int serve(int input_descriptor, int output_descriptor, Simulate simulate);

}  // namespace warpglass
