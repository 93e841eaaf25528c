// What kernel code becomes in tile IR, and what is refused.
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <utility>

#include "core/eval/builtin_table.h"
#include "core/support/source_edits.h"
#include "tests/core/eval/kernel_text.h"

namespace warpglass::testing_eval {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string tiles =
    "s = T.alloc_shared((16, 16), 'float16'); f = T.alloc_fragment((16, 16), 'float32'); tx = "
    "T.get_thread_binding()\n";

std::string ir(const std::string& body, int threads = 128) {
    return ir_of(read(kernel_file(body, threads, 4)));
}

template <typename Node>
const Node& last_statement(const FrontEndResult& result) {
    return std::get<Node>(result.program.value().kernels.at(0).body.back().node);
}

TEST(Kernel, IndicesAreInlinedAndLoadsAreSnapshots) {
    EXPECT_THAT(
        ir("first = block * 64\nold = A[first]\nA[first] = 0\nB[first] = old"),
        HasSubstr("old: int32 = A[block * 64]\n        A[block * 64] = 0\n        B[block * 64] = old"));
}

TEST(Kernel, ANamedOffsetKeepsItsAlignment) {
    for (const auto& [value, alignment] :
         {std::pair{"A[0] * 4096", 4096}, {"A[0] * 48 + block * 32", 16}, {"A[0] * 64 + 1", 1}}) {
        const FrontEndResult result = read(kernel_file(std::string("offset = ") + value, 128, 4));
        EXPECT_EQ(last_statement<tile::Let>(result).variable->multiple_of, alignment) << value;
    }
}

TEST(Kernel, DtypesArePromotedAsInTileLang) {
    const auto dtype_of = [](const std::string& expression) {
        const std::string text = said(read(kernel_file("assert False, (" + expression + ").dtype")));
        return text.substr(text.rfind(' ') + 1);
    };
    EXPECT_EQ(dtype_of("M[0, 0] * 0.5"), "float32\n");
    EXPECT_EQ(dtype_of("M[0, 0] * 2"), "float16\n");
    EXPECT_EQ(dtype_of("M[0, 0] + T.bfloat16(1)"), "float16\n");
    EXPECT_EQ(dtype_of("T.int8(A[0]) << T.int8(4)"), "int8\n");
    EXPECT_EQ(dtype_of("T.uint32(A[0]) & 0xFFFFFFFF"), "uint32\n");
    EXPECT_EQ(dtype_of("A[0] + 2**40"), "int64\n");
}

TEST(Kernel, LoopVariablesHaveHonestBounds) {
    const auto bounds_of = [](const std::string& range) {
        const Interval bounds =
            last_statement<tile::For>(read(kernel_file("for i in " + range + ": B[0] = i", 128, 4)))
                .variable->bounds;
        return std::pair(bounds.low, bounds.high);
    };
    EXPECT_EQ(bounds_of("range(2, 12, 4)"), std::pair(2L, 10L));
    EXPECT_EQ(bounds_of("range(5, -1, -1)"), std::pair(0L, 5L));
    EXPECT_EQ(bounds_of("T.serial(block, block + 3)"), std::pair(0L, 5L));
    EXPECT_EQ(bounds_of("T.serial(A[0])"), std::pair(0L, 2147483646L));
}

TEST(Kernel, AnElementIsTheOriginOfATile) {
    EXPECT_THAT(ir("s = T.alloc_shared((1, 64), 'int32')\nT.copy(A[block * 64], s)"),
                HasSubstr("copy(A[block * 64 :+ 64], s)"));
    const FrontEndResult wider =
        read(kernel_file("f = T.alloc_fragment((64,), 'int32')\nT.copy(A[0:32], f)"));
    EXPECT_THAT(ir_of(wider), HasSubstr("copy(A[0 :+ 64], f)"));
    EXPECT_THAT(said(wider, Severity::warning), StartsWith("suspicious@6"));
}

TEST(Kernel, DirectlyNestedParallelLoopsMerge) {
    EXPECT_THAT(ir("for i in T.Parallel(16):\n  row = A[i]\n  for j in T.Parallel(8): M[i, j] = row"),
                HasSubstr("for i, j in parallel(16, 8)"));
    // Merged, each iteration would read M[i, 0] while another writes it.
    EXPECT_THAT(ir("for i in T.Parallel(16):\n  row = M[i, 0]\n  for j in T.Parallel(8): M[i, j] -= row"),
                HasSubstr("for j in range(0, 8)"));
}

TEST(Kernel, ConditionsOnWholeWarpsBecomeRoles) {
    const std::string text = ir(tiles +
                                    "if tx < 128: T.clear(f)\nelif tx // 32 == 4 and block > 0: T.copy(M, "
                                    "s)\nwith T.ws(1): T.copy(M[tx // 128, 0], s)",
                                256);
    EXPECT_THAT(text, HasSubstr("with threads 0 to 127:\n            fill("));
    EXPECT_THAT(text, HasSubstr("with threads 128 to 159:"));
    EXPECT_THAT(text, HasSubstr("copy(M[1 :+ 16"));
    EXPECT_THAT(ir(tiles + "if tx < 64: T.sync_threads(3, 64)"), HasSubstr("with threads 0 to 63:"));
    EXPECT_THAT(ir(tiles + "if tx < 64: B[tx] = 0"), Not(HasSubstr("with threads")));
    EXPECT_THAT(ir(tiles + "go = T.alloc_var('bool', A[0] > 0)\nif go: T.clear(f)"), HasSubstr("fill(f"));
}

TEST(Kernel, AGemmKnowsHowItWasWritten) {
    const FrontEndResult result =
        read(kernel_file(tiles + "T.gemm(s, s, f, transpose_B=True, policy=T.GemmWarpPolicy.FullRow)"));
    const auto& gemm = last_statement<tile::Gemm>(result);
    EXPECT_EQ(gemm.policy, tile::WarpPolicy::full_row);
    EXPECT_EQ(gemm.call.transpose_b, (Span{6, 37, 6, 41}));
    EXPECT_FALSE(gemm.call.transpose_a);
    EXPECT_EQ(gemm.a.extent_origins.at(1).literal, (Span{5, 33, 5, 35}));
}

TEST(Kernel, BlockScalesStartAtKStart) {
    const std::string operands =
        "a = T.alloc_shared((16, 64), T.float4_e2m1fn); c = T.alloc_fragment((16, 16), T.float32); w = "
        "T.alloc_shared((16, 2), T.uint32)\n";
    const auto call = [&](const std::string& start) {
        return read(kernel_file(operands +
                                "T.mma_gemm_blockscaled(a, a, c, w, w, transpose_B=True, k_start=" + start +
                                ", sf_a_granularity_k=16, sf_b_granularity_k=16)"));
    };
    const FrontEndResult result = call("64");
    const tile::GemmScales& scales = last_statement<tile::Gemm>(result).scales.value();
    EXPECT_EQ(scales.dtype, DType::float8_e4m3);
    EXPECT_EQ(as_integer(scales.first_block), 4);
    EXPECT_THAT(said(call("128")), StartsWith("shape@6: This multiply needs 16 rows of 12 scales"));
}

TEST(Kernel, TheFixOfAMisspeltNameMendsIt) {
    struct Case {
        std::string line;
        std::string wrong;
        std::string right;
        Code code = Code::evaluation;
    };
    for (const Case& slip : std::initializer_list<Case>{
             {"T.?(f)", "claer", "clear", Code::unsupported},
             {"T.gemm(s, s, f, ? = True)", "transpose_b", "transpose_B"},
             {"T.gemm(s, s, f, policy=T.GemmWarpPolicy.?)", "Fullrow", "FullRow"},
             {"B[0] = A.?[0]", "shpae", "shape"},
             {"for i in ?(4): B[i] = 0", "rnage", "range"},
             {"B[0] = (lambda count: count)(?=1)", "cuont", "count"},
             {"kind = '?'\nT.alloc_shared((4,), kind)", "flaot16", "float16", Code::dtype},
         }) {
        SCOPED_TRACE(slip.line);
        const auto spelt = [&](const std::string& name) {
            return kernel_file(tiles + std::string(slip.line).replace(slip.line.find('?'), 1, name));
        };
        const FrontEndResult result = read(spelt(slip.wrong));
        const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
        ASSERT_NE(error, result.diagnostics.end());
        EXPECT_EQ(error->code, slip.code);
        ASSERT_EQ(error->fixes.size(), 1) << said(result);
        EXPECT_EQ(with_edits(spelt(slip.wrong), error->fixes[0].edits), spelt(slip.right));
    }
}

TEST(Kernel, MistakesAreRefusedAtTheirLine) {
    struct Case {
        const char* lines;
        const char* start;
        const char* words;
    };
    for (const Case& wrong : std::initializer_list<Case>{
             {"T.claer(f)", "unsupported@6", "Did you mean `T.clear`"},
             {"T.call_packed('f')", "unsupported@6", "`T.call_packed` is not supported"},
             {"T.call_extern('handle', 'g', f)", "unsupported@6", "`f` is spread over the threads"},
             {"T.inc_max_nreg(100)", "resources@6", "a multiple of 8"},
             {"for i in range(2): T.thread_return()", "unsupported@6", "cannot stand in a loop"},
             {"T.copy(M, s, speed=9)", "unsupported@6", "`speed`"},
             {"T.gemm(s, s, f, mbar=s)", "unsupported@6", "`mbar`"},
             {"T.gemm(s, s[0:8, :], f)", "shape@6", "16 values along K, but `s` has 8"},
             {"T.gemm(s, s[0:8, :], f[:, 0:8])", "shape@6", "transpose_B=True"},
             {"T.gemm_sp(s[:, 0:8], T.alloc_shared((16, 1), 'uint8'), s, f)", "shape@6", "needs 16 by 2"},
             {"T.copy(A, s)", "shape@6", "(256,)"},
             {"T.reduce_sum(f, T.alloc_fragment((8,), 'float32'))", "shape@6", "(16,)"},
             {"B[0] = s[1]", "shape@6", "2 axes"},
             {"T.reshape(s, (3, 5))", "shape@6", "as many bits"},
             {"T.alloc_shared((A[0],), 'int8')", "shape@6", "read from a tensor"},
             {"T.fill(s[6:20, :], 1)", "out-of-bounds@6", "6 to 19"},
             {"s[16, 0] = 1", "out-of-bounds@6", "16 elements"},
             {"B[0] = A[0] / 2", "dtype@6", "`//`"},
             {"B[M[0, 0]] = 1", "dtype@6", "integer"},
             {"B[0] = T.reinterpret(M[0, 0], 'int32')", "dtype@6", "16 bits"},
             {"T.alloc_shared((1,), 'float17')", "dtype@6", "float16"},
             {"with T.ws(1): pass", "resources@6", "warpgroups 0 to 0"},
             {"if A[0] > 0: x = A[1]\nB[0] = x", "evaluation@7", "T.alloc_var"},
             {"kept = []\nfor i in range(4): kept.append(i)\nB[0] = kept[0]", "unsupported@7",
              "Python object"},
             {"x = 1\nif A[0]: x = 2\nB[0] = x", "unsupported@8", "line 7"},
             {"x = 0\nfor i in range(4):\n  x = x + A[i]\n  B[i] = x", "unsupported@8", "T.alloc_var"},
             {"if tx == 0:\n  T.clear(f)", "unsupported@7", "line 6"},
             {"v = T.alloc_var('int32', tx)\nfor k in range(v):\n  T.clear(f)", "unsupported@8", "line 7"},
             {"for k in range(4):\n  T.clear(f)\n  if A[tx] > 0: break", "unsupported@7", "line 6"},
             {"T.copy(M[tx, 0], s)", "unsupported@6", "differ from thread to thread"},
             {"for i in T.Parallel(4): T.gemm(s, s, f)", "unsupported@6", "inside a `T.Parallel`"},
             {"for i in T.Parallel(4): break", "unsupported@6", "no order"},
             {"for k in range(4):\n  if tx < 64:\n    T.clear(s)\n    break", "unsupported@9", "line 7"},
             {"if tx == 0:\n  T.tma_copy(M, s)\n  T.clear(f)", "unsupported@7", "line 6"},
             {"for k in T.Pipelined(4, num_stages=32): pass", "resources@6", "0 to 31"},
             {"T.reduce_sum(f, T.alloc_fragment((16,), 'bool'))", "dtype@6", "into int32"},
             {"T.reduce_abssum(f, T.alloc_fragment((16,), 'float8_e8m0fnu'))", "dtype@6", "into float32"},
             {"T.cumsum(T.alloc_shared((16,), 'bool'))", "dtype@6", "cannot hold a sum"},
             {"T.alloc_reducer((16,), 'bool')", "dtype@6", "cannot hold a sum"},
             {"if A[0]: return", "unsupported@6", "`return`"},
             {"b = T.alloc_barrier(1); T.barrier_arrive(b)\nT.sync_grid()\nT.barrier_wait(b, 0)",
              "unsupported@7", "`b` does not survive"},
             {"T.alloc_tmem((128, 128), 'float32')", "unsupported@6", "sm_100a"},
         }) {
        const std::string text = said(read(kernel_file(tiles + wrong.lines)));
        EXPECT_THAT(text, StartsWith(wrong.start)) << wrong.lines;
        EXPECT_THAT(text, HasSubstr(wrong.words));
    }
}

TEST(Kernel, ABlockHasOneTo1024Threads) {
    for (const int threads : {-32, 0, 1025}) {
        EXPECT_THAT(said(read(kernel_file("pass", threads))), StartsWith("resources@4"));
    }
}

TEST(Kernel, TheFixForAMisspeltNameCompiles) {
    std::string file = kernel_file("T.claer(B)");
    const TextEdit edit = read(file).diagnostics.at(0).fixes.at(0).edits.at(0);
    EXPECT_EQ(edit.span, (Span{first_body_line, 11, first_body_line, 16}));
    EXPECT_THAT(ir_of(read(file.replace(file.find("claer"), 5, edit.text))), HasSubstr("fill(B"));
}

TEST(Kernel, WhatIsNotActedOnIsSaid) {
    EXPECT_THAT(said(read(kernel_file(tiles + "T.copy(M, s, coalesced_width=4)")), Severity::note),
                HasSubstr("`coalesced_width`"));
    EXPECT_THAT(
        said(read(kernel_file(tiles + "T.annotate_layout({f: T.Layout(f.shape, lambda i, j: [j, i])})")),
             Severity::note),
        HasSubstr("`f`"));
    EXPECT_TRUE(read(kernel_file(tiles + "T.copy(M, s, disable_tma=False)")).diagnostics.empty());
}

// A handler that reads an argument which its signature lacks, or trusts one, would throw InternalError here.
TEST(Builtins, AnswerAnyArgumentsWithIrOrADiagnostic) {
    for (const BuiltinEntry& entry : all_builtins()) {
        const std::string_view required = entry.signature.substr(0, entry.signature.find('='));
        const auto count = std::count(required.begin(), required.end(), ',') +
                           (required == entry.signature && !required.empty() ? 1 : 0);
        for (const std::string value : {"2", "s", "M[0, 0]", "'int8'"}) {
            const std::string call = "T." + std::string(entry.name) + "(" +
                                     join(std::vector(static_cast<size_t>(count), value)) + ")";
            EXPECT_NO_THROW(read(kernel_file(tiles + "x = " + call), {.arch = Arch::sm_100a})) << call;
        }
    }
}

TEST(Builtins, HaveOneRowAndASentenceEach) {
    std::set<std::string_view> names;
    for (const BuiltinEntry& entry : all_builtins()) {
        EXPECT_TRUE(names.insert(entry.name).second) << entry.name;
        EXPECT_TRUE(entry.summary.ends_with('.')) << entry.name;
    }
    EXPECT_EQ(find_builtin("half"), find_builtin("float16"));
    EXPECT_EQ(find_builtin("claer"), nullptr);
}

std::string reference_tables() {
    std::string text;
    std::string_view topic;
    for (const BuiltinEntry& entry : all_builtins()) {
        if (std::exchange(topic, entry.topic) != entry.topic) {
            text += "\n### " + std::string(topic) + "\n\n| name | meaning |\n|---|---|\n";
        }
        const std::string arguments = entry.is_called ? "(" + std::string(entry.signature) + ")" : "";
        text += "| `T." + std::string(entry.name) + arguments + "` | " + std::string(entry.summary) + " |\n";
    }
    return text;
}

TEST(Builtins, TheManualListsThemAsTheyAre) {
    const std::string path = WARPGLASS_SOURCE_DIR "/docs/language.md";
    const std::string mark = "<!-- Generated from the builtin table. -->\n";
    std::stringstream page;
    page << std::ifstream(path).rdbuf();
    const size_t start = page.str().find(mark);
    ASSERT_NE(start, std::string::npos);
    const std::string current = page.str().substr(0, start) + mark + reference_tables();
    if (std::getenv("WARPGLASS_UPDATE_DOCS") != nullptr) {
        std::ofstream(path) << current;
        GTEST_SKIP() << "rewrote " << path;
    }
    EXPECT_TRUE(page.str() == current) << "Run this test with WARPGLASS_UPDATE_DOCS=1.";
}

}  // namespace
}  // namespace warpglass::testing_eval
