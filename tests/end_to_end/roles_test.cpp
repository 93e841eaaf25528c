// Roles written by hand.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

TEST(Roles, OneThreadFeedsAWarpgroup) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a, Arch::sm_120a}) {
        for (const auto& [producer, depth] : {std::pair{"128", 160}, {"165", 96}, {"255", 77}}) {
            const Tensor a = integers({64, depth}, 1);
            const Tensor b = integers({64, depth}, 2);
            EXPECT_TRUE(Subject::from("roles.py", "elected", arch, {{"producer", producer}})
                            .gives({{"A", a}, {"B", b}}, "C", product(a, b)))
                << target_of(arch) << ", thread " << producer;
        }
    }
}

TEST(Roles, MeetAtNumberedBarriers) {
    const Tensor a = integers({5, 128}, 1, -99, 99);
    Values reversed = values_of(a);
    for (auto row = reversed.begin(); row != reversed.end(); row += 128) {
        std::reverse(row, row + 128);
    }
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a, Arch::sm_120a}) {
        EXPECT_TRUE(Subject::from("roles.py", "numbered", arch).gives({{"A", a}}, "B", reversed))
            << target_of(arch);
    }
    const RunReport uneven =
        Subject::from("roles.py", "numbered", Arch::sm_90a, {{"count", "160"}}).simulate();
    EXPECT_NE(find_diagnostic(uneven.diagnostics, Code::deadlock, Severity::error), nullptr);
}

TEST(Roles, ThatPassDataWithNoBarrierRunInOrder) {
    EXPECT_TRUE(Subject::from("roles.py", "in_order", Arch::sm_90a)
                    .gives({{"A", integers({128}, 0, 6, 6)}}, "B", Values(128, 7)));
}

TEST(Roles, ABreakCannotLeaveARole) {
    const Report report = Subject::from("roles.py", "leaving", Arch::sm_90a).compiled();
    const Diagnostic* refusal = find_diagnostic(report.diagnostics, Code::unsupported, Severity::error);
    ASSERT_NE(refusal, nullptr);
    EXPECT_EQ(refusal->span.line, 40);
    EXPECT_THAT(render(refusal->message), testing::HasSubstr("chosen on line 38"));
}

}  // namespace
}  // namespace warpglass
