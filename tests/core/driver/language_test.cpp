// What the front end rewrites into simpler statements, run by the reference against values worked out here.
#include <algorithm>
#include <cmath>

#include "core/sim/reference/reference.h"
#include "tests/core/eval/kernel_text.h"

namespace warpglass::testing_eval {
namespace {

using ::testing::ElementsAre;

// The first tensor holds 0, 1, 2 and so on; the second starts as zeros, and its first elements are the
// result.
std::vector<int64_t> run_file(const std::string& file, int count) {
    const FrontEndResult result = read(file);
    if (!result.program) {
        ADD_FAILURE() << said(result);
        return {};
    }
    std::vector<Tensor> tensors;
    for (const BufferRef& tensor : result.program->tensors) {
        tensors.push_back(zeros(tensor->dtype, static_shape(*tensor)));
    }
    for (int64_t index = 0; index < element_count(tensors[0].shape); ++index) {
        store_element(tensors[0].bytes.data(), tensors[0].dtype, index,
                      from_integer(index, tensors[0].dtype));
    }
    const Reference reference(*result.program, result.scalar_values, tensors, {});
    EXPECT_FALSE(reference.fault()) << render(reference.fault()->message);
    reference.copy_results(tensors);
    std::vector<int64_t> values;
    for (int index = 0; index < count; ++index) {
        values.push_back(static_cast<int64_t>(value_of(tensors[1], index)));
    }
    return values;
}

std::vector<int64_t> run_body(const std::string& body, int count, int threads = 1, int blocks = 1) {
    return run_file(kernel_file("tx = T.get_thread_binding()\n" + body, threads, blocks), count);
}

TEST(Language, TupleAssignmentReadsBeforeItStores) {
    EXPECT_THAT(run_body("B[0], B[1] = 1, 2\nB[0], B[1] = B[1], B[0]\nv = T.alloc_var('int32', 5)\nold = "
                         "v\nv += 1\nB[2], B[3] = old, v",
                         4),
                ElementsAre(2, 1, 5, 6));
}

TEST(Language, MacrosTakeValuesUnlessTheyAskForReferences) {
    EXPECT_THAT(run_body("@T.macro\ndef move(to: T.Ref, value):\n  to = 7\n  return value\nB[0] = 3\nB[1] = "
                         "move(B[0], B[0])",
                         2),
                ElementsAre(7, 3));
}

TEST(Language, BreakAndContinueMeanWhatTheyDoInPython) {
    EXPECT_THAT(run_body("for i in range(9):\n  if A[i] % 2: continue\n  if A[i] > 5: break\n  B[0] += i", 1),
                ElementsAre(6));
    EXPECT_THAT(run_body("for i in range(6):\n  if A[i] > 1:\n    if A[i] < 4: continue\n    B[1] += 1\n  if "
                         "A[i] == 5: continue\n  B[0] += i",
                         2),
                ElementsAre(5, 2));
    EXPECT_THAT(run_body("for i in T.Parallel(4):\n  if A[i] == 2: continue\n  B[i] = 1", 4, 32),
                ElementsAre(1, 1, 0, 1));
    EXPECT_THAT(run_body("while True:\n  B[0] += 3\n  if B[0] > 7: break", 1), ElementsAre(9));
}

TEST(Language, AnEffectHappensOnceAndOnlyOnTheSideTaken) {
    const std::string take = "T.atomic_add(B[0], 1, return_prev=True)";
    EXPECT_THAT(run_body("t = " + take + "\nB[1] = t + t + 5", 2), ElementsAre(1, 5));
    EXPECT_THAT(
        run_body("B[1] = T.if_then_else(A[0] > 0, " + take + ", 9)\nB[2] = A[0] > 0 and " + take + " == 0",
                 3),
        ElementsAre(0, 9, 0));
    EXPECT_THAT(run_body("while " + take + " < 3: B[1] += 1", 2), ElementsAre(4, 3));
}

TEST(Language, CeildivIsTheTrueCeiling) {
    EXPECT_THAT(run_body("B[0] = T.ceildiv(A[7], -A[3])\nB[1] = T.ceildiv(-A[7], 3)\nB[2] = T.ceildiv(A[0] + "
                         "2147483647, 128)\nB[3] = T.ceildiv(7, -3)",
                         4),
                ElementsAre(-2, -2, 16777216, -2));
}

TEST(Language, RunTimeExtentsAreCoveredExactly) {
    EXPECT_THAT(run_body("for i in T.Parallel(A[70]): T.atomic_add(B[0], 1)", 1, 32), ElementsAre(70));
    EXPECT_THAT(run_body("T.copy(A[5:5 + A[3]], B[0:A[3]])", 4, 32), ElementsAre(5, 6, 7, 0));
}

TEST(Language, ATileIsAddedAtomically) {
    EXPECT_THAT(
        run_body("f = T.alloc_fragment((3,), 'int32')\nT.copy(A[1], f)\nT.atomic_add(B[1], f)", 5, 32, 2),
        ElementsAre(0, 2, 4, 6, 0));
}

TEST(Language, ReducersCountEachUpdateOnce) {
    EXPECT_THAT(
        run_body("r = T.alloc_reducer(2, 'int32', replication='all')\nT.fill(r, 100)\nfor k in range(2):\n  "
                 "for i, j in T.Parallel(2, 4): r[i] += A[i * 4 + j]\nT.finalize_reducer(r)\nT.copy(r, B[0])",
                 2, 32),
        ElementsAre(112, 144));
    EXPECT_THAT(
        run_body(
            "r = T.alloc_reducer(2, 'int32', 'max')\nd = T.alloc_fragment(2, 'int32')\nT.reducer_init(r)\n"
            "for i, j, k in T.Parallel(3, 2, 4):\n  if k < 3: T.reducer_update(r[j], A[i * 8 + j * 4 + "
            "k])\nT.finalize_reducer(r, d)\nT.copy(d, B[0])",
            2, 32),
        ElementsAre(18, 22));
}

TEST(Language, APersistentLoopVisitsEachTileOnce) {
    const std::vector<int64_t> counts = run_body(
        "for y, x in T.Persistent([3, 5], 4, block, group_size=2): T.atomic_add(B[y * 5 + x], 1)", 16, 1, 4);
    EXPECT_EQ(std::count(counts.begin(), counts.begin() + 15, 1), 15);
    EXPECT_EQ(counts.at(15), 0);
}

TEST(Language, TransposeAndTensorLayouts) {
    EXPECT_THAT(run_body("T.transpose(T.reshape(A, (16, 16)), T.reshape(B, (16, 16)))", 3, 32),
                ElementsAre(0, 16, 32));
    EXPECT_THAT(
        run_body("T.annotate_layout({B: T.Layout(B.shape, lambda i: [i % 2, i // 2])})\nT.copy(A, B)", 3, 32),
        ElementsAre(0, 2, 4));
}

TEST(Language, Im2colGathersPaddedPatches) {
    // The image is 8 by 8 with 4 channels; with stride 2, output pixel 5 is centred on (2, 2) and pixel 0 on
    // (0, 0).
    const std::vector<int64_t> patches =
        run_body("T.im2col(T.reshape(A, (1, 8, 8, 4)), T.reshape(B, (8, 32)), 0, 0, 3, 2, 1, 1)", 256, 32);
    for (int column = 0; column < 32; ++column) {
        const int y = (column / 12) - 1;
        const int x = (column / 4 % 3) - 1;
        EXPECT_EQ(patches.at(column), y < 0 || x < 0 ? 0 : (((y * 8) + x) * 4) + (column % 4));
        EXPECT_EQ(patches.at((5 * 32) + column), ((((y + 2) * 8) + x + 2) * 4) + (column % 4));
    }
}

TEST(Language, WarpsExchangeValues) {
    EXPECT_THAT(run_body("B[tx] = T.shfl_down(tx, 1, width=4)", 5, 32), ElementsAre(1, 2, 3, 3, 5));
    EXPECT_THAT(run_body("B[tx] = T.warp_reduce_sum(tx)", 1, 32), ElementsAre(496));
    EXPECT_THAT(run_body("B[tx] = T.ballot(tx == 1 or tx == 4)", 1, 32), ElementsAre(18));
    EXPECT_THAT(run_body("with T.attr(T.comm_reducer(lambda a, b: a + b, [0]), 'reduce_scope', 0):\n  "
                         "T.tvm_thread_allreduce(1, A[tx], True, B[tx], tx)",
                         2, 48),
                ElementsAre(1128, 1128));
}

TEST(Language, AGridSyncOrdersAllBlocks) {
    EXPECT_THAT(
        run_body(
            "v = T.alloc_var('int32', 10)\nB[4 + block] = block\nT.sync_grid()\nB[block] = B[7 - block] + v",
            4, 1, 4),
        ElementsAre(13, 12, 11, 10));
}

TEST(Language, BranchesAndReturnsMayBeSpeltAsCalls) {
    EXPECT_THAT(run_body("if tx == 3: T.thread_return()\nwith T.If(A[tx] < 2):\n  with T.Then(): B[tx] = 5\n "
                         " with T.Else(): B[tx] = 6",
                         4, 4),
                ElementsAre(5, 5, 6, 0));
}

TEST(Language, ASchedulerWalksDownTileGroups) {
    EXPECT_THAT(
        run_body("s = T.PersistentTileScheduler(2, 3, 2, swizzle_size=2)\ns.init(block)\nwhile s.valid():\n  "
                 "B[s.m_idx * 3 + s.n_idx] = s.current_iter * 10 + block\n  s.next_tile()",
                 6, 1, 2),
        ElementsAre(0, 1, 20, 10, 11, 21));
}

TEST(Language, ABlockCountsItsThreads) {
    EXPECT_THAT(run_body("B[0] = T.syncthreads_count(tx % 3 == 0)\nB[1] = T.syncthreads_or(tx == 40)\nB[2] = "
                         "T.syncthreads_and(tx > 0)",
                         3, 64),
                ElementsAre(22, 1, 0));
}

TEST(Language, DerivedMathsGivesKnownValues) {
    EXPECT_THAT(run_body("x = T.float32(A[2])\nB[0] = T.sinh(x) * 1000\nB[1] = T.cosh(-x) * 1000\nB[2] = "
                         "T.fmod(-7.0, x)\nB[3] = T.ieee_sub(T.ieee_mul(x, 5.0), T.ieee_add(x, 1.0))",
                         4),
                ElementsAre(3626, 3762, -1, 7));
}

TEST(Language, InverseFunctionsAgreeWithTheCLibrary) {
    const std::vector<std::pair<std::string, double>> cases{{"atan(x)", std::atan(0.75)},
                                                            {"atan(-40 * x)", std::atan(-30.0)},
                                                            {"asin(-x)", std::asin(-0.75)},
                                                            {"acos(-x)", std::acos(-0.75)},
                                                            {"atan2(-x, -2.0)", std::atan2(-0.75, -2.0)},
                                                            {"atan2(0.0, x - x)", 0},
                                                            {"hypot(x, -1.0)", 1.25},
                                                            {"asinh(-x)", std::asinh(-0.75)},
                                                            {"acosh(4 * x)", std::acosh(3.0)},
                                                            {"atanh(x)", std::atanh(0.75)}};
    for (const auto& [call, expected] : cases) {
        const std::vector<int64_t> got =
            run_body("x = T.float32(A[3]) / 4\nB[0] = T." + call + " * 2**24", 1);
        EXPECT_NEAR(static_cast<double>(got.at(0)), expected * 0x1p24, 8) << call;
    }
}

TEST(Language, AtomicLoadsSeeAtomicStores) {
    EXPECT_THAT(run_body("T.atomic_store(B[0], 4, 'release')\nB[1] = T.atomic_load(B[0], 'acquire') + 1", 2),
                ElementsAre(4, 5));
}

// The published answer of Philox4x32-10 for a zero counter and key.
TEST(Language, PhiloxGivesItsKnownAnswer) {
    EXPECT_THAT(run_body("T.rng_init(0)\nfor i in range(4): B[i] = T.rng_rand() >> 8", 4),
                ElementsAre(0x6627e8, 0xe169c5, 0xbc57ac, 0x9b00db));
}

TEST(Language, ThreadsDrawForAParallelLoopInTurn) {
    const auto drawn =
        run_body("T.rng_init(0, 0)\nfor i, j in T.Parallel(3, 3): B[i * 3 + j] = T.rng_rand() >> 8", 10, 4);
    EXPECT_THAT(drawn, ElementsAre(0x6627e8, 0x6627e8, 0x6627e8, 0x6627e8, 0xe169c5, 0xe169c5, 0xe169c5,
                                   0xe169c5, 0xbc57ac, 0));
}

}  // namespace
}  // namespace warpglass::testing_eval
