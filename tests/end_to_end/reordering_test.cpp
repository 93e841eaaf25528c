// Sources with the same dependences get the same schedule. The dependences here are those that the kernel's
// comments state, so they owe nothing to the compiler's analysis.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <regex>
#include <set>
#include <sstream>

#include "core/ir/tile_text.h"
#include "core/ir/tile_walk.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

struct Annotated {
    std::string text;
    std::set<std::string> reads;
    std::set<std::string> writes;

    bool touches(const std::string& name) const { return reads.contains(name) || writes.contains(name); }
    bool conflicts_with(const Annotated& other) const {
        return std::ranges::any_of(writes, [&](const auto& name) { return other.touches(name); }) ||
               std::ranges::any_of(other.writes, [&](const auto& name) { return touches(name); });
    }
};

std::set<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string in_a_legal_order(std::vector<Annotated> left, std::mt19937& random) {
    std::string text;
    while (!left.empty()) {
        const auto chosen = left.begin() + static_cast<ptrdiff_t>(random() % left.size());
        if (std::none_of(left.begin(), chosen,
                         [&](const Annotated& earlier) { return earlier.conflicts_with(*chosen); })) {
            text += chosen->text;
            left.erase(chosen);
        }
    }
    return text;
}

std::string reordered(const std::string& source, uint32_t seed) {
    std::mt19937 random(seed);
    std::istringstream lines(source);
    std::string text;
    std::vector<Annotated> body;
    for (std::string line; std::getline(lines, line);) {
        const size_t arrow = line.find("-> ");
        if (const size_t comment = line.find("  # "); arrow != std::string::npos) {
            body.push_back({line + "\n", words_of(line.substr(comment + 3, arrow - comment - 3)),
                            words_of(line.substr(arrow + 2))});
        } else if (!body.empty() && line.starts_with(std::string(20, ' '))) {
            body.back().text += line + "\n";
        } else {
            text += in_a_legal_order(std::exchange(body, {}), random) + line + "\n";
        }
    }
    return text;
}

// The threads' statements between two events on the tensor cores, in no order.
using Phase = std::multiset<std::string>;

std::vector<Phase> schedule_of(Subject subject) {
    subject.options.keep_passes = true;
    const Report report = subject.compiled();
    const std::string& text = std::ranges::find(report.passes, "schedule loops", &PassRecord::name)->text;
    std::istringstream lines(text.substr(text.find("consumer")));
    std::vector<Phase> phases(1);
    for (std::string line; std::getline(lines, line);) {
        line = line.substr(0, line.find("  #"));
        if (line.find("start_gemm") != std::string::npos ||
            line.find("wait_for_gemms") != std::string::npos) {
            phases.insert(phases.end(), {{line}, {}});
        } else {
            phases.back().insert(line);
        }
    }
    return phases;
}

struct Loop {
    const char* name;
    const char* kernel;
    Settings settings;
    const char* overlap;  // what the path says of its last gemm
};

std::ostream& operator<<(std::ostream& out, const Loop& loop) {
    return out << loop.name;
}

class Reordering : public testing::TestWithParam<Loop> {
protected:
    static Subject original() {
        return Subject::from("reorderable.py", GetParam().kernel, Arch::sm_90a, GetParam().settings);
    }
};

const char* const deferred = "It is deferred to the next iteration.";

INSTANTIATE_TEST_SUITE_P(
    Each, Reordering,
    testing::Values(Loop{"Gemm", "gemm", {}, "It stays in flight while the next iteration starts."},
                    Loop{"Attention", "attention", {}, deferred},
                    Loop{"AttentionWithItsFirstGemmSplit", "attention", {{"split", "True"}}, deferred},
                    Loop{"AttentionWithPInSharedMemory", "attention", {{"p_scope", "'shared'"}}, deferred},
                    Loop{"AttentionBackward", "attention_backward", {}, "It stays in flight during"},
                    Loop{"LinearAttention", "linear_attention", {}, "It stays in flight during"}),
    testing::PrintToStringParamName());

TEST_P(Reordering, TheLoopOverlaps) {
    const Report report = original().compiled();
    std::vector<std::string> details;
    for (const PathStep& step : report.path) {
        if (step.tiling) {
            details.clear();
            std::ranges::transform(step.details, std::back_inserter(details),
                                   [](const Message& detail) { return render(detail); });
        }
    }
    EXPECT_THAT(details, testing::Contains(testing::StartsWith(GetParam().overlap)));
}

TEST_P(Reordering, EveryLegalOrderGetsTheSameScheduleAndTheSameBits) {
    const std::vector<Phase> schedule = schedule_of(original());
    const RunReport expected = original().run();
    ASSERT_TRUE(original().agrees());
    std::set<std::string> texts;
    for (uint32_t seed = 0; seed < 10; ++seed) {
        Subject subject = original();
        subject.text = *texts.insert(reordered(subject.text, seed)).first;
        EXPECT_EQ(schedule_of(subject), schedule) << "seed " << seed;
        const RunReport run = subject.run();
        ASSERT_FALSE(has_errors(run.diagnostics)) << "seed " << seed << all_messages(run.diagnostics);
        for (size_t at = 0; at < run.tensors.size(); ++at) {
            EXPECT_TRUE(run.tensors[at].bytes == expected.tensors[at].bytes)
                << "seed " << seed << ", tensor " << at;
        }
    }
    EXPECT_GT(texts.size(), 5U);
}

TEST(TileIrText, EveryStageOfEveryExampleIsReadBackAsItWasPrinted) {
    int checked = 0;
    for (const auto& entry : std::filesystem::directory_iterator(project_path("resources/examples"))) {
        for (const Arch arch : {Arch::sm_80, Arch::sm_90a, Arch::sm_100a}) {
            const Report report =
                compile(read_project_file("resources/examples/" + entry.path().filename().string()),
                        {.arch = arch, .keep_passes = true});
            for (const PassRecord& pass : report.passes) {
                if (pass.text.starts_with("program ")) {
                    const tile::Program program = tile::parse_program(pass.text);
                    tile::verify(program);
                    ASSERT_EQ(to_text(program),
                              std::regex_replace(pass.text, std::regex("  # line [0-9]+"), ""))
                        << entry.path() << ", " << pass.name;
                    ++checked;
                }
            }
        }
    }
    EXPECT_GT(checked, 400);
}

}  // namespace
}  // namespace warpglass
