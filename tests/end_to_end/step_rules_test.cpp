// The rules behind a transformer step's speed. On small integers each gives the bits that the kernel has
// without it, also on a GPU while scattered atomics delay every role.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/debug/setting.h"
#include "core/device/worker.h"
#include "core/ir/checked_build.h"
#include "core/ir/index.h"
#include "core/ir/thread_walk.h"
#include "core/ir/tile_text.h"
#include "core/lower/rule_names.h"
#include "core/lower/storage.h"
#include "core/run/problem.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Subject spelt(const std::string& kernel, Settings settings = {}, Arch arch = Arch::sm_90a) {
    return Subject::from("spellings.py", kernel, arch, std::move(settings));
}

Subject plain(const std::string& kernel, Settings settings) {
    return {read_project_file("tests/benchmarks/kernels/step.py"),
            {.kernel = kernel, .settings = std::move(settings)}};
}

std::vector<std::string> rules_in(const Report& report) {
    std::vector<std::string> rules;
    for (const PathStep& step : report.path) {
        append(rules, step.rules);
    }
    return rules;
}

// Three groups, of which the middle one is empty.
Inputs groups() {
    return {{"Starts", tensor_of({3}, {0, 1201, 1201})}, {"Sizes", tensor_of({3}, {1201, 0, 299})}};
}

struct Case {
    std::string name;
    std::string rule;
    Subject subject;
    Inputs given;
};

void PrintTo(const Case& each, std::ostream* out) {
    *out << each.name;
}

std::vector<Case> cases() {
    const Settings square{{"M", "136"}, {"N", "144"}, {"K", "384"}, {"bn", "128"}, {"bk", "128"}};
    const auto with = [](Settings settings, const Settings& more) {
        settings.insert(more.begin(), more.end());
        return settings;
    };
    return {
        {"DeepThroughSharedMemory", "split-k", spelt("deep")},
        {"DeepAddedInPlace", "split-k", spelt("deep", {{"ending", "'added'"}})},
        {"DeepOnAmpere", "split-k",
         spelt("deep", {{"dtype", "'int8'"}, {"accum", "'int32'"}, {"K", "16400"}}, Arch::sm_80)},
        {"DeepAndScaled", "split-k", spelt("block_scaled", {{"K", "8192"}})},
        {"Experts", "even-tiles", spelt("experts"), groups()},
        {"ExpertsStoreWholeTiles", "tensor-store", spelt("experts"), groups()},
        {"ScalesInStages", "loads-ahead", plain("scaled_fp8", {{"M", "256"}, {"N", "256"}, {"K", "640"}})},
        {"ScalesAtOnce", "loads-ahead", spelt("block_scaled")},
        {"Nibbles", "packed-pairs", plain("w4a16", {{"M", "24"}, {"N", "128"}, {"K", "512"}, {"bk", "256"}})},
        {"NibblesOfBytes", "packed-pairs", spelt("by_hand", {{"through", "'held'"}})},
        {"NibblesOfWords", "packed-pairs", spelt("by_hand", {{"word", "'int32'"}, {"dtype", "'bfloat16'"}})},
        {"ValuesTransposed", "transposed-operands", spelt("chained", {{"blocks", "140"}})},
        {"ValuesTransposedInOneStage", "transposed-operands",
         spelt("chained", {{"dtype", "'int8'"}, {"accum", "'int32'"}, {"width", "48"}, {"stages", "1"}})},
        {"BothOperandsTransposed", "transposed-operands",
         plain("linear", with({{"M", "144"}, {"layout", "'tn'"}, {"dtype", "'float8_e4m3fn'"}}, square))},
        {"WeightsInRegisters", "register-operands",
         spelt("chained", {{"dtype", "'float16'"}, {"scope", "'shared'"}})},
        {"SumsByTma", "tensor-reduce", spelt("scattered_sums")},
        {"SumsOfTwoWarpgroups", "tensor-reduce", spelt("scattered_sums", {{"threads", "256"}})},
        {"SumsWithoutAProducer", "tensor-reduce", spelt("scattered_sums", {{"stages", "0"}})},
        {"ScalesThroughATable", "loads-ahead", spelt("scaled_from")},
        {"ActivationInTheStore", "tensor-store", spelt("activated")},
        {"RowsPickedAtRunTime", "register-selects", spelt("rotated_rows")},
        {"OddRows", "realigned-loads", spelt("odd_rows")},
        {"OddRowsOfBytes", "realigned-loads", spelt("odd_rows", {{"dtype", "'int8'"}})},
        {"NextRowsPrefetched", "prefetch", spelt("odd_rows", {{"N", "8192"}})},
        {"Transposition", "bank-order", plain("transpose", {{"M", "200"}, {"N", "136"}})},
    };
}

