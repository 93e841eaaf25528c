// A PTX kernel passes against exact values by its own rounding noise, and no further.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "core/formula/foreign_expectation.h"
#include "core/sim/random.h"

namespace warpglass::formula {
namespace {

constexpr int64_t terms = 4096;

// Each thread has a row of `X`, and its own element of `Y`. `step` takes the next value in %x, into %sum.
struct RowKernel {
    std::string step;
    std::function<double(double)> term = [](double x) { return x; };
    int threads = 32;
    int blocks = 1;
    int64_t length = terms;

    ForeignKernel code() const {
        const std::string bytes = std::to_string(length * 4);
        const int64_t rows = int64_t{threads} * blocks;
        return {.path = "rows.ptx",
                .text = R"(.version 8.0 .target sm_80 .address_size 64
                    .entry rows(.param .u64 x, .param .u64 y) {
                    .reg .pred %p; .reg .b16 %h; .reg .b32 %x, %sum, %a, %b, %c; .reg .b64 %from, %end, %to;
                    mov.u32 %a, %ctaid.x; mov.u32 %b, %ntid.x; mov.u32 %c, %tid.x; mad.lo.u32 %a, %a, %b, %c;
                    ld.param.u64 %from, [x]; ld.param.u64 %to, [y]; mad.wide.u32 %to, %a, 4, %to;
                    mad.wide.u32 %from, %a, )" +
                        bytes + ", %from; add.u64 %end, %from, " + bytes + R"(; mov.b32 %sum, 0;
                    next: ld.global.f32 %x, [%from]; )" +
                        step + R"( add.u64 %from, %from, 4; setp.lt.u64 %p, %from, %end; @%p bra next;
                    st.global.f32 [%to], %sum; })",
                .launch = {.grid = {blocks, 1, 1},
                           .block = {threads, 1, 1},
                           .tensors = {{"X", DType::float32, {rows, length}}, {"Y", DType::float32, {rows}}},
                           .arguments = {{.tensor = 0}, {.tensor = 1}}}};
    }
};

struct Trial {
    explicit Trial(const RowKernel& rows, uint64_t seed = 0)
        : kernel(rows.code()), term(rows.term), length(rows.length) {
        Tensor& x = options.inputs["X"] = zeros(DType::float32, kernel.launch.tensors[0].shape);
        Random random(seed, "X");
        for (int64_t element = 0; element < element_count(x.shape); ++element) {
            const double value = (static_cast<double>(random.next()) * 0x1p-63) - 1;
            store_element(x.bytes.data(), x.dtype, element, from_double(value, x.dtype));
        }
        run = run_foreign(kernel, options).run;
    }

    // Beside the sums of all but the last few terms.
    int64_t wrong(int64_t dropped = 0, std::optional<double> tolerance = {}) const {
        const Tensor& x = options.inputs.at("X");
        Expectation expectation{.tolerance = tolerance};
        Tensor& y = expectation.values["Y"] = zeros(DType::float64, {x.shape[0]});
        for (int64_t row = 0; row < x.shape[0]; ++row) {
            double sum = 0;
            for (int64_t column = 0; column < length - dropped; ++column) {
                sum += term(value_of(x, (row * length) + column));
            }
            store_element(y.bytes.data(), y.dtype, row, from_double(sum, y.dtype));
        }
        RunReport checked = run;
        check_foreign(kernel, options, expectation, checked);
        return checked.expected.value().tensors.at(0).wrong;
    }

    ForeignKernel kernel;
    std::function<double(double)> term;
    int64_t length;
    RunOptions options;
    RunReport run;
};

constexpr const char* adding = "add.f32 %sum, %sum, %x;";

// Where A is all ones, a lane's first sum is that of a column of B, which four lanes hold. One of them has a
// row of `X` there, and the lanes then fetch their own sums.
constexpr const char* multiplying = R"({ .reg .b32 %one, %own, %d<4>;
    mov.b32 %one, 0x3f800000; mov.u32 %c, %laneid; mov.b32 %d2, 0;
    turn: shl.b32 %a, %d2, 3; shr.u32 %b, %c, 2; add.u32 %a, %a, %b; shfl.sync.idx.b32 %own, %x, %a, 31, -1;
    and.b32 %b, %c, 3; setp.eq.u32 %p, %b, 0; selp.b32 %own, %own, 0, %p;
    mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%d0, %d1, %a, %d3}, {%one, %one}, {%own}, {0, 0, 0, 0};
    bfe.u32 %a, %c, 1, 2; shfl.sync.idx.b32 %d0, %d0, %a, 31, -1; shfl.sync.idx.b32 %d1, %d1, %a, 31, -1;
    and.b32 %b, %c, 1; setp.eq.u32 %p, %b, 0; selp.b32 %d0, %d0, %d1, %p;
    shr.u32 %b, %c, 3; setp.eq.u32 %p, %b, %d2; @%p add.f32 %sum, %sum, %d0;
    add.u32 %d2, %d2, 1; setp.lt.u32 %p, %d2, 4; @%p bra turn; })";

TEST(ForeignNoise, EachKindOfRoundingIsAllowedForAndALostTermIsNot) {
    for (const RowKernel& kernel : std::initializer_list<RowKernel>{
             {adding},
             {"ex2.approx.f32 %x, %x; fma.rn.f32 %sum, %x, %x, %sum;",
              [](double x) { return std::exp2(2 * x); }},
             {"cvt.rn.f16.f32 %h, %x; cvt.f32.f16 %x, %h; add.f32 %sum, %sum, %x;"},
             {"cvt.rna.tf32.f32 %x, %x; add.f32 %sum, %sum, %x;"},
             {"red.global.add.f32 [%to], %x; ld.global.f32 %sum, [%to];"},
             {.step = multiplying, .length = 512}}) {
        SCOPED_TRACE(kernel.step);
        const Trial trial(kernel);
        ASSERT_TRUE(trial.run.ok()) << render(trial.run.diagnostics[0].message);
        EXPECT_GT(trial.wrong(0, 0x1p-23), 0);
        EXPECT_EQ(trial.wrong(), 0);
        EXPECT_GT(trial.wrong(1), 20);
    }
}

TEST(ForeignNoise, ASingleSumDoesNotHangOnOneDither) {
    for (uint64_t seed = 0; seed < 100; ++seed) {
        const Trial trial({.step = adding, .threads = 1, .length = 16}, seed);
        EXPECT_EQ(trial.wrong(), 0) << seed;
        EXPECT_EQ(trial.wrong(1), 1) << seed;
    }
}

TEST(ForeignNoise, WhatOnlyAGpuGetsWrongIsNoNoise) {
    for (const int blocks : {1, 40}) {
        Trial trial({.step = adding, .blocks = blocks, .length = 256});
        trial.run.on = Place::gpu;
        EXPECT_EQ(trial.wrong(), 0);
        Tensor& y = trial.run.tensors[1];
        for (const int64_t element : {int64_t{3}, y.shape[0] - 1}) {
            store_element(y.bytes.data(), y.dtype, element,
                          from_double(value_of(y, element) + 0.01, y.dtype));
        }
        EXPECT_EQ(trial.wrong(), 2);
    }
}

}  // namespace
}  // namespace warpglass::formula
