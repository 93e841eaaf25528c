// Constructs whose meaning is easy to get wrong, against values worked out here.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "core/ir/thread_walk.h"
#include "core/sim/simulator.h"
#include "tests/end_to_end/subject.h"

namespace warpglass {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr int length = 64;

// The body starts on line 6. A is read, and B is written.
Subject kernel(const std::string& body, const std::string& dtype = "int32",
               const std::string& launch = "Kernel(1, threads=64)") {
    std::string text = "import tilelang.language as T\n@T.prim_func\ndef main(A: T.Tensor((64,), '" + dtype +
                       "'), B: T.Tensor((64,), '" + dtype +
                       "'), Flags: T.Tensor((64,), 'int32')):\n  with T." + launch +
                       " as block:\n    tx = T.get_thread_binding()\n    ";
    for (const char letter : body) {
        text += letter == '\n' ? "\n    " : std::string(1, letter);
    }
    return {text + "\n", {.arch = Arch::sm_90a}};
}

Values each(const std::function<double(int)>& value_at) {
    Values values(length);
    for (int at = 0; at < length; ++at) {
        values[at] = value_at(at);
    }
    return values;
}

Inputs given(const std::function<double(int)>& value_at) {
    return {{"A", tensor_of({length}, each(value_at))},
            {"B", tensor_of({length}, Values(length))},
            {"Flags", tensor_of({length}, Values(length))}};
}

// Of the integers from `first` to `last`.
int sum(int first, int last) {
    return (first + last) * (last - first + 1) / 2;
}

struct Meaning {
    std::string name;
    std::string body;
    int (*wanted)(int);  // B[i], where A[i] is i
    bool tilelang_differs = false;
    std::string launch = "Kernel(1, threads=64)";
};

void PrintTo(const Meaning& meaning, std::ostream* out) {
    *out << meaning.name;
}

class Constructs : public testing::TestWithParam<Meaning> {};

TEST_P(Constructs, GiveTheirValuesAndWarnWhereTileLangDoesNot) {
    const Subject subject = kernel(GetParam().body, "int32", GetParam().launch);
    EXPECT_TRUE(subject.gives(given([](int i) { return i; }), "B", each(GetParam().wanted)));
    EXPECT_EQ(
        find_diagnostic(subject.compiled().diagnostics, Code::portability, Severity::warning) != nullptr,
        GetParam().tilelang_differs);
}

std::vector<Meaning> intrinsic_meanings() {
    return {
        {"TheFirstSetBit", "B[tx] = T.__ffs(A[tx]) + 100 * T.__ffs(T.int64(A[tx]) << 40)",
         [](int i) { return i == 0 ? 0 : (101 * (std::countr_zero(static_cast<unsigned>(i)) + 1)) + 4000; }},
        {"TheNthSetBit", "B[tx] = T.int32(T.__fns(0xAAAAAAAA, 9, A[tx] - 32))",
         [](int i) { return i < 27 || i > 44 ? -1
                            : i == 32        ? 9
                                             : 9 + (2 * (i < 32 ? i - 31 : i - 33)); }},
        {"LanesThatMatch", "B[tx] = T.int32(T.match_any_sync(-(A[tx] // 4)))",
         [](int i) { return 15 << (i % 32 / 4 * 4); }},
        {"AWarpThatMatches", "B[tx] = T.int32(T.match_all_sync(T.float32(A[tx] // 40)))",
         [](int i) { return i < 32 ? -1 : 0; }},
        {"ActiveLanesUnderIndexAndData",
         "if tx % 32 < 8:\n  if A[tx] % 2 == 1:\n    B[tx] = T.activemask()\n  else:\n    B[tx] = "
         "T.activemask() + 256",
         [](int i) { return i % 32 >= 8  ? 0
                            : i % 2 == 1 ? 0xAA
                                         : 0x155; }},
        {"AFusedProductIsNotRounded",
         "x = T.float32(A[tx] * 2 + 4097)\nB[tx] = T.fma(x, x, -T.ieee_mul(x, x))", [](int) { return 1; }},
        {"PowersOfTwoBeyondTheDtype",
         "B[tx] = T.ldexp(T.ldexp(T.float32(A[tx]), -149), 150) + T.ldexp(T.ldexp(T.float64(A[tx]), -1074), "
         "1076)",
         [](int i) { return 6 * i; }},
        {"OtherNames", "B[tx] = T.Min(T.Max(T.fabs(A[tx] - 30), 2), 9)",
         [](int i) { return std::clamp(std::abs(i - 30), 2, 9); }},
        {"WordsThroughADeclaredBuffer",
         "s = T.decl_buffer((128,), 'int16', scope='shared')\nw = T.decl_buffer((64,), 'int32', "
         "data=s.data)\n"
         "if tx < 16:\n  T.sts128(s[120 - tx * 8], T.ldg128(A[tx * 4], pred=tx > 0))\nT.sync_threads()\n"
         "if tx < 32:\n  T.stg64(B[tx * 2], T.lds64(w[tx * 2]))",
         [](int i) { return i >= 60 ? 0 : 60 - (i / 4 * 4) + (i % 4); }},
    };
}

INSTANTIATE_TEST_SUITE_P(Intrinsics, Constructs, testing::ValuesIn(intrinsic_meanings()),
                         [](const auto& each) { return each.param.name; });

TEST(ActiveLanes, AreRefusedInALoopThatLanesLeaveAtDifferentTimes) {
    EXPECT_THAT(
        all_messages(kernel("for k in T.serial(tx):\n  B[tx] = T.activemask()").compiled().diagnostics),
        HasSubstr("Lanes leave this loop at different times"));
}

std::vector<Meaning> scalar_meanings() {
    return {
        {"NegativeIndices", "B[-1 - tx] = A[tx] + A[-2]", [](int i) { return 63 - i + 62; }},
        {"AnIndexThatMayBeNegativeIsMasked", "B[tx] = A[tx - 2]", [](int i) { return std::max(i - 2, 0); }},
        {"ANegativeSlice", "T.copy(A[-8:-4], B[0:4])", [](int i) { return i < 4 ? 56 + i : 0; }},
        {"ASliceWithOneNegativeEnd", "T.copy(A[60:-1], B[0:3])", [](int i) { return i < 3 ? 60 + i : 0; },
         true},
        {"AHalo", "s = T.alloc_shared((64,), 'int32')\nT.copy(A[-2], s)\nT.copy(s, B)",
         [](int i) { return std::max(i - 2, 0); }, true},
        {"ANamedByteWraps", "up = T.cast(A[tx], 'int8') << 4\nB[tx] = up >> 4",
         [](int i) { return (i % 16 ^ 8) - 8; }},
        {"ANameForANamedByteStaysWide",
         "byte = T.cast(A[tx], 'uint8')\nhigh = byte << 8\nB[tx] = high | byte",
         [](int i) { return i * 257; }},
        {"AComplementIsNegative", "B[tx] = A[~tx] + A[tx % -8 - 1] * 0", [](int i) { return 63 - i; }},
        {"TwoConditionsProveAnIndexNegative",
         "for k in T.serial(8):\n  if tx < 4 and k < 1:\n    B[tx] = A[tx + k - 4]",
         [](int i) { return i < 4 ? 60 + i : 0; }},
        {"ANameIsResetInEachIteration",
         "at = 0\nB[tx] = at\nfor _ in T.serial(4):\n  at = 0\n  for step in [1, 2]:\n    B[tx] += at\n    "
         "at += step",
         [](int) { return 4; }},
        {"LanesThatDataKeepsAwayAreNotWaitedFor",
         "s = T.alloc_shared((64,), 'int32')\nif A[tx] < 40:\n  s[tx] = A[tx]\n  T.sync_warp()\n  B[tx] = "
         "s[tx ^ 1]",
         [](int i) { return i < 40 ? i ^ 1 : 0; }},
        {"AShiftByAByteWraps", "B[tx] = T.cast(A[tx], 'int8') << T.int8(4) >> T.int8(4)",
         [](int i) { return ((i % 16) ^ 8) - 8; }, true},
        {"AProductOfBytesIsWidenedWhole", "byte = T.cast(A[tx], 'int8')\nB[tx] = byte * byte",
         [](int i) { return i * i; }},
        {"ACastToItsOwnDtypeWraps", "byte = T.cast(A[tx], 'uint8')\nB[tx] = T.cast(byte * byte, 'uint8')",
         [](int i) { return i * i % 256; }, true},
        {"ACastChangesASign", "B[tx] = T.cast(A[tx] * 4 & 255, 'int8') < 0", [](int i) { return i / 32; },
         true},
        {"ANamedCastChangesASign", "byte = T.cast(A[tx] * 4 & 255, 'int8')\nB[tx] = byte < 0",
         [](int i) { return i / 32; }},
    };
}

std::vector<Meaning> collective_meanings() {
    return {
        {"AnArrayThatAllThreadsHoldIsAddedOnce",
         "own = T.alloc_local((2,), 'int32')\nT.copy(A[4:6], own)\nT.atomic_add(B[0:2], own)",
         [](int i) { return i < 2 ? 4 + i : 0; }},
        {"EachThreadAddsAnArrayOfItsOwn",
         "own = T.alloc_local((2,), 'int32')\nT.fill(own, A[tx])\nT.atomic_add(B[0:2], own)",
         [](int i) { return i < 2 ? sum(0, 63) : 0; }, true},
        {"WarpsLoopOnTheirOwn",
         "s = T.alloc_shared((64,), 'int32')\nheld = T.alloc_var('int32', A[tx])\nfor _ in T.serial(tx // 32 "
         "+ 1):\n"
         "  s[tx] = held\n  T.sync_warp()\n  held = s[tx // 32 * 32 + (tx + 1) % 32]\n  T.sync_warp()\nB[tx] "
         "= held",
         [](int i) { return (i / 32 * 32) + ((i + (i / 32) + 1) % 32); }},
        {"AShuffleUnderItsMask", "if tx % 32 < 16:\n  B[tx] = T.shfl_xor(A[tx], 1, mask=0xFFFF)",
         [](int i) { return i % 32 < 16 ? i ^ 1 : 0; }},
        {"AShuffleWithLanesMissing", "if tx % 32 < 16:\n  B[tx] = T.shfl_xor(A[tx], 1)",
         [](int i) { return i % 32 < 16 ? i ^ 1 : 0; }, true},
        {"AShortWarpIsReduced", "B[tx] = T.warp_reduce_sum(A[tx])",
         [](int i) { return i < 32 ? sum(0, 31) : static_cast<int>(i < 40) * sum(32, 39); }, true,
         "Kernel(1, threads=40)"},
        {"ManyIterationsUpdateOneElement",
         "f = T.alloc_fragment((4,), 'int32')\nT.fill(f, 1)\nfor i, j in T.Parallel(4, 16):\n"
         "  f[i] = f[i] + A[i * 16 + j]\nT.copy(f, B[0:4])",
         [](int i) { return i < 4 ? 1 + sum(i * 16, (i * 16) + 15) : 0; }},
        {"ManyThreadsUpdateOneElement",
         "f, g = T.alloc_fragment((4,), 'int32'), T.alloc_fragment((4, 16), 'int32')\nT.fill(f, 1)\n"
         "T.copy(T.reshape(A, (4, 16)), g)\nfor i, j in T.Parallel(4, 16):\n  f[i] += g[i, j]\nT.copy(f, "
         "B[0:4])",
         [](int i) { return i < 4 ? 1 + sum(i * 16, (i * 16) + 15) : 0; }, true},
        {"AWarpArrivesAndThenWaits",
         "s = T.alloc_shared((32,), 'int32')\nif tx < 32:\n  T.named_barrier_arrive(1, 64)\n  "
         "T.sync_threads(1, 64)\n"
         "  s[tx] = A[tx]\n  T.named_barrier_arrive(2, 64)\nelse:\n  T.sync_threads(2, 64)\n  B[tx] = s[63 - "
         "tx]",
         [](int i) { return i < 32 ? 0 : 63 - i; }},
        {"AStepFromData", "for i in T.serial(0, 8, A[tx] % 3 + 1):\n  B[tx] += i",
         [](int i) { return std::array{28, 12, 9}.at(i % 3); }},
        {"TheRankInATallCluster", "B[block[1] * 2 + block[0]] = T.block_rank_in_cluster()",
         [](int i) { return i < 8 ? i / 2 % 2 : 0; }, false,
         "ClusterKernel(2, 4, threads=1, cluster_dims=(1, 2, 1))"},
        {"ATransposeOfABatch",
         "s, t = T.alloc_shared((2, 4, 8), 'int32'), T.alloc_shared((2, 8, 4), 'int32')\n"
         "T.copy(T.reshape(A, (2, 4, 8)), s)\nT.transpose(s, t)\nT.copy(t, T.reshape(B, (2, 8, 4)))",
         [](int i) { return (i / 32 * 32) + (i % 4 * 8) + (i % 32 / 4); }},
        {"ALoopForEachPlaneOfThreads",
         "for i in T.Parallel(32):\n  B[T.get_thread_binding(1) * 32 + i] = A[i]",
         [](int i) { return i % 32; }, false, "Kernel(1, threads=(32, 2))"},
        {"AnAtomicUnderAGuardGivesItsResult",
         "s = T.alloc_shared((64,), 'int32')\nT.copy(A, s)\nif tx < 40:\n"
         "  old = T.atomic_add(s[63 - tx], 1, return_prev=True)\n  B[tx] = old",
         [](int i) { return i < 40 ? 63 - i : 0; }},
        {"AGridSyncAfterPipelinedLoads",
         "s = T.alloc_shared((32,), 'int32')\nfor k in T.Pipelined(1, num_stages=2):\n  T.copy(A[block * "
         "32], s)\n"
         "  T.copy(s, Flags[block * 32])\nT.sync_grid()\nB[block * 32 + tx] = Flags[63 - block * 32 - tx]",
         [](int i) { return 63 - i; }, true, "Kernel(2, threads=32)"},
        {"ACeilingByANegativeDivisor", "B[tx] = T.ceildiv(A[tx], -4)", [](int i) { return -(i / 4); }, true},
    };
}

INSTANTIATE_TEST_SUITE_P(Scalar, Constructs, testing::ValuesIn(scalar_meanings()),
                         [](const auto& test) { return test.param.name; });
INSTANTIATE_TEST_SUITE_P(Collective, Constructs, testing::ValuesIn(collective_meanings()),
                         [](const auto& test) { return test.param.name; });

TEST(Meaning, WhatHasNoneIsRefusedWithAFix) {
    for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
             {"x = A[tx]\nif x < 0:\n  x = 0\nB[tx] = x", "T.alloc_var"},
             {"t = A\nif block == 0:\n  t = Flags\nB[tx] = t[tx]", "for each choice"},
             {"a, b = A, Flags\nfor _ in T.serial(3):\n  a[tx] = b[tx]\n  a, b = b, a", "already used `a`"},
             {"for i in T.Parallel(8):\n  B[tx % 8 * 8 + i] = 1", "thread"},
             {"T.atomic_add(B[0:2], A[tx:tx + 2])", "write a loop over the elements"},
             {"T.atomic_add(B, A[tx])", "differ from thread to thread"},
             {"last = None\nfor k in T.serial(3):\n  B[tx] += 1 if last is None else last\n  last = A[k]",
              "already used `last`"},
             {"for k in T.serial(4):\n  found = 1\n  if A[tx] == k:\n    break\n  found = 0\nB[tx] = found",
              "`found`"},
             {"x = 0\nif A[tx] > 0:\n  x = 0\n  x = 1\nB[tx] = x", "T.alloc_var"},
             {"x = 0\nif A[tx] > 0:\n  del x\n  x = 1\nB[tx] = x", "deletes `x`"},
             {"row = T.alloc_var('int32', tx % 8)\nfor i in T.Parallel(8):\n  B[row * 8 + i] = 1",
              "both the thread"},
             {"T.atomic_store(B[0], 1, 'acquire')", "release"},
             {"T.tvm_storage_sync('global')", "`shared` or `warp`"},
         }) {
        const Report report = kernel(body).compiled();
        EXPECT_FALSE(report.ok()) << body;
        EXPECT_THAT(all_messages(report.diagnostics), HasSubstr(message)) << body;
    }
}

