// Vector dtypes, packed pairs and normal random numbers, against values worked out here.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

Subject in_lanes(const char* kernel, Settings settings = {}) {
    return Subject::from("lanes.py", kernel, Arch::sm_90a, std::move(settings));
}

TEST(Vectors, PairsAreComputedLaneByLane) {
    const Tensor first = integers({64}, 1);
    const Tensor second = integers({64}, 2);
    Values wanted;
    std::ranges::transform(values_of(first), values_of(second), std::back_inserter(wanted),
                           [](double a, double b) {
                               return (std::max(a, b) * std::abs(a - b)) + std::min(a, b) + (a * b) - (2 * a);
                           });
    for (const char* dtype : {"float16", "bfloat16", "float32"}) {
        const Subject subject = in_lanes("pairs", {{"dtype", dtype}});
        EXPECT_TRUE(subject.gives({{"A", first}, {"B", second}}, "Y", wanted)) << dtype;
        EXPECT_TRUE(assembles(subject.compiled())) << dtype;
    }
}

TEST(Vectors, EveryLaneIsReadBeforeOneIsWritten) {
    const Tensor rows = integers({32, 4}, 1, -99, 99);
    const Values given = values_of(rows);
    Values wanted;
    for (size_t row = 0; row < given.size(); row += 4) {
        wanted.insert(wanted.end(), {given[row + 1], given[row + 2], given[row + 3], given[row + 2]});
    }
    EXPECT_TRUE(in_lanes("swapped_in_place").gives({{"A", rows}}, "Y", wanted));
}

TEST(Vectors, TheLowestLaneHasTheLowestBits) {
    const Tensor words = integers({64}, 1, -500'000, 500'000);
    const Values given = values_of(words);
    Values bytes;
    Values longs;
    for (size_t at = 0; at < given.size(); at += 2) {
        const auto low = static_cast<uint32_t>(static_cast<int32_t>(given[at]));
        longs.push_back((given[at + 1] * 0x1p32) + low);
        for (unsigned shift = 0; shift < 64; shift += 8) {
            bytes.push_back(
                static_cast<uint8_t>(static_cast<uint64_t>(static_cast<int64_t>(longs.back())) >> shift));
        }
    }
    EXPECT_TRUE(in_lanes("bytes_of_words").gives({{"A", words}}, "Y", bytes));
    EXPECT_TRUE(in_lanes("bytes_of_words").gives({{"A", words}}, "Z", longs));
}

TEST(Views, AFragmentsSignsAreFlippedThroughAnotherDtype) {
    const Tensor given = integers({16, 32}, 1, -99, 99);
    Values wanted;
    std::ranges::transform(values_of(given), std::back_inserter(wanted), std::negate{});
    for (const Settings& settings : {Settings{}, Settings{{"dtype", "uint32"}, {"parts", "1"}}}) {
        const Subject subject = in_lanes("halves_of_a_fragment", settings);
        EXPECT_TRUE(subject.gives({{"A", given}}, "Y", wanted));
        EXPECT_EQ(subject.compiled().cuda.text.find("__shared__") != std::string::npos, settings.empty());
        EXPECT_TRUE(assembles(subject.compiled()));
    }
}

TEST(Vectors, OneIsNoCondition) {
    const Subject subject{
        "import tilelang.language as T\n@T.prim_func\ndef main(A: T.Tensor((2,), 'float16')):\n"
        "  with T.Kernel(1):\n    if T.float16x2(A[0], A[1]): A[0] = 1\n"};
    EXPECT_THAT(all_messages(subject.compiled().diagnostics), testing::HasSubstr("not this `vector`"));
}

// As in cuRAND, a spare value outlasts a draw of bits.
TEST(RandomNumbers, TwoNormalOnesComeFromTwoWords) {
    const RunReport result = in_lanes("draws").run();
    ASSERT_TRUE(result.ok());
    const Values words = values_of(result.tensors.at(0));
    const Values normal = values_of(result.tensors.at(1));
    const Values between = values_of(result.tensors.at(2));
    const auto radius = [&](size_t at) { return std::sqrt(-2 * std::log((words[at] + 0.5) * 0x1p-32)); };
    const auto angle = [&](size_t at) { return (words[at] + 0.5) * 0x1p-31 * std::numbers::pi; };
    for (size_t thread = 0; thread < 32; ++thread) {
        const size_t at = thread * 5;
        EXPECT_NEAR(normal[thread * 3], radius(at) * std::sin(angle(at + 1)), 1e-4);
        EXPECT_NEAR(normal[(thread * 3) + 1], radius(at) * std::cos(angle(at + 1)), 1e-4);
        EXPECT_EQ(between[thread], words[at + 2]);
        EXPECT_NEAR(normal[(thread * 3) + 2], radius(at + 3) * std::sin(angle(at + 4)), 1e-4);
    }
}

}  // namespace
}  // namespace warpglass
