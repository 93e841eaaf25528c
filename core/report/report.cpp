#include "core/report/report.h"

namespace warpglass {

Report compile(const std::string& source, const CompileOptions& options) {
    FrontEndResult front = run_front_end(
        source, {options.folder, options.kernel, options.settings, options.arch, options.progress});
    return {front.text,       options.arch,        options.rules,     front.kernels, front.kernel,
            front.parameters, front.scalar_values, front.diagnostics, front.program};
}

}  // namespace warpglass