TEST(Meaning, SubnormalValuesAreKept) {
    const auto tiny = [](int i) { return std::ldexp(1.0, -128 - (i % 10 * 2)); };
    EXPECT_TRUE(kernel("T.atomic_add(B[tx], A[tx])", "float32").gives(given(tiny), "B", each(tiny)));
    const std::string beside_a_gemm =
        "s, f = T.alloc_shared((64, 64), 'float16'), T.alloc_fragment((64, 64), 'float32')\nT.clear(s)\n"
        "T.gemm(s, s, f, clear_accum=True)\nfor i, j in T.Parallel(64, 64):\n  if j == 0:\n"
        "    B[i] = T.exp2(f[i, j] + A[i])";
    EXPECT_TRUE(kernel(beside_a_gemm, "float32", "Kernel(1, threads=128)")
                    .gives(given([](int i) { return -128 - (i % 10 * 2); }), "B", each(tiny)));
}

TEST(Meaning, RoundingModesAreFollowed) {
    const std::string body = "B[tx] = T.ieee_add(A[tx], T.float32(2.0 ** -30), 'MODE')";
    const auto plus_or_minus_one = [](int i) { return (i % 2 * 2) - 1; };
    const double above_minus_one = -1 + 0x1p-24;
    for (const auto& [mode, odd, even] : {std::tuple{"rn", 1.0, -1.0},
                                          {"rz", 1.0, above_minus_one},
                                          {"ru", 1 + 0x1p-23, above_minus_one},
                                          {"rd", 1.0, -1.0}}) {
        const Values wanted = each([odd = odd, even = even](int i) { return i % 2 == 1 ? odd : even; });
        EXPECT_TRUE(kernel(std::string(body).replace(body.find("MODE"), 4, mode), "float32")
                        .gives(given(plus_or_minus_one), "B", wanted))
            << mode;
    }
}

