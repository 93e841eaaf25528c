// Fragments that are reshaped, walked row by row, or used as reducers.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

Subject kernel(const std::string& name, Settings settings) {
    return Subject::from("fragments.py", name, Arch::sm_90a, std::move(settings));
}

TEST(Fragments, AReshapedOneKeepsItsValues) {
    for (const auto& [columns, group] : {std::pair{128, 32}, {96, 24}, {35, 7}, {64, 1}}) {
        const Tensor a = integers({16, columns}, 1, -99, 99);
        Values expected = values_of(a);
        for (auto first = expected.begin(); first != expected.end(); first += group) {
            const double peak = *std::max_element(first, first + group);
            std::for_each(first, first + group, [&](double& value) { value -= peak; });
        }
        EXPECT_TRUE(
            kernel("grouped", {{"columns", std::to_string(columns)}, {"group", std::to_string(group)}})
                .gives({{"A", a}}, "B", expected))
            << columns;
    }
}

TEST(Fragments, AReshapedOneStaysInRegisters) {
    const Report report = kernel("grouped", {}).compiled();
    EXPECT_EQ(all_messages(report.diagnostics), "");
    EXPECT_THAT(report.cuda.text, Not(testing::HasSubstr("__shared__")));
}

TEST(Fragments, AWalkOverRowsGivesEachItsOwnValues) {
    for (const int rows : {3, 8, 100}) {
        const Tensor a = integers({rows, 256}, 1);
        Values sums = values_of(a);
        for (size_t at = 256; at < sums.size(); ++at) {
            sums[at] += sums[at - 256];
        }
        EXPECT_TRUE(kernel("walked", {{"rows", std::to_string(rows)}}).gives({{"A", a}}, "B", sums)) << rows;
    }
}

TEST(Fragments, AReducerTakesAnyIndex) {
    const Tensor a = integers({4, 64}, 1, -99, 99);
    const Values values = values_of(a);
    using Bin = size_t (*)(size_t, size_t);
    for (const auto& [text, bin_of] : std::initializer_list<std::pair<const char*, Bin>>{
             {"lambda i, j: 3 - i", [](size_t row, size_t) { return 3 - row; }},
             {"lambda i, j: (i + j // 8) % 4",
              [](size_t row, size_t column) { return (row + column / 8) % 4; }}}) {
        Values bins(4);
        for (size_t at = 0; at < values.size(); ++at) {
            bins[bin_of(at / 64, at % 64)] += values[at];
        }
        EXPECT_TRUE(kernel("binned", {{"bin_of", text}}).gives({{"A", a}}, "B", bins)) << text;
    }
}

}  // namespace
}  // namespace warpglass
