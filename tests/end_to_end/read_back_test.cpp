// The PTX that NVRTC makes of our CUDA, read back, gives what thread IR gives. This checks the emitter with
// no GPU.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/device/stopwatch.h"
#include "core/device/worker.h"
#include "core/ptx/translation.h"
#include "core/run/problem.h"
#include "tests/end_to_end/random_kernel.h"
#include "tests/end_to_end/subject.h"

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

// NVRTC fuses multiplies and adds, so a float may be a few roundings away.
testing::AssertionResult are_close(const Tensor& left, const Tensor& right) {
    const int64_t count = element_count(left.shape);
    double largest = 0;
    for (int64_t element = 0; element < count; ++element) {
        largest = std::isfinite(value_of(left, element))
                      ? std::max(largest, std::fabs(value_of(left, element)))
                      : largest;
    }
    const double allowed = is_float(left.dtype) ? std::ldexp(largest, 2 - info(left.dtype).mantissa_bits) : 0;
    for (int64_t element = 0; element < count; ++element) {
        const double a = value_of(left, element);
        const double b = value_of(right, element);
        if (a != b && !(std::isnan(a) && std::isnan(b)) && !(std::fabs(a - b) <= allowed)) {
            return testing::AssertionFailure()
                   << "element " << element << " is " << a << " from thread IR, and " << b << " from PTX";
        }
    }
    return testing::AssertionSuccess();
}

struct Seconds {
    double thread_ir = 0;
    double ptx = 0;
};

void expect_same_from_ptx(const Report& report, Seconds& seconds) {
    const Problem problem = pose_problem(report, {});
    const Job job = make_job(report.plan.value(), problem.bound, report.cuda);
    const ptx::Module module = ptx::parse(Worker().build({.cuda = job.cuda, .arch = job.arch}).code);
    std::vector<Tensor> wanted = problem.tensors;
    const Stopwatch of_thread_ir;
    ASSERT_EQ(all_messages(simulate(report.plan.value(), problem.bound, wanted, {.workers = 1}).diagnostics),
              "");
    seconds.thread_ir += of_thread_ir.seconds();

    std::vector<Tensor> found = problem.tensors;
    for (const int64_t bytes : job.workspace_bytes) {
        found.push_back(zeros(DType::uint8, {bytes}));
    }
    const Stopwatch of_ptx;
    for (const KernelCall& call : job.calls) {
        const ptx::Launch launch = launch_of(call, found, module);
        const auto translation = ptx::translate(module, ptx::find_kernel(module, launch), launch);
        ASSERT_EQ(all_messages(ptx::simulate(*translation, found, {.workers = 1}).diagnostics), "");
    }
    seconds.ptx += of_ptx.seconds();
    for (size_t tensor = 0; tensor < wanted.size(); ++tensor) {
        EXPECT_TRUE(are_close(wanted[tensor], found[tensor])) << "tensor " << tensor;
    }
}

// WARPGLASS_RANDOM_KERNELS=N takes N of each kind. The times are recorded, and not judged.
TEST(ReadBack, RandomKernelsGiveTheSameFromTheirPtx) {
    if (!has_nvrtc()) {
        GTEST_SKIP() << "NVRTC is not installed";
    }
    const char* wanted = std::getenv("WARPGLASS_RANDOM_KERNELS");
    const uint32_t count = wanted != nullptr ? static_cast<uint32_t>(std::stoul(wanted)) : 6;
    uint32_t checked = 0;
    for (const auto& [name, generate] : {std::pair("gemms", &random_gemm),
                                         {"movements", random_movement},
                                         {"loops", random_loop},
                                         {"roles", random_roles}}) {
        Seconds seconds;
        for (uint32_t seed = 0; seed < count; ++seed) {
            const RandomKernel kernel = generate(seed);
            SCOPED_TRACE(testing::Message() << name << " " << seed << " on " << name_of(kernel.arch) << "\n"
                                            << kernel.text);
            if (const Report report = Subject{kernel.text, {.arch = kernel.arch}}.compiled(); report.ok()) {
                EXPECT_NO_THROW(expect_same_from_ptx(report, seconds));
                ++checked;
            }
        }
        RecordProperty(name, std::to_string(seconds.ptx) + " s from PTX, " +
                                 std::to_string(seconds.thread_ir) + " s from thread IR");
    }
    EXPECT_GE(checked, count * 2);
}

}  // namespace
}  // namespace warpglass