TEST(Meaning, AReciprocalRootIsRoundedOnce) {
    const Values wanted = each([](int i) { return static_cast<float>(1 / std::sqrt(i + 1.0L)); });
    EXPECT_TRUE(kernel("B[tx] = T.ieee_frsqrt(A[tx])", "float32")
                    .gives(given([](int i) { return i + 1; }), "B", wanted));
}

TEST(Meaning, AReductionKeepsANaNWhereAsked) {
    const Inputs inputs = given([](int i) { return i == 21 ? std::nan("") : i; });
    for (const std::string option :
         {"nan_propagate=True", "annotations={'nan_propagate': True}", "clear=True"}) {
        const Subject subject = kernel(
            "f, top = T.alloc_fragment((4, 16), 'float16'), T.alloc_fragment((4,), 'float16')\n"
            "T.copy(T.reshape(A, (4, 16)), f)\nT.reduce_max(f, top, dim=1, " +
                option + ")\nfor i in T.Parallel(4):\n  B[i] = T.if_then_else(T.isnan(top[i]), -1, top[i])",
            "float16");
        Values wanted = each([](int i) { return i < 4 ? (i * 16) + 15 : 0; });
        wanted[1] = option == "clear=True" ? wanted[1] : -1;
        EXPECT_TRUE(subject.gives(inputs, "B", wanted)) << option;
    }
}

