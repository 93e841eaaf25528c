// The rules that the compiler keeps, what happens without them, and the fixes that it offers.
#include <gmock/gmock.h>

#include <array>
#include <filesystem>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using std::to_string;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::array packed_dtypes{DType::int4, DType::uint4, DType::float4_e2m1,
                                   DType::int2, DType::uint2, DType::uint1};

TEST(ByteOwnership, EveryPackedDtypeSurvivesCopiesAtAnyBoundary) {
    for (const DType dtype : packed_dtypes) {
        for (const auto& [length, tile] : {std::pair{128, 128}, {127, 127}, {200, 25}, {4096, 1024}}) {
            const Tensor data = integers({length}, 1, 0, 1);
            const Settings settings{
                {"dtype", in_quotes(dtype)}, {"length", to_string(length)}, {"tile", to_string(tile)}};
            EXPECT_TRUE(Subject::from("copies.py", "round_trip", Arch::sm_90a, settings)
                            .gives({{"A", data}}, "B", values_of(data)))
                << name_of(dtype) << length;
        }
        EXPECT_TRUE(Subject::from("copies.py", "transpose", Arch::sm_89,
                                  {{"dtype", in_quotes(dtype)}, {"height", "9"}, {"width", "7"}})
                        .agrees());
        EXPECT_TRUE(
            Subject::from("edges.py", "fill", Arch::sm_89, {{"dtype", in_quotes(dtype)}, {"value", "1"}})
                .gives({}, "B", Values(1024, 1)));
        const Tensor data = integers({37}, 2, 0, 1);
        EXPECT_TRUE(Subject::from("edges.py", "convert", Arch::sm_89,
                                  {{"source", "'float32'"}, {"target", in_quotes(dtype)}, {"length", "37"}})
                        .gives({{"A", data}}, "B", values_of(data)));
    }
}

TEST(ByteOwnership, AtomicsAreUsedOnlyWhereBytesMustBeSharedAndAreReported) {
    const Report whole =
        Subject::from("copies.py", "round_trip", Arch::sm_89, {{"dtype", "'int4'"}}).compiled();
    EXPECT_THAT(instructions_of(whole, "copy"), Not(Contains("atom")));
    const Subject scatter = Subject::from("copies.py", "scatter", Arch::sm_89, {{"dtype", "'int4'"}});
    EXPECT_THAT(all_messages(scatter.compiled().diagnostics), HasSubstr("stored by an atomic update"));
    EXPECT_TRUE(scatter.agrees());
}

TEST(ByteOwnership, WithoutTheRuleTwoThreadsRaceAndNibblesAreLost) {
    Subject subject = Subject::from("copies.py", "round_trip", Arch::sm_89, {{"dtype", "'uint4'"}});
    subject.options.rules.byte_ownership = false;
    const RunReport run = subject.simulate({{"A", integers({128}, 1, 1, 14)}});
    EXPECT_NE(find_diagnostic(run.diagnostics, Code::race, Severity::error), nullptr);
    EXPECT_GE(run.judgement.tensors.at(0).wrong, 64);
}

TEST(Barriers, WithoutThemATransposeRaces) {
    Subject subject = Subject::from("copies.py", "transpose", Arch::sm_80,
                                    {{"dtype", "'float32'"}, {"height", "32"}, {"width", "32"}});
    EXPECT_TRUE(subject.agrees());
    subject.options.rules.barriers = false;
    EXPECT_THAT(all_messages(subject.simulate().diagnostics),
                AllOf(HasSubstr("error race"), HasSubstr("staged")));
}

TEST(Barriers, OneIsNotLostUnderAGuard) {
    const Tensor data = integers({64}, 1, 0, 1000);
    const Values values = values_of(data);
    EXPECT_TRUE(Subject::from("awkward.py", "exchange_under_a_guard", Arch::sm_90a)
                    .gives({{"A", data}}, "B", {values.rbegin(), values.rend()}));
}

TEST(Pipelines, ACarriedDependenceKeepsTheCopyInPlace) {
    const Subject subject = Subject::from("edges.py", "read_then_refill", Arch::sm_90a);
    EXPECT_THAT(all_messages(subject.compiled().diagnostics),
                HasSubstr("`staged` is used earlier in the iteration"));
    EXPECT_TRUE(subject.gives({{"A", tensor_of({8, 32}, Values(256, 1))}}, "B", Values(32, 107)));
}

TEST(SharedMemory, ALoadThatNothingReadsKeepsItsPlaceUntilItHasLanded) {
    const Tensor data = integers({64, 64}, 1);
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a}) {
        EXPECT_TRUE(
            Subject::from("awkward.py", "unread_load", arch).gives({{"A", data}}, "B", values_of(data)));
    }
}