// Every tensor that the case does not give has small integers.
Inputs inputs_for(const Case& each) {
    Inputs inputs = each.given;
    const Report report = each.subject.compiled();
    for (const BufferRef& tensor : report.program.value().tensors) {
        const bool is_unsigned = info(tensor->dtype).kind == NumberKind::unsigned_integer;
        inputs.try_emplace(tensor->name, integers(static_shape(*tensor), static_cast<int>(inputs.size()),
                                                  is_unsigned ? 0 : -1, is_unsigned ? 15 : 1));
    }
    return inputs;
}

std::vector<Values> results_of(const std::vector<Tensor>& tensors) {
    std::vector<Values> results;
    std::ranges::transform(tensors, std::back_inserter(results), values_of);
    return results;
}

// Before each step, each thread waits for an atomic on a line of its own, far from the last.
LaunchPlan under_pressure(LaunchPlan plan) {
    constexpr int64_t words = 1 << 26;
    const BufferRef noise =
        plan.tensors.emplace_back(make_buffer("noise", DType::int32, Scope::global, {words}));
    ++plan.workspaces;
    for (Launch& launch : plan.launches) {
        thread::Kernel& kernel = launch.variants.front().kernel;
        kernel.tensors.push_back(noise);
        const thread::Address place{make_buffer("place", DType::int32, Scope::local, {1}), integer(0)};
        const Expr last = load(place.buffer, {place.index});
        rewrite_statements(kernel.body, [&](thread::Statement statement, thread::Block& result) {
            if (is_one_of<thread::Step>(statement)) {
                const Var seen = make_variable("seen", DType::int32);
                result.push_back({thread::Atomic{AtomicOp::add, {noise, last % words}, integer(1), seen}});
                result.push_back({thread::Store{place, last * 1664525 + use(seen) + 1013904223}});
            }
            result.push_back(std::move(statement));
        });
        kernel.body.insert(kernel.body.begin(), {{thread::Declare{place.buffer}},
                                                 {thread::Store{place, use(kernel.thread_index) * 7919}}});
    }
    return plan;
}

class StepRules : public testing::TestWithParam<Case> {};

TEST_P(StepRules, ActsAndChangesNoBit) {
    const auto& [name, rule, subject, given] = GetParam();
    const Inputs inputs = inputs_for(GetParam());
    ASSERT_THAT(rules_in(subject.compiled()), Contains(rule));
    const RunReport run = subject.run(inputs);
    ASSERT_TRUE(run.ok()) << all_messages(run.diagnostics);
    EXPECT_THAT(run.judgement.verdict, testing::AnyOf(Verdict::exact, Verdict::within_tolerance));
    EXPECT_EQ(run.judgement.blocks_judged, run.blocks);

    Subject without = subject;
    without.options.rules.*std::ranges::find(rule_names, rule, &RuleName::name)->is_on = false;
    EXPECT_THAT(rules_in(without.compiled()), Not(Contains(rule)));
    EXPECT_TRUE(results_of(run.tensors) == results_of(without.run(inputs).tensors));
}

TEST_P(StepRules, IsReadBackAsItWasPrinted) {
    Subject subject = GetParam().subject;
    subject.options.keep_passes = true;
    for (const PassRecord& pass : subject.compiled().passes) {
        if (pass.text.starts_with("program ")) {
            EXPECT_NO_THROW(tile::verify(tile::parse_program(pass.text))) << pass.name;
        }
    }
}

