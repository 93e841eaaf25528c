// The notations, the swizzle and the comparison, on the catalogue's layouts and on kernels'.
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/atlas/sheet_view.h"
#include "core/inspect/layouts/comparison.h"
#include "core/inspect/layouts/notation.h"
#include "core/inspect/layouts/swizzle.h"
#include "core/inspect/layouts/tables.h"

namespace warpglass::layouts {
namespace {

using testing::HasSubstr;

constexpr std::array all_notations{Notation::cute, Notation::triton, Notation::tilelang};
constexpr const char* half_mma = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32";

BufferView operand(const std::string& opcode, const std::string& name) {
    return atlas::view_of(*find_instruction(opcode), name);
}

std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const UserError& error) {
        return render(error.diagnostic().message);
    }
    return "nothing was refused";
}

// `x` is 16 x 64 halves in shared memory, which ldmatrix reads, and `f` a fragment of the given shape.
Report kernel_with(const std::string& shape, const std::string& annotations) {
    return compile(R"(import tilelang.language as T
@T.prim_func
def main(A: T.Tensor((16, 64), "float16"), C: T.Tensor((16, 16), "float32"), F: T.Tensor()" +
                       shape + R"(, "float16")):
    with T.Kernel(1, threads=32):
        x = T.alloc_shared((16, 64), "float16")
        acc = T.alloc_fragment((16, 16), "float32")
        f = T.alloc_fragment()" +
                       shape + R"(, "float16")
        T.annotate_layout({)" +
                       annotations + R"(})
        T.copy(A, x)
        T.clear(acc)
        T.gemm(x, x, acc, transpose_B=True)
        T.copy(acc, C)
        T.fill(f, 1)
        T.copy(f, F)
)",
                   {.arch = Arch::sm_80});
}

TEST(Notation, PrintsAnMmaAsEachProjectWritesIt) {
    const BufferView c = operand(half_mma, "C");
    EXPECT_EQ(print_layout(c, Notation::cute),
              "((_4,_8),(_2,_2)):((_32,_1),(_16,_8))  // (thread, value) -> 16 x 8, column-major");
    EXPECT_EQ(print_layout(operand(half_mma, "B"), Notation::cute),
              "((_4,_8),(_2,_2)):((_16,_1),(_8,_64))  // (thread, value) -> 16 x 8, row-major");
    EXPECT_EQ(print_layout(c, Notation::triton),
              "#ttg.linear<{register = [[0, 1], [8, 0]], lane = [[0, 2], [0, 4], [1, 0], [2, 0], [4, 0]], "
              "warp = [], block = []}>");
    EXPECT_EQ(print_layout(c, Notation::tilelang),
              "T.Fragment((16, 8), forward_fn=lambda i, j: (i % 8 * 4 + j // 2, i // 8 * 2 + j % 2))");
}

TEST(Notation, ReadsEachSpellingOfThatAccumulator) {
    for (const char* text : {
             "((4,8),(2,2)):((32,1),(16,8))",
             "using C = Layout<Shape <Shape < _4,_8>,Shape < _2,_2>>,\n "
             "Stride<Stride<Int<32>,_1>,Stride<_16,_8>>>;",
             "cute::make_layout(make_shape(make_shape(4, 8), make_shape(_2{}, 2)), ((32, 1), (16, 8)))",
             "tv = cute.make_layout(((4, 8), (2, 2)), stride=((32, 1), (16, 8)))",
             "gl.DistributedLinearLayout(reg_bases=[[0, 1], [8, 0]], lane_bases=[[0, 2], [0, 4], [1, 0], [2, "
             "0], "
             "[4, 0]], warp_bases=[], block_bases=[], shape=[16, 8])",
             " - register=1 -> (0, 1)\n register=2 -> (8, 0)\n - lane=1 -> (0, 2)\n lane=2 -> (0, 4)\n "
             "lane=4 -> "
             "(1, 0)\n lane=8 -> (2, 0)\n lane=16 -> (4, 0)\n - warp is a size 1 dimension\nwhere out dims "
             "are: "
             "[dim0 (size 16), dim1 (size 8)]",
             "  T.Fragment(acc.shape, forward_thread_fn=lambda r, c: (r & 7) << 2 | c >> 1)",
             "T.Fragment([16, 8], None, lambda i, j: i % 8 * 4 + j // 2, 1, lambda i, j: [i // 8, j % 2])",
         }) {
        EXPECT_EQ(parse_layout(text, {.tile = parse_tile("16 × 8")}).owners, operand(half_mma, "C").owners)
            << text;
    }
}

TEST(Notation, EveryLayoutOfTheCatalogueComesBackFromEachNotation) {
    std::set<std::string> seen;
    for (const Instruction& row : catalogue()) {
        for (const std::string& name : row.n <= 24 ? atlas::viewed_sheets(row) : std::vector<std::string>()) {
            const BufferView view = atlas::view_of(row, name);
            if (!seen.insert(print_layout(view, Notation::tilelang)).second) {
                continue;
            }
            for (const Notation notation : all_notations) {
                SCOPED_TRACE(row.opcode + " " + name);
                if (notation == Notation::triton && !is_power_of_two(view.size())) {
                    EXPECT_THAT(refusal([&] { print_layout(view, notation); }), HasSubstr("power of two"));
                } else {
                    const BufferView back = parse_layout(print_layout(view, notation), {view.entry.dtype});
                    EXPECT_TRUE(back.owners == view.owners && back.bit_offsets == view.bit_offsets)
                        << print_layout(view, notation);
                }
            }
        }
    }
    EXPECT_GT(seen.size(), 40U);
}

// The file has, for each instruction and operand, each thread's coordinates as CuTe evaluated them.
TEST(Notation, AgreesWithCuTesOwnTables) {
    const char* const path = std::getenv("WARPGLASS_CUTE_FRAGMENTS");
    if (path == nullptr) {
        GTEST_SKIP() << "set WARPGLASS_CUTE_FRAGMENTS to a file of CuTe's results";
    }
    const nlohmann::json file = nlohmann::json::parse(std::ifstream(path));
    int tables = 0;
    for (const nlohmann::json& entry : file.at("instructions")) {
        for (const char* name : {"A", "B", "C"}) {
            if (!entry.contains(name) || entry[name].is_null()) {
                continue;
            }
            ++tables;
            for (const Notation notation : all_notations) {
                const BufferView view =
                    parse_layout(print_layout(operand(entry["instruction"], name), notation));
                std::vector<std::vector<Shape>> held(view.block_threads, std::vector<Shape>(view.slot_count));
                for (int64_t element = 0; element < view.size(); ++element) {
                    const Owner owner = view.owners[element].at(0);
                    held[owner.thread][owner.slot] = coordinates_of(view, element);
                }
                EXPECT_TRUE(nlohmann::json(held) == entry[name]) << entry["instruction"] << name;
            }
        }
    }
    EXPECT_GT(tables, 0);
    RecordProperty("tables", tables);
}

TEST(Notation, TheCompilerTakesWhatIsCopiedForTileLang) {
    const BufferView fragment = operand("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32", "A");
    const BufferView tile = parse_layout("Sw<2,3,3> o _0 o (_16,(_32,_2)):(_32,(_1,_512))");
    const Report report = kernel_with("(16, 32)", "f: " + print_layout(fragment, Notation::tilelang) +
                                                      ", x: " + print_layout(tile, Notation::tilelang));
    ASSERT_TRUE(report.ok());
    EXPECT_EQ(view_buffer(report, "f").owners, fragment.owners);
    EXPECT_EQ(view_buffer(report, "x").bit_offsets, tile.bit_offsets);
}

TEST(Notation, ATileWithHolesIsPaddedForCuTe) {
    const BufferView view = view_buffer(kernel_with("(5, 7)", ""), "f");
    EXPECT_EQ(parse_layout(print_layout(view, Notation::tilelang)).owners, view.owners);
    const BufferView padded = parse_layout(print_layout(view, Notation::cute));
    EXPECT_THAT(moves_between(padded, view), testing::Each(Move::none));
}

TEST(Notation, ReadsSwizzlesOfElementsAndOfPointers) {
    for (const char* text : {"Sw<3,3,3> o _0 o (_8,_64):(_64,_1)", "S<3,3,3> o 0 o (8,64):(64,1)",
                             "Sw<3,4,3> o smem_ptr[16b](unset) o (_8,_64):(_64,_1)",
                             "decltype(composition(Swizzle<3,3,3>{}, Layout<Shape<_8,_64>, LayoutRight>{}))",
                             "T.Layout((8, 64), lambda i, j: [i, j // 8 ^ i, j % 8])"}) {
        const BufferView view = parse_layout(text);
        EXPECT_EQ(view.bit_offsets, bit_offsets(swizzled_layout({8, 64}, 16))) << text;
        EXPECT_EQ(print_layout(view, Notation::cute), "Sw<3,3,3> o _0 o (_8,_64):(_64,_1)");
    }
}

TEST(Notation, SaysWhatIsWrongWithAText) {
    for (const auto& [text, words] : std::vector<std::pair<std::string, const char*>>{
             {"", "not complete"},
             {"(8,64):(64,", "not complete"},
             {"(8,?):(64,1)", "`?` is not understood"},
             {"(8,64):(64,(1,2))", "nest in the same way"},
             {"(8,64):(0,1)", "same place"},
             {"(8,8):(-1,8)", "at offset -1"},
             {"(4096,4096):(4096,1)", "cannot be drawn"},
             {"Sw<3,3,1> o (8,64):(64,1)", "shift must be at least"},
             {"(32,2):(2,1) // (thread, value) -> 16 x 8", "No thread holds"},
             {"(32,8):(8,1) // (thread, value) -> 16 x 8", "outside the tile"},
             {"(2048,1):(1,0) // (thread, value) -> 2048", "at most 1024 threads"},
             {std::string(999, '('), "not understood"},
             {std::string(5000, '('), "4096 bytes"},
             {"#ttg.blocked<{sizePerThread = [1, 4]}>", "lists of bases"},
             {"register = [[0, 1], [2]]", "lists of bases"},
             {"register = [[0, 1", "lists of bases"},
             {"register = [[1]], block = [[2]]", "several blocks"},
             {"T.Fragment((M, 8), lambda i, j: (i, j))", "`M` has no value"},
             {"T.Fragment((4, 8), lambda i: (i, 0))", "takes 1 indices"},
             {"T.Fragment((4, 8), lambda i, j: (i, j % 0))", "divides by 0"},
             {"T.Fragment((4, 8), lambda i, j: (i, open('x')))", "whole numbers"},
             {"T.Fragment((4, 8), lambda i, j: (i, 0))", "same place"},
         }) {
        const std::string& given = text;
        EXPECT_THAT(refusal([&] { parse_layout(given); }), HasSubstr(words)) << text;
    }
    const BufferView scrambled = parse_layout("register = [[1, 0]], lane = [[1, 1]]");
    EXPECT_THAT(refusal([&] { print_layout(scrambled, Notation::cute); }), HasSubstr("not a sum of strides"));
    EXPECT_THAT(print_layout(scrambled, Notation::triton), HasSubstr("lane = [[1, 1]]"));
}

TEST(Swizzle, AnEditGivesTheConflictsThatTheCompilerFindsForTheSameLayout) {
    const BufferView view = view_buffer(kernel_with("(8,)", ""), "x");
    EXPECT_EQ(swizzle_of(view), (Swizzle{3, 3, 3}));
    for (int bits = 0; bits <= 3; ++bits) {
        const BufferView edited = with_swizzle(view, {bits, 3, 3});
        const BufferView compiled =
            view_buffer(kernel_with("(8,)", "x: " + print_layout(edited, Notation::tilelang)), "x");
        EXPECT_EQ(edited.accesses.back().bank_ways, 8 >> bits);
        EXPECT_EQ(compiled.accesses.back().bank_ways, 8 >> bits);
    }
    EXPECT_EQ(with_swizzle(view, {3, 2, 4}).accesses.front().widest_bits, 64);
    EXPECT_EQ(with_swizzle(view, {3, 2, 4}).accesses.back().widest_bits, 32);
}

TEST(Swizzle, APastedTileHasTheUsualReads) {
    const auto ways = [](const char* text) {
        std::vector<int> all;
        for (const AccessView& access : parse_layout(text, {DType::float32}).accesses) {
            all.push_back(access.bank_ways);
        }
        return all;
    };
    EXPECT_THAT(ways("(32,32):(32,1)"), testing::ElementsAre(8, 32, 1));
    EXPECT_THAT(ways("(32,32):(36,1)"), testing::ElementsAre(1, 4, 1));
    EXPECT_THAT(ways("(32,32):(33,1)"), testing::ElementsAre(1, 1, 1));
}

TEST(Comparison, AnAccumulatorIsAnOperandOfHalvesButNotOfBytes) {
    const BufferView c = operand("wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16", "C");
    const BufferView halves = operand("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16", "A");
    const BufferView bytes = operand("wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e4m3", "A");
    EXPECT_THAT(moves_between(c, halves), testing::Each(Move::none));
    // Column j is lane j / 2 % 4's in C and lane j / 4 % 4's in A: the same for 0, 1, 14 and 15 of each 16.
    const std::vector<Move> moves = moves_between(c, bytes);
    for (int column = 0; column < 32; ++column) {
        EXPECT_EQ(changes_thread(moves[column]), column % 16 >= 2 && column % 16 < 14) << column;
    }
    EXPECT_THAT(render(describe_moves(c, bytes).at(0)),
                HasSubstr("1536 of 2048 elements must change thread"));
    EXPECT_THAT(render(describe_moves(c, transposed(c)).at(0)), HasSubstr("change warp"));
    EXPECT_EQ(transposed(transposed(c)).owners, c.owners);
}

}  // namespace
}  // namespace warpglass::layouts