TEST(Meaning, OnlyAReleaseAndAnAcquireOrderTwoBlocks) {
    for (const std::string store : {"relaxed", "release", "seq_cst"}) {
        for (const std::string load : {"relaxed", "acquire", "seq_cst"}) {
            const Subject subject = kernel(
                "if block > 0:\n  while T.atomic_load(Flags[block - 1], '" + load + "') == 0:\n    pass\n" +
                    "B[block] = A[block] + B[block - 1]\nT.atomic_store(Flags[block], 1, '" + store + "')",
                "int32", "Kernel(8, threads=1)");
            const Inputs inputs = given([](int i) { return i; });
            if (store == "relaxed" || load == "relaxed") {
                EXPECT_THAT(all_messages(subject.simulate(inputs).diagnostics), HasSubstr("error race"));
            } else {
                EXPECT_TRUE(subject.gives(inputs, "B", each([](int i) { return i < 8 ? sum(0, i) : 0; })));
            }
            EXPECT_EQ(subject.compiled().cuda.text.find("fence.sc") != std::string::npos,
                      store == "seq_cst" || load == "seq_cst");
        }
    }
}

TEST(Meaning, AnAcquireWhoseValueIsIgnoredOrdersNothing) {
    const Subject subject = kernel(
        "T.atomic_load(Flags[block - 1], 'acquire')\nB[block] = B[block - 1] + "
        "1\nT.atomic_store(Flags[block], 1, 'release')",
        "int32", "Kernel(4, threads=1)");
    EXPECT_THAT(all_messages(subject.simulate().diagnostics), HasSubstr("error race"));
}

