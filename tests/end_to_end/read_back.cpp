#include "tests/end_to_end/read_back.h"

#include <algorithm>

#include "core/device/worker.h"
#include "core/ptx/translation.h"

namespace warpglass {
namespace {

constexpr int64_t resident_clusters = 2;  // of a persistent kernel

ptx::Launch launch_of(const KernelCall& call, const std::vector<Tensor>& tensors, const ptx::Module& module) {
    ptx::Launch launch{.kernel = call.name,
                       .grid = call.grid,
                       .block = {call.threads, 1, 1},
                       .shared_bytes = call.shared_bytes};
    if (call.persistent) {
        launch.grid[0] = std::min(call.grid[0], resident_clusters * call.cluster_size);
    }
    for (const Tensor& tensor : tensors) {
        launch.tensors.push_back(
            {"tensor" + std::to_string(launch.tensors.size()), tensor.dtype, tensor.shape});
    }
    for (const size_t tensor : call.tensors) {
        launch.arguments.push_back({.tensor = tensor});
    }
    const ptx::Function& kernel = *std::ranges::find(module.functions, call.name, &ptx::Function::name);
    for (const Bits bits : call.scalars) {
        launch.arguments.push_back(
            {module.symbols[kernel.parameters[launch.arguments.size()]].type.dtype, bits});
    }
    for (const TensorMapArgument& map : call.tensor_maps) {
        Shape box = map.box;
        box.back() *= std::max(8 / storage_bits(tensors[map.tensor].dtype), 1);
        launch.arguments.push_back({.tensor = map.tensor, .box = box, .swizzle_bytes = map.swizzle_bytes});
    }
    return launch;
}

}  // namespace

ReadBack::ReadBack(const Report& report)
    : plan_(report.plan.value()),
      problem_(pose_problem(report, {})),
      job_(make_job(plan_, problem_.bound, report.cuda)),
      ptx_(Worker().build({.cuda = job_.cuda, .arch = job_.arch}).code) {}

ReadBack::Result ReadBack::from_thread_ir() const {
    Result result{.tensors = problem_.tensors};
    result.diagnostics = simulate(plan_, problem_.bound, result.tensors, {.workers = 1}).diagnostics;
    return result;
}

ReadBack::Result ReadBack::from_ptx() const {
    Result result{.tensors = problem_.tensors};
    for (const int64_t bytes : job_.workspace_bytes) {
        result.tensors.push_back(zeros(DType::uint8, {bytes}));
    }
    const ptx::Module module = ptx::parse(ptx_);
    for (const KernelCall& call : job_.calls) {
        const ptx::Launch launch = launch_of(call, result.tensors, module);
        const auto translation = ptx::translate(module, ptx::find_kernel(module, launch), launch);
        std::ranges::move(ptx::simulate(*translation, result.tensors, {.workers = 1}).diagnostics,
                          std::back_inserter(result.diagnostics));
    }
    return result;
}

}  // namespace warpglass
