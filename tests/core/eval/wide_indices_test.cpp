// Index arithmetic past 2^31.
#include "tests/core/eval/kernel_text.h"

namespace warpglass::testing_eval {
namespace {

constexpr int64_t last_block = (1 << 21) - 1;
constexpr int64_t last_offset = last_block * 4096;

// The last statement of a kernel whose grid is `blocks`, and in which `L` has 2^33 elements.
tile::Statement last_of(const std::string& lines, const std::string& blocks = "2**21") {
    const FrontEndResult result = read(
        "import tilelang.language as T\nn = T.dynamic('n')\n@T.prim_func\n"
        "def main(A: T.Tensor((n,), 'int32'), L: T.Tensor((2**33,), 'int64')):\n"
        "    with T.Kernel(" +
        blocks + ") as block:\n" + indented(lines, 8));
    tile::Statement last;
    tile::for_each_statement(result.program.value().kernels.at(0).body,
                             [&](const tile::Statement& statement) { last = statement; });
    return last;
}

tile::Store store_of(const std::string& lines, const std::string& blocks = "2**21") {
    return std::get<tile::Store>(last_of(lines, blocks).node);
}

int64_t in_last_block(const Expr& expr) {
    return static_cast<int64_t>(
        evaluate(expr, [](const Variable&) { return std::optional<Bits>(last_block); }).value());
}

TEST(WideIndices, StaticRangesPastInt32AreExact) {
    EXPECT_EQ(in_last_block(store_of("L[block * 4096 + 5] = 0").indices[0]), last_offset + 5);
    EXPECT_EQ(in_last_block(store_of("L[0] = block * 4096").value), last_offset);
    EXPECT_EQ(in_last_block(store_of("L[0] = block * 4096 > 2**32").value), 1);
    EXPECT_EQ(in_last_block(store_of("A[block * 4096 // 8192] = 0").indices[0]), last_block / 2);
    EXPECT_EQ(in_last_block(store_of("for k in range(2**21): L[0] = k * 4096", "1").value), last_offset);
    const tile::Statement copy = last_of("T.copy(L[block * 4096], T.alloc_shared((64,), 'int64'))");
    EXPECT_EQ(in_last_block(std::get<tile::Copy>(copy.node).source.offsets[0]), last_offset);
}

TEST(WideIndices, ANamedOffsetFromDataIsWideOnlyOnALongAxis) {
    const std::string named = "page = A[block] * 4096\nat = page + A[0]\n";
    EXPECT_GT(store_of(named + "L[at] = 0").indices[0]->bounds.high, int64_t{1} << 42);
    EXPECT_EQ(store_of(named + "A[at] = 0").indices[0]->dtype, DType::int32);
}

TEST(WideIndices, NamesAndLoopVariablesWidenWithTheirValues) {
    EXPECT_GT(store_of("at = block * 4096 + A[0]\nL[at] = 0").indices[0]->bounds.high, last_offset);
    EXPECT_GT(store_of("for at in range(block * 4096, block * 4096 + 9): L[at] = 0").indices[0]->bounds.high,
              last_offset);
}

TEST(WideIndices, AnyIndexOfALongAxisIsExact) {
    EXPECT_EQ(in_last_block(store_of("L[block * 4096] = 0", "n").indices[0]), last_offset);
    EXPECT_EQ(in_last_block(store_of("L[block << 12] = 0").indices[0]), last_offset);
}

TEST(WideIndices, DataBitsAndDynamicSizesStayInt32) {
    EXPECT_EQ(store_of("A[A[0] * 4096] = 0").indices[0]->dtype, DType::int32);
    EXPECT_EQ(store_of("A[block * 256] = 0", "T.ceildiv(n, 128)").indices[0]->dtype, DType::int32);
    EXPECT_EQ(store_of("A[block * 1024 + 1023] = 0").indices[0]->dtype, DType::int32);
    EXPECT_EQ(in_last_block(store_of("L[0] = (block * 4096) >> 12").value), -1);
}

}  // namespace
}  // namespace warpglass::testing_eval