TEST(SharedMemory, AnAccumulatorIsStoredThroughWhatThePipelineLeavesFree) {
    const Subject subject = Subject::from("gemm.py", "gemm", Arch::sm_90a,
                                          {{"M", "136"}, {"N", "136"}, {"K", "192"}, {"out", "'float16'"}});
    const Report report = subject.compiled();
    EXPECT_THAT(instructions_of(report, "copy"), Contains(StartsWith("stmatrix")));
    EXPECT_EQ(report.plan->launches[0].variants[0].kernel.shared_bytes, 3 * (2 * 128 * 64 * 2 + 2 * 8));
    const Inputs inputs{{"A", integers({136, 192}, 1)}, {"B", integers({136, 192}, 2)}};
    EXPECT_TRUE(subject.gives(inputs, "C", product(inputs.at("A"), inputs.at("B"))));
}

class Hazard : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Kernels, Hazard,
                         testing::Values("planes_by_column", "break_before_overwrite", "set_in_one_role",
                                         "loop_under_a_guard", "atomic_under_a_guard", "global_under_a_guard",
                                         "sync_under_a_guard", "shifted", "reads_what_it_writes",
                                         "roles_beside_an_unused_barrier", "far_offset",
                                         "stores_handed_to_wgmma"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(Hazard, KeepsTheMeaningOfTheSource) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a}) {
        EXPECT_TRUE(Subject::from("hazards.py", GetParam(), arch).agrees());
    }
}

TEST(SlowPaths, NoLostStageOrWidthIsSilent) {
    const Settings sizes{{"M", "64"},        {"N", "104"},        {"K", "128"},        {"block_M", "64"},
                         {"block_N", "104"}, {"dtype", "'int8'"}, {"accum", "'int32'"}};
    EXPECT_THAT(all_messages(Subject::from("gemm.py", "gemm", Arch::sm_75, sizes).compiled().diagnostics),
                HasSubstr("runs without its 3 stages: sm_75 has no asynchronous copies"));
    EXPECT_THAT(all_messages(Subject::from("gemm.py", "gemm", Arch::sm_90a, sizes).compiled().diagnostics),
                HasSubstr("wgmmas only 8 wide"));
}

TEST(Edges, AChaoticKernelIsNotClearedBySmallerInputs) {
    const RunReport run = Subject::from("edges.py", "chaotic_unless_small", Arch::sm_89).simulate();
    EXPECT_EQ(run.judgement.verdict, Verdict::unjudged);
    EXPECT_THAT(all_messages(run.diagnostics), HasSubstr("32 times smaller it matches"));
}

TEST(Edges, ALoadJustOnePastARowGivesZeroAndNotTheNextRow) {
    Values expected(32, 7);
    expected.back() = 0;
    EXPECT_TRUE(Subject::from("edges.py", "one_past_the_end", Arch::sm_89)
                    .gives({{"A", integers({2, 32}, 1, 7, 7)}}, "B", expected));
}

TEST(Edges, SlicesPaddingAndEffectsKeepTheirMeaning) {
    for (const char* kernel : {"short_loop_first", "part_of_a_tile", "scan_lower_half", "padded_copy",
                               "register_operands", "divisions", "narrow_shifts"}) {
        EXPECT_TRUE(Subject::from("edges.py", kernel, Arch::sm_90a).agrees()) << kernel;
    }
    const RunReport tickets =
        Subject::from("edges.py", "take_a_ticket", Arch::sm_90a).run({{"Count", tensor_of({1}, {0})}});
    EXPECT_EQ(values_of(tickets.tensors.at(0)), Values{512});
    EXPECT_TRUE(
        Subject::from("layers.py", "softmax", Arch::sm_90a, {{"height", "10"}, {"width", "229"}}).agrees());
}

TEST(WrongKernels, AreNamedAtTheirLines) {
    for (const auto& [kernel, start] : {std::pair{"two_threads_one_element", "10: error race"},
                                        {"two_blocks_one_element", "20: error race"},
                                        {"never_cleared", "44: error uninitialized"},
                                        {"depths_differ", "60: error shape"}}) {
        EXPECT_THAT(all_messages(Subject::from("wrong.py", kernel, Arch::sm_80).simulate().diagnostics),
                    StartsWith(start));
    }
}

