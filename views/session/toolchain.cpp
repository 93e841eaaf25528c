#include "views/session/session.h"

namespace warpglass::views {

Toolchain realToolchain() {
    return {.compile = compile,
            .makeMachineCode = make_machine_code,
            .run = run_kernel,
            .estimates = true,
            .profile = profile::profile_kernel};
}

}  // namespace warpglass::views
