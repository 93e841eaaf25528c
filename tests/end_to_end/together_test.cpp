// Clusters, grid syncs, conversions in rounds and multiplies by hand, against values worked out here.
#include <gmock/gmock.h>

#include "core/ir/tile_text.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Subject together(const char* kernel, Settings settings = {}, Arch arch = Arch::sm_90a) {
    return Subject::from("together.py", kernel, arch, std::move(settings));
}

TEST(Clusters, ABlockSendsItsRowToTheNext) {
    for (const int width : {64, 7}) {
        const Tensor x = integers({8, width}, 1, -99, 99);
        const Values rows = values_of(x);
        Values wanted(rows.size());
        for (int at = 0; at < 8 * width; ++at) {
            const int block = at / width;
            wanted[(((block / 4 * 4) + ((block + 1) % 4)) * width) + (at % width)] = rows[at];
        }
        for (const char* order : {"barrier", "sync", "halves", "grid", "arrival"}) {
            const Subject subject =
                together("pass_round", {{"order", order}, {"width", std::to_string(width)}});
            EXPECT_TRUE(subject.gives({{"X", x}}, "Y", wanted)) << order;
            EXPECT_TRUE(assembles(subject.compiled())) << order;
        }
    }
}

TEST(Clusters, AStoreThatNothingOrdersIsARaceAndASyncThatOneMissesADeadlock) {
    EXPECT_NE(find_diagnostic(together("pass_round", {{"order", "none"}}).simulate().diagnostics, Code::race,
                              Severity::error),
              nullptr);
    EXPECT_FALSE(together("pass_round", {{"order", "'sync in one'"}}).simulate().ok());
    EXPECT_THAT(all_messages(together("pass_round", {}, Arch::sm_80).compiled().diagnostics),
                HasSubstr("needs clusters"));
}

TEST(Clusters, ABlockKnowsItsClustersPlace) {
    EXPECT_TRUE(together("places").gives(
        {}, "Y", {232, 232, 1232, 1232, 2232, 2232, 232, 232, 1232, 1232, 2232, 2232}));
}

TEST(GridSync, EachRoleKeepsItsOwnVariableAndACopyLandsFirst) {
    const Tensor x = integers({4, 256}, 3, -9, 9);
    Values wanted = values_of(x);
    for (size_t at = 0; at < wanted.size(); ++at) {
        wanted[at] += at % 256 < 128 ? 100 : 200;
    }
    EXPECT_TRUE(together("roles_and_a_copy_across").gives({{"X", x}}, "Y", wanted));
}

TEST(Clusters, WgmmaReadsWhatAPeerStored) {
    const Tensor a = integers({128, 64}, 1);
    const Tensor b = integers({64, 64}, 2);
    const Subject subject = together("share_an_operand");
    EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "C", product(a, b)));
    const Report report = subject.compiled();
    EXPECT_THAT(instructions_of(report, "gemm"), Contains(StartsWith("wgmma")));
    EXPECT_THAT(report.cuda.text, HasSubstr("fence.proxy.async.shared::cluster"));
    EXPECT_TRUE(assembles(report));
}

TEST(GridSync, SharedMemoryFragmentsVariablesAndNamesLiveAcrossIt) {
    const Tensor x = integers({4, 64}, 3, -9, 9);
    const Values given = values_of(x);
    Values wanted(given.size());
    for (size_t at = 0; at < given.size(); ++at) {
        const size_t row = at / 64 * 64;
        wanted[at] = 1000 + (12 * given[at]) + (100 * given[row + (at % 32)]) + given[192 - row];
    }
    EXPECT_TRUE(together("across_syncs").gives({{"X", x}}, "Y", wanted));
}

TEST(Conversions, GoInRoundsOnlyWhereSharedMemoryIsShort) {
    const Tensor a = integers({128, 16}, 1);
    const Tensor b = integers({128, 16}, 2);
    const Values c = product(a, b);
    Values wanted(c.size());
    for (size_t at = 0; at < c.size(); ++at) {
        wanted[at] =
            (2 * c[(at % 128 * 128) + (at / 128)]) + (3 * c[((127 - (at / 128)) * 128) + (at % 128)]);
    }
    for (const auto& [rows, is_short] :
         {std::pair("8", false), std::pair("200", true), std::pair("218", true)}) {
        const Subject subject = together("transposed_beside", {{"parked_rows", rows}});
        EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "Y", wanted)) << rows;
        EXPECT_EQ(all_messages(subject.compiled().diagnostics).find("rounds of") != std::string::npos,
                  is_short)
            << rows;
    }
    EXPECT_THAT(all_messages(together("transposed_beside", {{"parked_rows", "230"}}).compiled().diagnostics),
                AllOf(HasSubstr("`parked`"), Not(HasSubstr("is ours"))));
}

TEST(Conversions, InRoundsFollowASerialLoopAndBringBackOnlyWhatChanged) {
    const Tensor a = integers({64, 16}, 1);
    const Tensor b = integers({128, 16}, 2);
    const Values c = product(a, b);
    Values wanted = c;
    for (size_t i = 0; i < 64; ++i) {
        for (size_t j = 0; j < 128; j += 3) {
            wanted[((63 - i) * 128) + j] -=
                c[(i * 128) + j] + c[((i + 16) % 64 * 128) + j] + c[((i + 32) % 64 * 128) + j] + 1;
        }
    }
    const Subject subject = together("updated_beside", {{"parked_rows", "218"}});
    EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "Y", wanted));
    EXPECT_THAT(all_messages(subject.compiled().diagnostics), HasSubstr("rounds of"));
    EXPECT_TRUE(assembles(subject.compiled()));
}

TEST(ByHand, TheEmitterMultipliesOnEachWidth) {
    for (const Settings& settings :
         std::vector<Settings>{{},
                               {{"dtype", "bfloat16"}, {"b_transposed", "False"}},
                               {{"dtype", "int8"}, {"accum", "int32"}, {"columns", "24"}},
                               {{"dtype", "float32"}},
                               {{"accum", "float16"}}}) {
        const Tensor a = integers({64, 64}, 1);
        const Tensor b = integers({settings.contains("columns") ? 48 : 64, 64}, 2);
        const Subject subject = together("by_hand", settings, Arch::sm_80);
        EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "C", product(a, b)));
        EXPECT_THAT(instructions_of(subject.compiled(), "ptx_mma"),
                    Contains(StartsWith("mma.sync.aligned.m16n8")));
        EXPECT_TRUE(assembles(subject.compiled()));
    }
}

TEST(TensorMemory, AccumulatorsOf64RowsShareColumns) {
    const Tensor a = integers({512, 16}, 1);
    const Tensor b = integers({128, 16}, 2);
    const Subject subject = together("short_accumulators", {{"count", "8"}}, Arch::sm_100a);
    EXPECT_TRUE(subject.gives({{"A", a}, {"B", b}}, "C", product(a, b)));
    EXPECT_THAT(instructions_of(subject.compiled(), "gemm"),
                AllOf(Not(testing::IsEmpty()), Each(StartsWith("tcgen05"))));
    EXPECT_TRUE(assembles(subject.compiled()));
}

TEST(ByHand, TheNewStatementsAreParsedAsTheyArePrinted) {
    for (const Subject& subject : {together("pass_round"), together("pass_round", {{"order", "arrival"}}),
                                   together("share_an_operand"), together("by_hand")}) {
        const std::string text = to_text(subject.compiled().program.value());
        EXPECT_EQ(to_text(tile::parse_program(text)), text);
    }
}

}  // namespace
}  // namespace warpglass
