// The worker's end of the protocol.
#pragma once

namespace warpglass {

// Answers requests until the input ends or one fails, since a GPU fault spoils the driver for the rest of
// the process. Gives the exit status.
int serve(int input_descriptor, int output_descriptor);

}  // namespace warpglass
