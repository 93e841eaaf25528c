#include "app/clang_reader/invocation.h"

#include "app/clang_reader/embedded.h"

#include <clang/Tooling/Tooling.h>

namespace warpglass::clang_reader {

bool run_clang(std::unique_ptr<clang::FrontendAction> action, const Source& source,
               const std::vector<std::string>& extra_arguments) {
    const std::string prelude_path = "/warpglass/prelude.cuh";
    clang::tooling::FileContentMappings files{{prelude_path, std::string(embedded::prelude_cuh)}};
    for (const char* header : {"cuda.h", "cuda_bf16.h", "cuda_fp16.h", "cuda_fp8.h", "cuda_runtime.h",
                               "cuda_runtime_api.h", "device_launch_parameters.h", "mma.h"}) {
        files.emplace_back(std::string("/warpglass/") + header, "");
    }
    std::vector<std::string> arguments = {
        "-xcuda",
        "-std=c++20",
        "--cuda-device-only",
        "--cuda-gpu-arch=" + source.arch,
        "--cuda-feature=+ptx85",
        "--cuda-path=/warpglass",  // no toolkit is there, so the answer is the same on every machine
        "-I/warpglass",
        "-nocudainc",
        "-nocudalib",
        "-w",
        std::string("-resource-dir=") + WARPGLASS_CLANG_RESOURCES,
        "-include",
        prelude_path,
    };
    arguments.insert(arguments.end(), extra_arguments.begin(), extra_arguments.end());
    return clang::tooling::runToolOnCodeWithArgs(std::move(action), source.text, arguments, source.path,
                                                 "/usr/bin/clang",
                                                 std::make_shared<clang::PCHContainerOperations>(), files);
}

}  // namespace warpglass::clang_reader
