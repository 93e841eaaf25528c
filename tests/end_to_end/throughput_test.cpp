// What speeds up the threads' own work: chains in reductions, loads in flight and loops that are copies.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/ir/thread_walk.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::HasSubstr;

Subject subject(const std::string& kernel, Settings settings) {
    return Subject::from("throughput.py", kernel, Arch::sm_90a, std::move(settings));
}

TEST(Throughput, ChainsOfAReductionTakeEachValueOnce) {
    // Whole slots, slots with holes, and two results in a thread.
    for (const auto& [rows, width] : {std::pair(1, 2048), std::pair(1, 1999), std::pair(2, 1024)}) {
        const Tensor x = integers({rows, width}, width, -1000, -1);
        Values sums(rows, 0);
        Values maxima(rows, -1000);
        for (int at = 0; at < rows * width; ++at) {
            sums[at / width] += value_of(x, at);
            maxima[at / width] = std::max(maxima[at / width], value_of(x, at));
        }
        for (const auto& [op, expected] : {std::pair("sum", sums), std::pair("max", maxima)}) {
            const Subject reduce = subject(
                "row_reduce", {{"rows", std::to_string(rows)}, {"width", std::to_string(width)}, {"op", op}});
            EXPECT_THAT(reduce.compiled().cuda.text, HasSubstr("y_partial_chains"));
            EXPECT_TRUE(reduce.gives({{"X", x}}, "Y", expected)) << op << " of " << width;
        }
    }
}

TEST(Throughput, LoadsThatAreIssuedTogetherKeepTheirPlaces) {
    for (const int length : {2048, 1499}) {
        const Tensor x = integers({length}, 1, -500, 500);
        const Tensor y = integers({length}, 2, -500, 500);
        Values expected;
        for (int at = 0; at < length; ++at) {
            expected.push_back(value_of(x, at) + value_of(y, at));
        }
        const Subject add = subject("add_in_place", {{"length", std::to_string(length)}});
        EXPECT_THAT(add.compiled().cuda.text, HasSubstr("batch"));
        EXPECT_TRUE(add.gives({{"X", x}, {"Y", y}}, "Y", expected));
    }
}

// The most copies of one statement that unrolling makes.
int64_t copies_in(const thread::Block& block) {
    int64_t most = 1;
    for (const thread::Statement& statement : block) {
        const auto* loop = std::get_if<thread::For>(&statement.node);
        const int64_t turns = loop != nullptr && loop->unrolled ? as_integer(loop->stop).value() : 1;
        for (const thread::Block* child : thread::child_blocks(statement)) {
            most = std::max(most, turns * copies_in(*child));
        }
    }
    return most;
}

TEST(Throughput, ALongShareOfALoopIsNotUnrolled) {
    const auto copies = [](Settings settings) {
        const Report report = subject("mapped", std::move(settings)).compiled();
        return copies_in(report.plan.value().launches[0].variants[0].kernel.body);
    };
    const std::string with_maths = "lambda x: T.tanh(x)";
    EXPECT_EQ(copies({}), 128);
    EXPECT_LE(copies({{"function", with_maths}}), 16);
    EXPECT_EQ(copies({{"function", with_maths}, {"in_fragment", "True"}}), 128);
    EXPECT_LE(copies({{"threads", "1"}}), 128);

    const Settings spilling{{"rows", "256"}, {"in_fragment", "True"}};
    EXPECT_LE(copies(spilling), 16);
    const Tensor x = integers({256, 256}, 1, -999, 999);
    Values negated = values_of(x);
    std::ranges::transform(negated, negated.begin(), std::negate());
    EXPECT_TRUE(subject("mapped", spilling).gives({{"X", x}}, "Y", negated));
}

TEST(Throughput, ALoopThatLoadsABoxIsIssuedAheadAsACopy) {
    for (const int step : {1, 2}) {
        const Tensor x = integers({40 * step, 64}, step);
        Values expected(size_t{16} * 64, 0);
        for (int at = 0; at < 40 * 64; ++at) {
            expected[(at + 64) % expected.size()] += value_of(x, (at / 64 * step * 64) + (at % 64));
        }
        const Subject sums = subject("window_sums", {{"step", std::to_string(step)}});
        EXPECT_EQ(sums.compiled().cuda.text.find("tensor_load") != std::string::npos, step == 1);
        EXPECT_TRUE(sums.gives({{"X", x}}, "Y", expected));
    }
}

}  // namespace
}  // namespace warpglass
