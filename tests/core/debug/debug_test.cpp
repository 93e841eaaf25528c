#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/debug/difference.h"
#include "core/debug/hunt.h"
#include "core/ir/thread_walk.h"

namespace warpglass::debug {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using ReportPtr = std::shared_ptr<const Report>;

std::string read_file(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(WARPGLASS_SOURCE_DIR "/" + path).rdbuf();
    return text.str();
}

ReportPtr compiled(const std::string& path, const CompileOptions& options) {
    auto report = std::make_shared<const Report>(compile(read_file(path), options));
    EXPECT_TRUE(report->ok()) << path << ": " << render(report->diagnostics.at(0).message);
    return report;
}

ReportPtr planted(const std::string& kernel, Rules rules = {}) {
    return compiled("tests/core/debug/kernels/faults.py",
                    {.kernel = kernel, .arch = Arch::sm_80, .rules = rules});
}

ReportPtr small_gemm(Arch arch, const std::string& depth = "160") {
    return compiled("resources/examples/gemm.py", {.settings = {{"M", "128"},
                                                                {"N", "128"},
                                                                {"K", depth},
                                                                {"block_M", "64"},
                                                                {"block_N", "64"},
                                                                {"block_K", "32"}},
                                                   .arch = arch});
}

int line_of(const Report& report, const std::string& words) {
    const size_t at = report.text.find(words);
    EXPECT_NE(at, std::string::npos) << words;
    return 1 + static_cast<int>(std::ranges::count(report.text.substr(0, at), '\n'));
}

std::vector<Course> courses(int shuffles) {
    std::vector<Course> all{{.order = Order::in_step}, {.order = Order::one_by_one}};
    for (int seed = 0; seed < shuffles; ++seed) {
        all.push_back({.order = Order::shuffled, .seed = static_cast<uint64_t>(seed)});
    }
    return all;
}

std::vector<int> lines_of(const Fault& fault) {
    std::vector<int> lines;
    for (const Witness& witness : fault.witnesses) {
        lines.push_back(witness.line);
    }
    return lines;
}

std::string messages_of(const std::vector<Fault>& faults) {
    std::string all;
    for (const Fault& fault : faults) {
        all += render(fault.diagnostic.message) + "\n";
    }
    return all;
}

LiveBuffer live(const Snapshot& snapshot, const std::string& name, std::optional<int> stage = {}) {
    return snapshot.buffer(std::make_shared<const BufferView>(view_buffer(*snapshot.setting().report, name)),
                           stage);
}

int64_t count_if(const LiveBuffer& buffer, int64_t elements,
                 const std::function<bool(const LiveValue&)>& test) {
    int64_t count = 0;
    for (int64_t element = 0; element < elements; ++element) {
        count += test(buffer.at(element, -1)) ? 1 : 0;
    }
    return count;
}

int64_t variable(const Snapshot& snapshot, const std::string& name) {
    const std::vector<NamedValues> all = snapshot.values_of(0);
    const auto found = std::ranges::find(all, name, &NamedValues::name);
    return found == all.end() ? -1 : static_cast<int64_t>(found->values.at(0).bits);
}

Snapshot next(Replay& replay, const Snapshot& from, Stride stride, const std::set<int>& breakpoints = {}) {
    return replay.step(from, stride, Direction::forwards, breakpoints, {});
}

Snapshot previous(Replay& replay, const Snapshot& from, Stride stride,
                  const std::set<int>& breakpoints = {}) {
    return replay.step(from, stride, Direction::backwards, breakpoints, {});
}

Finding hunt(const ReportPtr& report, Code code) {
    const RunReport run = run_kernel(*report, {.on = Place::sim});
    const auto diagnostic = std::ranges::find(run.diagnostics, code, &Diagnostic::code);
    if (diagnostic == run.diagnostics.end()) {
        throw std::logic_error("the run has no such fault");
    }
    Finding finding = find_moment(report, {}, *diagnostic, &run);
    EXPECT_TRUE(code == Code::mismatch ||
                (finding.fault && finding.fault->diagnostic.message == diagnostic->message))
        << render(diagnostic->message) << "\n"
        << messages_of(finding.replay->faults());
    return finding;
}

TEST(Stepping, StopsAtEachStatementAndShowsWhatItWrote) {
    const ReportPtr report = planted("reverse");
    Replay replay(prepare(report, {}), {}, {});
    const int writes = line_of(*report, "# reverse writes");
    Snapshot now = next(replay, replay.start(), Stride::breakpoint, {writes});
    EXPECT_EQ(count_if(live(now, "s"), 128,
                       [](const LiveValue& value) { return value.presence == Presence::unwritten; }),
              128);
    std::vector<int> lines;
    for (int count = 0; count < 4; ++count) {
        lines.push_back(now.status(0).line);
        now = next(replay, now, Stride::statement);
    }
    EXPECT_THAT(lines, ElementsAre(writes, writes + 1, writes - 1, writes));
    EXPECT_EQ(variable(now, "k"), 1);
    EXPECT_EQ(now.changed_buffer(), "s");
    const Tensor& input = replay.setting()->tensors.at(0);
    for (int element = 0; element < 128; ++element) {
        EXPECT_EQ(live(now, "s").at(element, -1).bits, element_of(input, 128 + element));
        EXPECT_TRUE(live(now, "s").at(element, -1).changed);
    }
    const std::vector<NamedValues> of_thread = now.values_of(5);
    const LiveValue total = std::ranges::find(of_thread, "total", &NamedValues::name)->values.at(0);
    EXPECT_EQ(total.bits, element_of(input, 122));
    EXPECT_FALSE(total.changed);
}

TEST(Stepping, GoesBackThroughTheSameStatesInEveryOrder) {
    const ReportPtr report = small_gemm(Arch::sm_80);
    std::vector<std::shared_ptr<const BufferView>> views;
    for (const char* name : {"acc", "a", "C"}) {
        views.push_back(std::make_shared<const BufferView>(view_buffer(*report, name)));
    }
    const auto digest = [&](const Snapshot& snapshot) {
        uint64_t sum = snapshot.moment().tick;
        for (const auto& view : views) {
            const LiveBuffer buffer = snapshot.buffer(view);
            for (int element = 0; element < 2048; element += 3) {
                sum = (sum * 31) + buffer.at(element, -1).bits + (buffer.at(element, -1).changed ? 1 : 0);
            }
        }
        return sum;
    };
    for (const Course& course : courses(1)) {
        Replay replay(prepare(report, {}), course, {});
        std::vector<Snapshot> stops{next(replay, replay.start(), Stride::statement)};
        while (!stops.back().finished()) {
            stops.push_back(next(replay, stops.back(), Stride::statement));
        }
        ASSERT_GT(stops.size(), 20U);
        for (size_t stop = stops.size() - 1; stop > 0; stop -= std::min<size_t>(stop, 5)) {
            if (stops[stop - 1].warp == stops[stop].warp) {
                EXPECT_EQ(digest(previous(replay, stops[stop], Stride::statement)), digest(stops[stop - 1]));
            }
        }
        EXPECT_EQ(previous(replay, stops.front(), Stride::statement).moment().tick, 0);
    }
}

TEST(Stepping, AnInstructionChangesItsOwnRegistersAlone) {
    const ReportPtr report = small_gemm(Arch::sm_80);
    Replay replay(prepare(report, {}), {.block = 3}, {});
    const int gemm = line_of(*report, "T.gemm");
    Snapshot now = next(replay, replay.start(), Stride::breakpoint, {gemm});
    const auto run_to = [&](const std::string& opcode) {
        while (!render(now.status(0).instruction).starts_with(opcode) && !now.finished()) {
            now = next(replay, now, Stride::instruction);
        }
    };
    run_to("ldmatrix");
    const std::string operand = "a@" + std::to_string(gemm);
    EXPECT_EQ(now.changed_buffer(), operand);
    // Block 3 is (1, 1), so its tile of A starts at row 64.
    EXPECT_EQ(live(now, operand).at((5 * 32) + 9, -1).bits,
              element_of(replay.setting()->tensors[0], (69 * 160) + 9));
    EXPECT_EQ(live(now, operand).at((5 * 32) + 16, -1).presence, Presence::absent);
    run_to("mma");
    EXPECT_EQ(count_if(live(now, "acc"), 4096, &LiveValue::changed), 4 * 16 * 8);
    EXPECT_EQ(count_if(live(previous(replay, now, Stride::instruction), "acc"), 4096,
                       [](const LiveValue& value) { return value.bits != 0; }),
              0);
}

TEST(Stepping, TheLastMomentHoldsTheResultOfTheChosenBlock) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a}) {
        const ReportPtr report = small_gemm(arch);
        const RunReport run = run_kernel(*report, {.on = Place::sim});
        Replay replay(prepare(report, {}), {.block = 1}, {});
        const LiveBuffer result = live(next(replay, replay.start(), Stride::breakpoint), "C");
        EXPECT_EQ(result.at((7 * 128) + 70, -1).bits, element_of(run.tensors[2], (7 * 128) + 70));
        EXPECT_EQ(result.at((70 * 128) + 7, -1).bits,
                  element_of(replay.setting()->tensors[2], (70 * 128) + 7));
    }
    EXPECT_THROW(Replay(prepare(small_gemm(Arch::sm_80), {}), {.block = 4}, {}), UserError);
}