TEST(Meaning, AnIndexThatIsNegativeOnlyInAGridOfOneIsSuspicious) {
    EXPECT_THAT(all_messages(kernel("B[tx] = A[block * 64 - 1]").compiled().diagnostics),
                HasSubstr("has one block"));
    EXPECT_EQ(all_messages(kernel("B[tx] = A[-1 - block]").compiled().diagnostics), "");
}

TEST(Meaning, AReadInAConditionIsFencedBeforeTheStageIsReleased) {
    const Subject subject = kernel(
        "s, full, free = T.alloc_shared((64,), 'int32'), T.alloc_barrier(1), T.alloc_barrier(32)\n"
        "if tx == 32:\n  for k in T.serial(2):\n    T.barrier_wait(free, 1 - k)\n    T.tma_copy(A, s, "
        "barrier=full)\n"
        "    T.barrier_arrive(full)\nif tx < 32:\n  for k in T.serial(2):\n    T.barrier_wait(full, k)\n"
        "    if s[tx] >= 0:\n      B[tx] += 1\n      T.sync_warp(0xFFFFFFFF)\n    T.barrier_arrive(free)");
    EXPECT_THAT(subject.compiled().cuda.text, HasSubstr("cp.async.bulk.tensor"));
    EXPECT_TRUE(
        subject.gives(given([](int i) { return i; }), "B", each([](int i) { return i < 32 ? 2 : 0; })));
}

