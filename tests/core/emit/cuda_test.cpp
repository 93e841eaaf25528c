// The text of emitted CUDA. tests/probes compiles it, and tests/gpu checks what it computes.
#include "core/emit/cuda.h"

#include <gmock/gmock.h>

#include "core/emit/expressions.h"
#include "core/emit/page.h"
#include "core/ir/index.h"

namespace warpglass::emit {
namespace {

using testing::HasSubstr;
using testing::Not;
using thread::Statement;

class Printing : public testing::Test {
protected:
    Expr named(const Var& variable) {
        printer.names.bind(variable.get(), variable->name);
        variables.push_back(variable);
        return use(variable);
    }
    std::string text(const Expr& expr) { return printer.print(expr).text; }

    Prelude prelude{target_of(Arch::sm_90a)};
    Expressions printer{prelude};
    std::vector<Var> variables;
    Expr i = named(make_index("i", 128));
    Expr j = named(make_index("j", 64));
    Expr n = named(make_variable("n", DType::int32));
    Expr x = named(make_variable("x", DType::float32));
};

TEST_F(Printing, BoundedIndicesUsePlainOperators) {
    EXPECT_EQ(text(i * 64 + j + (-3)), "i * 64 + j - 3");
    EXPECT_EQ(text((i + j) * 3 / 5), "(i + j) * 3 / 5");
    EXPECT_EQ(text(i - (j - i)), "i - (j - i)");
    EXPECT_EQ(text(i / 32 * 16 + i % 4), "(i >> 5) * 16 + (i & 3)");
    EXPECT_EQ(text(equal(i % 2, 0)), "(i & 1) == 0");
    EXPECT_EQ(text(select(both(less(i, j), less(j, 9)), i, j) + 1), "(i < j && j < 9 ? i : j) + 1");
    EXPECT_EQ(prelude.text(), "");
}

TEST_F(Printing, WhatCLeavesUndefinedIsSpeltOut) {
    EXPECT_EQ(text(n * 3 + i), "(int)((unsigned)n * 3 + i)");
    EXPECT_EQ(text(n / 3), "floor_divide<int>(n, 3)");
    EXPECT_EQ(text(operation(Op::floor_modulo, {i, j})), "floor_modulo<int>(i, j)");
    EXPECT_EQ(text(operation(Op::shift_left, {i, j})), "shift_left<int>(i, j)");
    EXPECT_EQ(text(cast(x, DType::int8)), "(i8)float_to_int(x)");
    EXPECT_EQ(text(cast(n, DType::int4)), "sign_extend<4>(n)");
    EXPECT_EQ(text(operation(Op::negate, {named(make_variable("s", DType::int16))})),
              "wrap_i16(0 - (unsigned)s)");
}

TEST_F(Printing, FloatsRoundOnceAfterEachOperation) {
    EXPECT_EQ(text(operation(Op::add, {operation(Op::multiply, {x, x}), x})), "multiply(x, x) + x");
    EXPECT_EQ(text(cast(i, DType::bfloat16)), "to_bf16((float)i)");
    EXPECT_EQ(text(cast(n, DType::bfloat16)), "to_bf16(odd_float_of_i64(n))");
    EXPECT_EQ(text(operation(Op::negate, {operation(Op::negate, {x})})), "-(-x)");
}

TEST_F(Printing, LiteralsKeepTheirTypeAndValue) {
    EXPECT_EQ(text(constant(lowest_of(DType::int32), DType::int32)), "-2147483647 - 1");
    EXPECT_EQ(text(constant(highest_of(DType::uint64), DType::uint64)), "18446744073709551615ull");
    EXPECT_EQ(text(constant(from_double(0.1, DType::float32), DType::float32)), "0.1f");
    EXPECT_EQ(text(integer(2, DType::float64)), "2.0");
    EXPECT_EQ(text(integer(1, DType::float16)), "f16{0x3c00 /* 1 */}");
    EXPECT_EQ(text(constant(lowest_of(DType::float32), DType::float32)),
              "__uint_as_float(0xff800000u /* -inf */)");
}

TEST_F(Printing, ThePreludeHoldsWhatIsUsedAfterWhatThatNeeds) {
    text(n / 3);
    const std::string definitions = prelude.text();
    EXPECT_LT(definitions.find("using u64"), definitions.find("T trunc_divide("));
    EXPECT_LT(definitions.find("T trunc_divide("), definitions.find("T floor_divide("));
    EXPECT_THAT(definitions, HasSubstr("T floor_divide("));
    EXPECT_THAT(definitions, Not(HasSubstr("floor_modulo")));
}

TEST_F(Printing, NamesAreSafeAndUniqueInTheirScope) {
    const std::pair<const char*, const char*> renamed[] = {{"A_shared", "A_shared"},
                                                           {"N", "N"},
                                                           {"float", "float_"},
                                                           {"NAN", "NAN_"},
                                                           {"f16", "f16_"},
                                                           {"expf", "expf_"},
                                                           {"mma_a", "mma_a_"},
                                                           {"threadIdx", "threadIdx_"},
                                                           {"_", "v"},
                                                           {"__syncthreads", "syncthreads"},
                                                           {"块", "u5757"},
                                                           {"a.b c", "a_b_c"},
                                                           {"i", "i_2"},
                                                           {"i_2", "i_2_2"},
                                                           {"float_", "float_2"}};
    const size_t mark = printer.names.mark();
    for (const auto& [wanted, given] : renamed) {
        EXPECT_EQ(printer.names.bind(nullptr, wanted), given);
    }
    printer.names.release_to(mark);
    EXPECT_EQ(printer.names.bind(nullptr, "i"), "i_2");
}

TEST(Comments, CannotReachTheNextLine) {
    EXPECT_EQ(comment_text("    x = 1 + \\ \\\t "), "x = 1 +");
    EXPECT_EQ(comment_text("a\rb\nc ?\?/"), "a b c ?? /");
    EXPECT_EQ(comment_text("a\xe2\x80\xa8 b # 块"), "a  b # 块");
    std::string long_line;
    for (int count = 0; count < 1000; ++count) {
        long_line += "块";
    }
    EXPECT_EQ(comment_text(long_line), long_line.substr(0, 111) + " ...");
}

BufferRef buffer(std::string name, DType dtype, Scope scope, int64_t elements) {
    return std::make_shared<const Buffer>(Buffer{std::move(name), dtype, scope, {integer(elements)}});
}

LaunchPlan plan_of(thread::Kernel kernel) {
    return {.tensors = kernel.tensors,
            .scalars = kernel.scalars,
            .launches = {
                {{integer(2), integer(1), integer(1)}, {{"general", boolean(true), std::move(kernel)}}}}};
}

Statement on_line(int line, thread::Node node) {
    return {std::move(node), {line, 1, line, 2}};
}

TEST(Cuda, QuotesAndMapsTheUsersLines) {
    const BufferRef a = buffer("A", DType::float32, Scope::global, 64);
    const BufferRef b = buffer("B", DType::float32, Scope::global, 64);
    const Var thread = make_index("tid", 32);
    const Var i = make_index("i", 2);
    const Var at = make_index("at", 64);
    const thread::Block copy{on_line(0, thread::Let{at, use(i) * 32 + use(thread)}),
                             on_line(0, thread::Store{{b, use(at)}, load(a, {use(at)})})};
    const thread::Step step{"T.copy: A -> B",
                            {on_line(0, thread::For{i, integer(0), integer(2), 1, true, copy})}};
    const LaunchPlan plan = plan_of({.name = "copy_kernel",
                                     .span = {1, 1, 1, 2},
                                     .threads = 32,
                                     .thread_index = thread,
                                     .block_indices = {make_index("bx", 2)},
                                     .tensors = {a, b},
                                     .body = {on_line(2, step), on_line(3, thread::Barrier{0, {0, 32}})}});
    const CudaSource cuda =
        emit_cuda(plan, "with T.Kernel(2):\r\n    T.copy(A, B)\r\n    T.sync_threads() \\");
    EXPECT_EQ(cuda.text, R"(// Compiled by warpglass for sm_90a. This file needs no header:
//     nvcc -cubin -gencode arch=compute_90a,code=sm_90a FILE.cu

// Grid: (2, 1, 1)
// Block: 32 threads, 0 bytes of dynamic shared memory
extern "C" __global__ void __launch_bounds__(32) copy_kernel(
        const float* __restrict__ A,
        float* B) {
    const int tid = threadIdx.x;

    // line 2: T.copy(A, B)
    #pragma unroll
    for (int i = 0; i < 2; ++i) {
        const int at = i * 32 + tid;
        B[at] = A[at];
    }

    // line 3: T.sync_threads()
    __syncthreads();
}
)");
    EXPECT_EQ(cuda.source_lines, (std::vector{0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 2, 2, 2, 2, 2, 2, 0, 3, 3, 1}));
}

TEST(Cuda, GivesTmaBytesInnermostFirstAndScalarsTheirStorageWidth) {
    const BufferRef packed = buffer("P", DType::int4, Scope::global, 4096);
    const BufferRef tile = buffer("tile", DType::int4, Scope::shared, 256);
    const thread::TensorCopy store{0, {integer(3), integer(64)}, {tile, integer(0)}, std::nullopt};
    const std::string cuda = emit_cuda(plan_of({.name = "store_kernel",
                                                .threads = 32,
                                                .tensors = {packed},
                                                .scalars = {make_variable("shift", DType::int4)},
                                                .tensor_maps = {{packed, {4, 64}, 0}},
                                                .shared = {{tile, 128, 128}},
                                                .body = {on_line(0, store)}}),
                                       "")
                                 .text;
    EXPECT_THAT(cuda,
                HasSubstr("u8* P,\n        i8 shift,\n        const __grid_constant__ TensorMap P_map) {"));
    EXPECT_THAT(cuda, HasSubstr("tensor_store_2d(tile, P_map, 3, 32);"));
    EXPECT_THAT(cuda, HasSubstr(R"("l"(&map), "r"(at_1), "r"(at_0))"));
    EXPECT_THAT(cuda, HasSubstr("\"cp.async.bulk.tensor.2d.global.shared::cta.bulk_group \""));
}

}  // namespace
}  // namespace warpglass::emit