TEST(Stepping, TheAccumulatorHoldsTheSameSumsInTensorMemoryAsInRegisters) {
    std::vector<double> sums;
    for (const Arch arch : {Arch::sm_80, Arch::sm_100a}) {
        const ReportPtr report =
            compiled("resources/examples/gemm.py",
                     {.settings = {{"M", "128"}, {"N", "128"}, {"K", "128"}}, .arch = arch});
        Replay replay(prepare(report, {}), {}, {});
        const Snapshot end = next(replay, replay.start(), Stride::breakpoint);
        sums.push_back(to_double(live(end, "acc").at((77 * 128) + 9, -1).bits, DType::float32));
        EXPECT_EQ(messages_of(replay.faults()), "");
        Execution execution(replay.setting(), {}, {});
        EXPECT_FALSE(compare_with_reference(execution, Limits().compared_values, {}).first);
    }
    EXPECT_NE(sums[0], 0);
    EXPECT_NEAR(sums[0], sums[1], 1e-3);
}

TEST(Timeline, ShowsCopiesByStageAndThePhasesThatAreWaitedFor) {
    for (const Arch arch : {Arch::sm_80, Arch::sm_90a}) {
        const Replay replay(prepare(small_gemm(arch), {}), {}, {});
        std::vector<int> stages;
        std::vector<int> phases;
        int most_in_flight = 0;
        for (const Row& row : replay.timeline().rows) {
            for (const Bar& bar : stages.empty() ? row.track(Activity::copy) : std::vector<Bar>()) {
                if (render(replay.timeline().subjects[bar.subject]).starts_with("`a`")) {
                    stages.push_back(bar.stage);
                }
            }
            for (const Bar& bar : row.warp == 1 ? row.track(Activity::wait) : std::vector<Bar>()) {
                phases.push_back(bar.phase);
            }
            most_in_flight = std::max(most_in_flight, row.copy_lanes);
        }
        EXPECT_THAT(stages, ElementsAre(0, 1, 2, 0, 1));
        EXPECT_GE(most_in_flight, 2);
        EXPECT_EQ(std::ranges::count(phases, 1), arch == Arch::sm_90a ? 2 : 0);
    }
}

