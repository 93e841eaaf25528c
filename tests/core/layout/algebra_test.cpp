#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/ir/memory_layout.h"
#include "core/ir/register_layout.h"
#include "core/layout/inference.h"

namespace warpglass {
namespace {

TEST(RegisterLayout, MatchesTheExampleInItsHeader) {
    const RegisterLayout layout{{4, 4}, {{2, 1, 2}, {4, 0, 1}}, {{2, 1, 1}}};
    EXPECT_EQ(element_at(layout, {5, 1}), 2 * 4 + 3);
    EXPECT_EQ(element_at(layout, {8, 0}), std::nullopt);
    const RegisterLayout rows = project(layout, {0, Digit::replica}, {4});
    EXPECT_EQ(owners_of(rows)[2], (std::vector<Owner>{{4, 0}, {5, 0}}));
}

TEST(RegisterLayout, AnyShapeIsDealtExactlyOnceToAnyThreads) {
    for (const Shape& shape : {Shape{1}, {229}, {3, 576}, {13, 7}, {2, 5, 24}}) {
        for (const int threads : {1, 32, 48, 100, 384}) {
            for (const int run : {1, 2, 8}) {
                const RegisterLayout layout = blocked_layout(shape, {32, threads}, run);
                const auto owners = owners_of(layout);
                EXPECT_TRUE(covers_exactly(layout));
                EXPECT_LE(layout.thread_count(), threads);
                EXPECT_TRUE(std::all_of(owners.begin(), owners.end(),
                                        [](const auto& each) { return each.size() == 1; }));
            }
        }
    }
    EXPECT_FALSE(covers_exactly({{9}, {{4, 0, 1}}, {{2, 0, 4}}}));
}

TEST(RegisterLayout, ReshapingKeepsEachElementsOwners) {
    const std::vector<Shape> shapes{{384}, {12, 32}, {32, 12}, {3, 4, 32}, {16, 3, 8}, {384, 1}};
    for (const Shape& from : shapes) {
        for (const int threads : {32, 48, 128}) {
            const RegisterLayout layout = blocked_layout(from, {32, threads}, 4);
            EXPECT_TRUE(from.size() > 1 || threads == 48 || reshaped_layout(layout, {3, 4, 32}));
            for (const Shape& to : shapes) {
                const std::optional<RegisterLayout> reshaped = reshaped_layout(layout, to);
                EXPECT_TRUE(!reshaped || owners_of(*reshaped) == owners_of(layout));
            }
        }
    }
    EXPECT_EQ(reshaped_layout({{4, 3}, {{4, 1, 1}, {4, 0, 1}}, {}}, {12}), std::nullopt);
}

TEST(MemoryLayout, EightRowsOfAChunkFallInDifferentBanks) {
    for (const int64_t columns : {8, 16, 32, 48, 64, 256}) {
        const MemoryLayout layout = swizzled_layout({16, columns}, 16);
        const std::vector<int64_t> offsets = bit_offsets(layout);
        EXPECT_EQ(std::set(offsets.begin(), offsets.end()).size(), offsets.size());
        EXPECT_LT(*std::max_element(offsets.begin(), offsets.end()), size_bytes(layout) * 8);
        std::set<int64_t> bank_groups;
        for (int64_t row = 8; row < 16; ++row) {
            bank_groups.insert(offsets[row * columns] / 128 % 8);
        }
        EXPECT_EQ(bank_groups.size(), 8U) << columns;
    }
}

}  // namespace
}  // namespace warpglass