TEST(SlowPaths, AVectorizedLoopIsWideOrSaysWhyNot) {
    const Tensor data = integers({1032}, 1);
    const Values values = values_of(data);
    for (const int start : {8, 3}) {
        Subject subject =
            Subject::from("awkward.py", "vectorized", Arch::sm_80, {{"start", to_string(start)}});
        EXPECT_TRUE(
            subject.gives({{"A", data}}, "B", {values.begin() + start, values.begin() + start + 1024}));
        subject.options.rules.realigned_loads = false;
        const Report report = subject.compiled();
        EXPECT_THAT(report.cuda.text, HasSubstr("store_16(&B["));
        EXPECT_EQ(all_messages(report.diagnostics).find("moves `A` one value at a time") != std::string::npos,
                  start == 3);
    }
}

TEST(Overruns, ACertainOneIsRefusedAtItsLine) {
    EXPECT_THAT(all_messages(Subject::from("wrong.py", "past_the_tile", Arch::sm_80).compiled().diagnostics),
                StartsWith("32: error out-of-bounds: This reaches index 64 on axis 0 of `staged`"));
    EXPECT_THAT(
        all_messages(Subject::from("wrong.py", "fill_past_the_end", Arch::sm_80).compiled().diagnostics),
        StartsWith("72: error out-of-bounds"));
}

TEST(Layouts, AttentionNeedsNoConversion) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a}) {
        const Subject subject =
            Subject::from("layers.py", "attention", arch,
                          {{"heads", "1"}, {"length", "150"}, {"width", "64"}, {"causal", "True"}});
        EXPECT_EQ(all_messages(subject.compiled().diagnostics), "");
        EXPECT_TRUE(subject.agrees());
    }
}

TEST(Layouts, ASumCountsEachValueOnceOnAnyThreads) {
    for (const auto& [width, threads] : {std::pair{48, 48}, {8, 128}, {1000, 96}, {229, 1}}) {
        const Subject subject = Subject::from("edges.py", "row_sum", Arch::sm_90a,
                                              {{"width", to_string(width)}, {"threads", to_string(threads)}});
        EXPECT_TRUE(subject.gives({{"A", tensor_of({1, width}, Values(width, 3))}}, "B", {3.0 * width}));
    }
}

// Each fix, applied, compiles, removes its diagnostic and agrees with the reference.
std::vector<Subject> expect_fixes_work(const Subject& subject, Code code, Severity severity) {
    const Report report = subject.compiled();
    const Diagnostic* found = find_diagnostic(report.diagnostics, code, severity);
    std::vector<Subject> repaired;
    for (const Fix& fix : found != nullptr ? found->fixes : std::vector<Fix>{}) {
        const Subject& fixed = repaired.emplace_back(subject.with(fix));
        EXPECT_THAT(all_messages(fixed.compiled().diagnostics), Not(HasSubstr(render(found->message))))
            << fixed.text;
        EXPECT_TRUE(fixed.agrees()) << render(fix.title) << "\n" << fixed.text;
    }
    EXPECT_FALSE(repaired.empty()) << all_messages(report.diagnostics);
    return repaired;
}

Subject gemm(Arch arch, Settings settings) {
    settings.insert({{"M", "64"}, {"N", "64"}, {"K", "128"}, {"block_M", "64"}, {"block_N", "64"}});
    Subject subject = Subject::from("gemm.py", "gemm", arch, settings);
    subject.options.rules.transposed_operands = false;
    return subject;
}

void expect_wgmma_restored(const Subject& subject, Severity severity) {
    EXPECT_THAT(instructions_of(subject.compiled(), "gemm"), Contains(StartsWith("mma.sync")));
    for (const Subject& fixed : expect_fixes_work(subject, Code::slow_path, severity)) {
        EXPECT_THAT(instructions_of(fixed.compiled(), "gemm"), Each(StartsWith("wgmma"))) << fixed.text;
    }
}

TEST(Fixes, KMajorOperandsRestoreWgmma) {
    expect_wgmma_restored(gemm(Arch::sm_90a, {{"dtype", "'float8_e4m3'"}, {"trans_B", "False"}}),
                          Severity::warning);
    expect_wgmma_restored(
        gemm(Arch::sm_90a, {{"dtype", "'float32'"}, {"trans_A", "True"}, {"trans_B", "False"}}),
        Severity::warning);
    expect_wgmma_restored(
        gemm(Arch::sm_90a, {{"dtype", "'int8'"}, {"accum", "'int32'"}, {"trans_A", "True"}}),
        Severity::warning);
    expect_wgmma_restored({read_project_file("resources/examples/fp8_attention.py")}, Severity::warning);
}