TEST(Meaning, BlocksRaceOnOneNibbleButNotOnItsNeighbour) {
    for (const auto& [body, races] : {std::pair{"B[block] = A[block] + B[block]", false},
                                      {"B[0] = 3", false},
                                      {"B[0] = block + 1", true},
                                      {"B[block] = B[1 - block]", true}}) {
        const RunReport run = kernel(body, "uint4", "Kernel(2, threads=1)").simulate();
        EXPECT_EQ(find_diagnostic(run.diagnostics, Code::race, Severity::error) != nullptr, races) << body;
    }
}

TEST(Meaning, ARaceOnABufferOfOursIsNoAdviceToTheAuthor) {
    const Report report = kernel("B[tx] = T.syncthreads_count(A[tx] > 0)").compiled();
    LaunchPlan plan = report.plan.value();
    thread::change_each_statement(plan.launches[0].variants[0].kernel.body, [](thread::Statement& statement) {
        if (std::holds_alternative<thread::Barrier>(statement.node)) {
            statement.node = thread::Step{};
        }
    });
    std::vector<Tensor> tensors(plan.tensors.size(), zeros(DType::int32, {length}));
    const std::string said = all_messages(simulate(plan, bind_plan(plan, {}), tensors, {}).diagnostics);
    EXPECT_THAT(said, HasSubstr("error internal"));
    EXPECT_THAT(said, Not(HasSubstr("error race")));
}

}  // namespace
}  // namespace warpglass