TEST_P(StepRules, GivesTheSameBitsOnAGpuUnderLoad) {
    if (const std::optional<Message> reason =
            why_cannot_run(find_machine(), GetParam().subject.options.arch)) {
        GTEST_SKIP() << render(*reason);
    }
    const Report report = GetParam().subject.compiled();
    const Inputs inputs = inputs_for(GetParam());
    Problem problem = pose_problem(report, {.inputs = inputs});
    const LaunchPlan plan = with_bounded_waits(under_pressure(report.plan.value()));
    Job job = make_job(plan, bind_plan(plan, {}), emit_cuda(plan, report.text));
    job.runs = 10;
    EXPECT_EQ(Worker().run(job, problem.tensors).differing_runs, 0);
    const RunReport quiet = run_kernel(report, {.on = Place::gpu, .inputs = inputs});
    EXPECT_THAT(quiet.judgement.verdict, testing::AnyOf(Verdict::exact, Verdict::within_tolerance));
    EXPECT_TRUE(results_of(problem.tensors) == results_of(quiet.tensors));
}

INSTANTIATE_TEST_SUITE_P(Each, StepRules, testing::ValuesIn(cases()),
                         [](const auto& test) { return test.param.name; });

TEST(SplitK, LeavesALoopThatDoesMoreThanSumOrWhoseRowsMeetAfterwards) {
    for (const char* ending : {"'decayed'", "'reduced'"}) {
        EXPECT_THAT(rules_in(spelt("deep", {{"ending", ending}}).compiled()), Not(Contains("split-k")))
            << ending;
    }
    EXPECT_THAT(rules_in(spelt("deep", {{"K", "512"}}).compiled()), Not(Contains("split-k")));
}

TEST(SplitK, SomeBlocksAndTheDebuggersAreTheSources) {
    const auto report = std::make_shared<const Report>(spelt("deep").compiled());
    ASSERT_EQ(report->plan.value().launches.size(), 2U);
    const RunReport run = run_kernel(*report, {.on = Place::sim, .blocks = 2});
    EXPECT_EQ(run.judgement.blocks_judged, 2);
    EXPECT_EQ(run.blocks, 8);
    EXPECT_THAT(all_messages(run.diagnostics), HasSubstr("without `split-k`"));
    EXPECT_EQ(debug::prepare(report, {})->block_count(), 8);
}

TEST(EvenTiles, LeavesTilesThatShareRowsOrASum) {
    for (const Settings& settings : {Settings{{"reach", "8"}}, Settings{{"carried", "True"}}}) {
        const Subject subject = spelt("experts", settings);
        EXPECT_THAT(rules_in(subject.compiled()), Not(Contains("even-tiles")));
        EXPECT_TRUE(subject.agrees(groups()));
    }
}

TEST(EvenTiles, LeavesALoopThatTheAuthorPipelined) {
    EXPECT_THAT(rules_in(spelt("experts", {{"stages", "3"}}).compiled()), Not(Contains("even-tiles")));
}

TEST(SplitK, ARaceIsToldInTheSourcesBlocks) {
    const RunReport run = spelt("deep", {{"ending", "'racing'"}}).run();
    EXPECT_THAT(all_messages(run.diagnostics), HasSubstr("thread 60 in block (0, 0, 0) writes it"));
}

TEST(TensorReduce, NoBlockLosesTheSumsOfAnother) {
    const Case many{.subject =
                        spelt("scattered_sums", {{"stages", "0"}, {"blocks", "200"}, {"length", "64"}})};
    ASSERT_THAT(rules_in(many.subject.compiled()), Contains("tensor-reduce"));
    EXPECT_EQ(all_messages(many.subject.simulate(inputs_for(many)).diagnostics), "");
}

TEST(LoadsAhead, LeavesATensorThatMayOverlapAResult) {
    EXPECT_THAT(rules_in(spelt("scaled_from", {{"source", "'overlapping'"}}).compiled()),
                Not(Contains("loads-ahead")));
}

TEST(LoadsAhead, GivesWayWhereSharedMemoryIsShort) {
    const Report report =
        spelt("scaled_from", {{"source", "'crowded'"}, {"K", "4096"}, {"spare", "24444"}}).compiled();
    EXPECT_TRUE(report.ok());
    EXPECT_THAT(all_messages(report.diagnostics), HasSubstr("without `loads-ahead`"));
}

