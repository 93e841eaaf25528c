#include <gmock/gmock.h>

#include <algorithm>

#include "core/driver/machine_code.h"
#include "core/profile/stamped_build.h"

namespace warpglass::profile {
namespace {

using estimate::Activity;

constexpr const char* gemm = R"(import tilelang.language as T
@T.prim_func
def main(A: T.Tensor((128, 1024), "float16"), B: T.Tensor((128, 1024), "float16"), C: T.Tensor((128, 128), "float32")):
    with T.Kernel(1, threads=256):
        a, b = T.alloc_shared((128, 64), "float16"), T.alloc_shared((128, 64), "float16")
        acc = T.alloc_fragment((128, 128), "float32")
        T.clear(acc)
        for k in T.Pipelined(16, num_stages=4):
            T.copy(A[0, k * 64], a)
            T.copy(B[0, k * 64], b)
            T.gemm(a, b, acc, transpose_B=True)
        T.copy(acc, C)
)";

struct Stamped {
    Report report = compile(gemm, {.rules = {.split_k = false}});
    StampedBuild build = with_stamps(report.plan.value(), bind_plan(report.plan.value(), {}));
};

TEST(Stamps, StandAtTheWaitsAndTheMultiplies) {
    const Stamped stamped;
    const std::vector<Site>& sites = stamped.build.sites.at(0);
    for (const Activity activity : {Activity::memory, Activity::multiplies, Activity::warps}) {
        EXPECT_GT(std::ranges::count(sites, activity, &Site::activity), 0) << name_of(activity);
    }
    const auto multiply = std::ranges::find(sites, true, &Site::multiplies);
    ASSERT_NE(multiply, sites.end());
    EXPECT_EQ(multiply->span.line, 11);
    verify(stamped.build.plan);
}

TEST(Stamps, Assemble) {
    Stamped stamped;
    stamped.report.cuda = emit_cuda(stamped.build.plan, gemm);
    const MachineCode code = make_machine_code(stamped.report, CodeForm::cubin);
    if (code.failure && code.failure->code == Code::missing_tool) {
        GTEST_SKIP() << render(code.failure->message);
    }
    EXPECT_FALSE(code.failure);
    EXPECT_EQ(code.resources.at(0).spill_bytes, 0);
}

TEST(Stamps, AreReadInTheOrderOfTheirClocks) {
    const Stamped stamped;
    const std::vector<Site> sites{{{.line = 4}}, {{.line = 9}, Activity::memory}, {{.line = 11}}, {}};
    Tensor record = zeros(DType::uint32, static_shape(*stamped.build.plan.tensors.back()));
    const auto put = [&](int64_t index, Bits value) {
        store_element(record.bytes.data(), record.dtype, index, value);
    };
    const int64_t frame = 12;
    const int64_t top = 8;  // of the second lane
    for (const auto& [index, clock] : std::map<int64_t, Bits>{{0, 1000},
                                                              {1, 50},
                                                              {2, 21000},
                                                              {3, 10050},
                                                              {top, 1010},
                                                              {top + frame + 1, 1100},
                                                              {top + frame + 2, 1400},
                                                              {top + frame + 3, 1450}}) {
        put(index, clock);
    }
    const estimate::Timeline found =
        read_stamps(sites, stamped.report.plan.value().launches[0].variants[0].kernel, record).timeline;
    EXPECT_DOUBLE_EQ(found.hertz, 2e9);
    EXPECT_FALSE(found.is_cut);
    ASSERT_EQ(found.lanes.at(1).stretches.size(), 3);
    const estimate::Stretch wait = found.lanes[1].stretches[1];
    EXPECT_EQ(std::tuple(wait.start, wait.end, wait.line, wait.activity),
              std::tuple(100, 400, 9, Activity::memory));
}

}  // namespace
}  // namespace warpglass::profile