TEST(Fixes, ARestagedOperandGivesTheSameValues) {
    const Subject subject = gemm(Arch::sm_90a, {{"dtype", "'float8_e4m3'"}, {"trans_B", "False"}});
    const Inputs inputs{{"A", integers({64, 128}, 1)}, {"B", integers({128, 64}, 2)}};
    const Subject fixed = subject.with(subject.compiled().diagnostics.at(0).fixes.at(0));
    EXPECT_TRUE(fixed.gives(inputs, "C", values_of(subject.run(inputs).tensors.at(2))));
}

TEST(Fixes, AnEditInAMacroIsRightForEachUse) {
    const Subject subject = Subject::from("awkward.py", "macro_both_ways", Arch::sm_90a);
    const Inputs inputs{{"A", integers({64, 64}, 1)}, {"B", integers({64, 64}, 2)}};
    for (const Subject& fixed : expect_fixes_work(subject, Code::slow_path, Severity::warning)) {
        EXPECT_TRUE(fixed.gives(inputs, "C", values_of(subject.run(inputs).tensors.at(2)))) << fixed.text;
    }
}

TEST(Fixes, OneThatNeedsMoreSharedMemoryMakesRoom) {
    expect_wgmma_restored(
        gemm(Arch::sm_90a, {{"block_M", "96"}, {"block_N", "128"}, {"block_K", "128"}, {"stages", "4"}}),
        Severity::note);
}

TEST(Fixes, OtherFallsFromWgmmaAreMendedToo) {
    expect_wgmma_restored(Subject::from("awkward.py", "operand_in_registers", Arch::sm_90a),
                          Severity::warning);
    expect_wgmma_restored(Subject::from("awkward.py", "crooked_slice", Arch::sm_90a), Severity::warning);
    expect_wgmma_restored(gemm(Arch::sm_90a, {{"block_M", "48"}, {"block_N", "20"}, {"threads", "64"}}),
                          Severity::note);
}

TEST(Fixes, FallsFromTheBestCopyAreMended) {
    for (const auto& [arch, best] :
         {std::pair{Arch::sm_90a, "cp.async.bulk.tensor"}, {Arch::sm_80, "cp.async.cg"}}) {
        for (const Subject& subject :
             {gemm(arch, {{"K", "100"}}), Subject::from("awkward.py", "converting_load", arch)}) {
            EXPECT_THAT(instructions_of(subject.compiled(), "copy"), Not(Contains(StartsWith(best))));
            for (const Subject& fixed : expect_fixes_work(subject, Code::slow_path, Severity::note)) {
                EXPECT_THAT(instructions_of(fixed.compiled(), "copy"), Contains(StartsWith(best)));
            }
        }
    }
}

TEST(Fixes, DepthsDtypesAndStagesAreMended) {
    EXPECT_EQ(
        expect_fixes_work(gemm(Arch::sm_89, {{"dtype", "'int8'"}, {"accum", "'int32'"}, {"block_K", "8"}}),
                          Code::gemm_k, Severity::error)
            .size(),
        2U);
    expect_fixes_work(gemm(Arch::sm_90a, {{"block_K", "24"}, {"trans_A", "True"}}), Code::sub_atom,
                      Severity::warning);
    expect_fixes_work(Subject::from("awkward.py", "literal_depth", Arch::sm_80), Code::gemm_k,
                      Severity::error);
    expect_fixes_work(gemm(Arch::sm_75, {{"dtype", "'bfloat16'"}}), Code::dtype, Severity::error);
    expect_fixes_work(gemm(Arch::sm_89, {{"dtype", "'bfloat16'"}, {"accum", "'float16'"}}), Code::dtype,
                      Severity::error);
    expect_fixes_work(gemm(Arch::sm_89, {{"block_K", "128"}, {"stages", "8"}}), Code::resources,
                      Severity::error);
    expect_fixes_work(gemm(Arch::sm_89, {{"threads", "16"}}), Code::resources, Severity::error);
}

TEST(Examples, EachOneRunsRight) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(project_path("resources/examples"))) {
        Subject subject{read_project_file("resources/examples/" + entry.path().filename().string())};
        if (const size_t at = subject.text.find("Target: "); at != std::string::npos) {
            subject.options.arch =
                find_arch(subject.text.substr(at + 8, subject.text.find('\n', at) - at - 8)).value();
        }
        const RunReport run = run_kernel(subject.compiled(), {.on = Place::sim, .blocks = 1});
        EXPECT_EQ(all_messages(run.diagnostics), "") << entry.path();
        EXPECT_THAT(run.judgement.verdict, testing::AnyOf(Verdict::exact, Verdict::within_tolerance))
            << entry.path();
        ++count;
    }
    EXPECT_GE(count, 6);
}

}  // namespace
}  // namespace warpglass
