// The PTX that NVRTC makes of our CUDA, read back, gives what thread IR gives. This checks the emitter with
// no GPU.
#include "tests/end_to_end/read_back.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "tests/end_to_end/random_kernel.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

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

void expect_same_from_ptx(const Report& report) {
    const ReadBack kernel(report);
    const ReadBack::Result wanted = kernel.from_thread_ir();
    const ReadBack::Result found = kernel.from_ptx();
    ASSERT_EQ(all_messages(wanted.diagnostics), "");
    ASSERT_EQ(all_messages(found.diagnostics), "");
    for (size_t tensor = 0; tensor < wanted.tensors.size(); ++tensor) {
        EXPECT_TRUE(are_close(wanted.tensors[tensor], found.tensors[tensor])) << "tensor " << tensor;
    }
}

// WARPGLASS_RANDOM_KERNELS=N takes N of each kind.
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
        for (uint32_t seed = 0; seed < count; ++seed) {
            const RandomKernel kernel = generate(seed);
            SCOPED_TRACE(testing::Message() << name << " " << seed << " on " << name_of(kernel.arch) << "\n"
                                            << kernel.text);
            if (const Report report = Subject{kernel.text, {.arch = kernel.arch}}.compiled(); report.ok()) {
                EXPECT_NO_THROW(expect_same_from_ptx(report));
                ++checked;
            }
        }
    }
    RecordProperty("kernels", static_cast<int>(checked));
    EXPECT_GE(checked, count * 2);
}

}  // namespace
}  // namespace warpglass