TEST(SerialLoops, HaveBarriersOnlyWhereThreadsMeetInThem) {
    const auto waits_in_the_loop = [](const Subject& subject) {
        bool waits = false;
        thread::for_each_statement(
            subject.compiled().plan.value().launches.front().variants.front().kernel.body,
            [&](const thread::Statement& statement) {
                if (const auto* loop = std::get_if<thread::For>(&statement.node)) {
                    thread::for_each_statement(loop->body, [&](const thread::Statement& inner) {
                        waits = waits || is_one_of<thread::Barrier>(inner);
                    });
                }
            });
        return waits;
    };
    for (const auto& [subject, waits] : {std::pair(spelt("products_summed"), false),
                                         std::pair(spelt("products_summed", {{"peeks", "True"}}), true),
                                         std::pair(spelt("stored_by_threads"), false),
                                         std::pair(spelt("stored_by_threads", {{"shift", "40"}}), true)}) {
        EXPECT_EQ(waits_in_the_loop(subject), waits);
        EXPECT_TRUE(subject.agrees());
    }
}

TEST(TensorReduce, NeedsFastMathsSinceItFlushes) {
    EXPECT_THAT(rules_in(spelt("scattered_sums", {{"fast", "False"}}).compiled()),
                Not(Contains("tensor-reduce")));
}

TEST(TransposedOperands, TheThreadsDoItWhereThereIsNoProducer) {
    Subject subject = spelt("chained");
    subject.options.rules.producer = false;
    EXPECT_THAT(instructions_of(subject.compiled(), "gemm"), testing::Each(HasSubstr("wgmma")));
    EXPECT_TRUE(subject.agrees());
}

TEST(PackedPairs, EveryNarrowValueGivesWhatOneAtATimeDoes) {
    const auto check = [](const char* source, const char* dtype, const char* form) {
        const Subject subject = spelt("pairs", {{"source", source}, {"dtype", dtype}, {"form", form}});
        Subject without = subject;
        without.options.rules.packed_pairs = false;
        ASSERT_THAT(rules_in(subject.compiled()), Contains("packed-pairs")) << source << dtype << form;
        EXPECT_TRUE(subject.run().tensors.at(2).bytes == without.run().tensors.at(2).bytes)
            << source << dtype << form;
    };
    for (const char* dtype : {"'float16'", "'bfloat16'"}) {
        for (const char* source : {"'uint4'", "'int4'", "'int2'", "'float4_e2m1fn'"}) {
            check(source, dtype, "'cast'");
        }
        for (const char* source : {"'int4'", "'int8'", "'uint8'", "'float32'"}) {
            check(source, dtype, "'offset'");
        }
        check(dtype, dtype, "'mixed'");
    }
    check("'float32'", "'float8_e4m3fn'", "'cast'");
    check("'bfloat16'", "'float8_e5m2'", "'cast'");
}

TEST(PackedWords, StayInTheThreadsThatUnpackThem) {
    for (const char* word : {"'uint8'", "'int32'"}) {
        const Subject subject = spelt("by_hand", {{"through", "'held'"}, {"word", word}});
        EXPECT_THAT(all_messages(subject.compiled().diagnostics), Not(HasSubstr("other threads"))) << word;
        EXPECT_TRUE(subject.agrees()) << word;
    }
}

TEST(StridedTensors, ComeAndGoByTma) {
    const Subject subject = spelt("strided", {{"pitch", "200"}});
    EXPECT_EQ(subject.compiled().plan.value().launches.front().variants.front().kernel.tensor_maps.size(),
              3U);
    EXPECT_TRUE(subject.agrees());
    EXPECT_TRUE(spelt("strided", {{"pitch", "201"}}).agrees());
}

TEST(GuardedLoops, KeepTheirWideAccesses) {
    const Subject subject = spelt("guarded");
    EXPECT_THAT(subject.compiled().cuda.text, HasSubstr("store_16(&Y["));
    EXPECT_TRUE(subject.agrees());
}

}  // namespace
}  // namespace warpglass
