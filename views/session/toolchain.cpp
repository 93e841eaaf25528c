#include "core/xray/examine.h"
#include "views/session/session.h"

namespace warpglass::views {

Toolchain realToolchain() {
    return {.compile = xray::compile_or_examine,
            .makeMachineCode = make_machine_code,
            .run = run_kernel,
            .estimates = true,
            .profile = profile::profile_kernel};
}

}  // namespace warpglass::views