TEST(Replay, KeepsToItsLimitsOnALongKernelAndCanBeCancelled) {
    const ReportPtr report =
        compiled("tests/core/debug/kernels/faults.py", {.kernel = "spins", .settings = {{"rounds", "1500"}}});
    const SettingPtr setting = prepare(report, {});
    Replay replay(setting, {}, {}, {.checkpoints = 4, .bars = 500, .compared_values = 60'000});
    EXPECT_GT(replay.end().tick, 15'000);
    EXPECT_LE(replay.checkpoint_count(), 4U);
    EXPECT_LE(replay.timeline().bar_count(), 500U);
    const std::set<int> breakpoints{line_of(*report, "# long loop")};
    const Snapshot last =
        previous(replay, next(replay, replay.start(), Stride::breakpoint), Stride::breakpoint, breakpoints);
    EXPECT_EQ(variable(last, "k"), 1499);

    int asked = 0;
    const Progress impatient{.cancelled = [&] { return ++asked > 100; }};
    EXPECT_THROW(replay.step(replay.start(), Stride::breakpoint, Direction::forwards, {}, impatient),
                 Cancelled);
    EXPECT_THROW(Replay(setting, {}, impatient), Cancelled);
    EXPECT_EQ(variable(previous(replay, last, Stride::breakpoint, breakpoints), "k"), 1498);
    EXPECT_FALSE(replay.first_difference({}));
}

TEST(Faults, AreFoundOnTheSameLinesInEveryOrder) {
    struct Case {
        ReportPtr report;
        Code code;
        std::vector<std::string> marks;
        Course course;
    };
    const std::vector<Case> cases{
        {compiled("resources/examples/race_hunt.py", {.kernel = "hasty"}),
         Code::race,
         {"tile[i, j] = A", "+= tile"}},
        {planted("two_writers"), Code::race, {"# two writers", "# two writers"}},
        {planted("reverse", {.barriers = false}), Code::race, {"# reverse writes", "# reverse reads"}},
        {planted("overlapping_blocks"),
         Code::race,
         {"# overlapping blocks", "# overlapping blocks"},
         {.block = 4, .blocks_before = {2}}},
        {planted("lost_arrival"), Code::deadlock, {"# the only arrival", "# waits for ever"}},
        {planted("overrun"), Code::out_of_bounds, {"# overrun allocates", "# overrun writes"}, {.block = 3}},
        {planted("never_cleared"), Code::uninitialized, {"# never cleared", "# adds to garbage"}},
    };
    for (const Case& planted : cases) {
        const SettingPtr setting = prepare(planted.report, {});
        for (Course course : courses(8)) {
            SCOPED_TRACE(planted.marks.back() + ", seed " + std::to_string(course.seed));
            course.block = planted.course.block;
            course.blocks_before = planted.course.blocks_before;
            const Replay replay(setting, course, {});
            ASSERT_EQ(replay.faults().size(), 1U) << messages_of(replay.faults());
            EXPECT_EQ(replay.faults()[0].diagnostic.code, planted.code);
            EXPECT_THAT(lines_of(replay.faults()[0]),
                        testing::IsSupersetOf({line_of(*planted.report, planted.marks[0]),
                                               line_of(*planted.report, planted.marks[1])}));
        }
    }
}

TEST(Faults, ShuffledOrdersReallyDiffer) {
    const SettingPtr setting = prepare(compiled("resources/examples/race_hunt.py", {.kernel = "hasty"}), {});
    std::set<bool> came_out_right;
    for (const Course& course : courses(8)) {
        came_out_right.insert(!Replay(setting, course, {}).first_difference({}));
    }
    EXPECT_THAT(came_out_right, UnorderedElementsAre(false, true));
}

TEST(Faults, EveryExampleIsSilentInEveryOrderAndAgreesAtEveryStatement) {
    int count = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(WARPGLASS_SOURCE_DIR "/resources/examples")) {
        const std::string path = "resources/examples/" + entry.path().filename().string();
        const std::string text = read_file(path);
        std::vector<Arch> targets{Arch::sm_80, Arch::sm_90a};
        if (const size_t at = text.find("Target: "); at != std::string::npos) {
            targets = {find_arch(text.substr(at + 8, text.find('\n', at) - at - 8)).value()};
        }
        for (const Arch arch : targets) {
            SCOPED_TRACE(path + " on " + std::string(name_of(arch)));
            const SettingPtr setting = prepare(compiled(path, {.arch = arch}), {});
            for (Course course : courses(3)) {
                course.block = course.seed % 2 == 0 ? 0 : setting->block_count() - 1;
                EXPECT_EQ(messages_of(Replay(setting, course, {}).faults()), "");
            }
            Execution execution(setting, {.order = Order::shuffled}, {});
            const Differences differences = compare_with_reference(execution, Limits().compared_values, {});
            EXPECT_FALSE(differences.first) << render(differences.first->diagnostic.message);
            EXPECT_GT(differences.compared, 0);
            ++count;
        }
    }
    EXPECT_GE(count, 12);
}

TEST(Hunt, ARaceHasTheMomentsOfBothAccesses) {
    const ReportPtr report = planted("reverse", {.barriers = false});
    const auto [replay, fault] = hunt(report, Code::race);
    ASSERT_TRUE(fault);
    const Witness& read = fault->witnesses.at(0);
    const Witness& write = fault->witnesses.at(1);
    EXPECT_EQ(render(read.what), "thread 63 reads `s[64]` on line " + std::to_string(read.line));
    EXPECT_EQ(write.thread, 64);
    ASSERT_LT(read.moment.value(), write.moment.value());
    EXPECT_EQ(live(replay->at(*read.moment, read.warp, Stride::instruction, {}), "s").at(64, -1).presence,
              Presence::unwritten);
    EXPECT_TRUE(live(replay->at(*write.moment, write.warp, Stride::instruction, {}), "s").at(64, -1).changed);
    EXPECT_EQ(fault->spot.value().position, 64);
    EXPECT_EQ(next(*replay, replay->start(), Stride::breakpoint).moment(), fault->moment);
}

TEST(Hunt, FindsTheBlockAndTheIteration) {
    const Finding blocks = hunt(planted("overlapping_blocks"), Code::race);
    EXPECT_EQ(blocks.replay->course().block, 4);
    EXPECT_EQ(blocks.fault.value().witnesses.at(0).other_block, 2);

    const auto [replay, fault] = hunt(planted("overrun"), Code::out_of_bounds);
    const Snapshot then = replay->at(fault.value().moment, fault->warp, Stride::instruction, {});
    EXPECT_EQ(replay->course().block + variable(then, "k"), 7);

    const Finding unwritten = hunt(planted("half_filled"), Code::uninitialized);
    EXPECT_THAT(render(unwritten.fault.value().witnesses.back().what), HasSubstr("thread 41 reads `s[41]`"));
    EXPECT_THAT(render(hunt(planted("lost_arrival"), Code::deadlock).fault.value().witnesses.back().what),
                HasSubstr("warps 4-7: waiting for phase 1 of `done` (0 of 128 arrivals)"));
}

TEST(FirstDifference, IsTheStatementThatReadTooEarly) {
    const ReportPtr report = planted("reverse", {.barriers = false});
    const std::optional<Fault> fault = hunt(report, Code::mismatch).fault;
    EXPECT_EQ(fault.value().diagnostic.span.line, line_of(*report, "# reverse reads"));
}

// Faults of a compiler, planted in its thread IR.
TEST(FirstDifference, BlamesAMiscompiledStatementInItsIteration) {
    const auto spoilt = [](const std::function<void(thread::Statement&)>& spoil) {
        auto report = std::make_shared<Report>(*small_gemm(Arch::sm_80));
        thread::change_each_statement(report->plan.value().launches[0].variants[0].kernel.body, spoil);
        return report;
    };
    const ReportPtr skips = spoilt([](thread::Statement& statement) {
        if (auto* loop = std::get_if<thread::For>(&statement.node);
            loop != nullptr && loop->variable->name == "step") {
            thread::change_each_statement(loop->body, [&](thread::Statement& inner) {
                if (auto* depth = std::get_if<thread::For>(&inner.node);
                    depth != nullptr && depth->variable->name == "k_step") {
                    depth->stop = select(operation(Op::equal, {use(loop->variable), integer(3)}), integer(1),
                                         depth->stop);
                }
            });
        }
    });
    const auto [replay, fault] = hunt(skips, Code::mismatch);
    EXPECT_EQ(fault.value().diagnostic.span.line, line_of(*skips, "T.gemm"));
    EXPECT_EQ(variable(replay->at(fault->moment, fault->warp, Stride::statement, {}), "step"), 3);

    const ReportPtr blank = spoilt([](thread::Statement& statement) {
        if (auto* copy = std::get_if<thread::AsyncCopy>(&statement.node);
            copy != nullptr && copy->target.buffer->name == "b") {
            copy->valid = boolean(false);
        }
    });
    EXPECT_EQ(hunt(blank, Code::mismatch).fault.value().diagnostic.span.line, line_of(*blank, "T.copy(B"));

    const ReportPtr silent = spoilt([](thread::Statement& statement) {
        if (const auto* move = std::get_if<thread::Move>(&statement.node);
            move != nullptr && move->target.buffer->name == "C") {
            statement.node = thread::Step{};
        }
    });
    EXPECT_EQ(hunt(silent, Code::mismatch).fault.value().diagnostic.span.line,
              line_of(*silent, "T.copy(acc"));
}

}  // namespace
}  // namespace warpglass::debug
