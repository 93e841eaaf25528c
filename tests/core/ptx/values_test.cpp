// What each family of instructions computes. The values are worked out from the PTX manual.
#include <gmock/gmock.h>

#include "tests/core/ptx/kernel.h"

namespace warpglass::ptx {
namespace {

struct Case {
    const char* statements;  // they leave the value in %r0
    uint32_t value;
};

void expect_values(std::initializer_list<Case> cases) {
    for (const auto& [statements, value] : cases) {
        const Outcome outcome = Kernel{std::string(statements) + " st.global.b32 [%mine], %r0;"}.run();
        EXPECT_EQ(outcome.message, "") << statements;
        EXPECT_EQ(outcome.out[5], value) << statements;
    }
}

TEST(PtxValues, Integers) {
    expect_values({
        {"add.s32 %r0, %t, -7;", 0xfffffffe},
        {"add.sat.s32 %r0, 0x7ffffffe, %t;", 0x7fffffff},
        {"mov.b32 %r1, 0xffff0001; add.u16x2 %r0, %r1, %r1;", 0xfffe0002},
        {"add.cc.u32 %r1, 0xffffffff, %t; addc.u32 %r0, 10, 20;", 31},
        {"sub.cc.u32 %r1, 4, %t; subc.u32 %r0, 10, 3;", 6},
        {"sub.cc.u32 %r1, 9, %t; addc.u32 %r0, 10, 0;", 11},
        {"mul.hi.s32 %r0, -2, %t;", 0xffffffff},
        {"mul.hi.u32 %r0, -2, %t;", 4},
        {"mul.hi.u64 %d0, -1, -1; cvt.u32.u64 %r0, %d0;", 0xfffffffe},
        {"mul.wide.s16 %r0, -3, 1000;", 0xfffff448},
        {"mad.lo.cc.u32 %r1, -1, 1, %t; madc.hi.u32 %r0, 0x80000000, 4, 10;", 13},
        {"mul24.lo.s32 %r0, 0xffffff, %t;", 0xfffffffb},
        {"div.s32 %r0, -17, %t;", 0xfffffffd},
        {"rem.s32 %r0, -17, %t;", 0xfffffffe},
        {"div.u32 %r0, -1, %t;", 0x33333333},
        {"abs.s32 %r0, -9;", 9},
        {"min.s32 %r0, -1, %t;", 0xffffffff},
        {"min.u32 %r0, -1, %t;", 5},
        {"max.relu.s32 %r0, -1, -2;", 0},
        {"sad.s32 %r0, -2, %t, 100;", 107},
        {"dp4a.s32.u32 %r0, 0x01ff0203, 0x0a0b0cff, 1;", 789},
        {"dp2a.hi.s32.s32 %r0, 0xffff0002, 0x03040506, 0;", 5},
        {"mov.u32 %r0, (1 << 4) + 3 * 2;", 22},
    });
}

TEST(PtxValues, Bits) {
    expect_values({
        {"shr.s32 %r0, -64, %t;", 0xfffffffe},
        {"shr.s32 %r0, -64, 99;", 0xffffffff},
        {"sub.s32 %r1, %t, 6; shr.u32 %r0, %r1, 28;", 15},
        {"shl.b32 %r0, %t, 32;", 0},
        {"shf.l.wrap.b32 %r0, 0xf0000000, %t, 36;", 0x5f},
        {"shf.r.clamp.b32 %r0, 1, %t, 40;", 5},
        {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x6a;", 0x6a},
        {"bfe.s32 %r0, 0xa0, 4, 4;", 0xfffffffa},
        {"bfe.u32 %r0, 0xf0000000, 30, 8;", 3},
        {"bfi.b32 %r0, %t, 0xffff, 4, 4;", 0xff5f},
        {"popc.b32 %r0, -1;", 32},
        {"clz.b32 %r0, %t;", 29},
        {"brev.b32 %r0, %t;", 0xa0000000},
        {"bfind.s32 %r0, -6;", 2},
        {"bfind.shiftamt.u32 %r0, 0;", 0xffffffff},
        {"fns.b32 %r0, 0xaaaaaaaa, 3, 2;", 5},
        {"bmsk.clamp.b32 %r0, 4, %t;", 0x1f0},
        {"szext.wrap.s32 %r0, %t, 3;", 0xfffffffd},
        {"prmt.b32 %r0, 0x44332211, 0x88776655, 0xf740;", 0xff885511},
        {"prmt.b32.b4e %r0, 0x44332211, 0x88776655, 1;", 0x77881122},
        {"mov.b32 {%h0, %h1}, 0x12345678; mov.b32 %r0, {%h1, %h0};", 0x56781234},
        {".reg .b128 q; mov.b128 q, {1, 2}; st.shared.b128 [tile], q; bar.sync 0; ld.shared.b32 %r0, "
         "[tile+8];",
         2},
        {"cnot.b32 %r0, %t;", 0},
    });
}

TEST(PtxValues, Floats) {
    expect_values({
        {"add.f32 %r0, 0f3F800000, 0f33800001;", 0x3f800001},
        {"add.rz.f32 %r0, 0f3F800000, 0f33800001;", 0x3f800000},
        {"sub.rm.f32 %r0, 1.0, 1.0;", 0x80000000},
        {"mul.rp.f32 %r0, 0f3F800001, 0f3F800001;", 0x3f800003},
        {"mul.ftz.f32 %r0, 0f80800000, 0.5;", 0x80000000},
        {"fma.rn.sat.f32 %r0, 2.0, 3.0, -1.0;", 0x3f800000},
        {"mov.b16 %h0, 0x4000; fma.rn.f32.f16 %r0, %h0, %h0, 0.5;", 0x40900000},
        {"mov.b16 %h0, 0x4040; sub.f32.bf16 %r0, %h0, 1.0;", 0x40000000},
        {"rcp.rn.f32 %r0, 3.0;", 0x3eaaaaab},
        {"div.rz.f32 %r0, 1.0, 3.0;", 0x3eaaaaaa},
        {"ex2.approx.f32 %r0, -1.0;", 0x3f000000},
        {"min.f32 %r0, 0f7FC00000, 2.0;", 0x40000000},
        {"max.xorsign.abs.f32 %r0, -1.0, 2.0;", 0xc0000000},
        {"copysign.f32 %r0, -1.0, 2.0;", 0xc0000000},
        {"mov.b32 %r1, 0x40003c00; fma.rn.f16x2 %r0, %r1, %r1, %r1;", 0x46004000},
        {"mov.b32 %r1, 0xbf804000; neg.bf16x2 %r0, %r1;", 0x3f80c000},
        {"sqrt.rn.f64 %d0, 2.0; mov.b64 {%r0, _}, %d0;", 0x667f3bcd},
        {"testp.subnormal.f32 %p0, 0f00000001; selp.b32 %r0, 7, 8, %p0;", 7},
    });
}

TEST(PtxValues, ConversionsAndComparisons) {
    expect_values({
        {"cvt.s32.s8 %r0, 0x180;", 0xffffff80},
        {"cvt.sat.u8.s32 %r0, 300;", 255},
        {"cvt.rni.s32.f32 %r0, 2.5;", 2},
        {"cvt.rmi.s32.f32 %r0, -0.5;", 0xffffffff},
        {"cvt.rzi.u16.f32 %r0, 1e9;", 0xffff},
        {"cvt.rzi.s32.f32 %r0, 0f7FC00000;", 0},
        {"cvt.rz.f32.u32 %r0, 0xffffffff;", 0x4f7fffff},
        {"cvt.rp.f32.s32 %r0, 0x1000001;", 0x4b800001},
        {"cvt.rz.f16.f32 %h0, 1e9; cvt.u32.u16 %r0, %h0;", 0x7bff},
        {"cvt.rn.relu.f16x2.f32 %r0, 1.0, -2.0;", 0x3c000000},
        {"cvt.rn.satfinite.e4m3x2.f32 %h0, 1e9, 1.0; cvt.rn.f16x2.e4m3x2 %r0, %h0;", 0x5f003c00},
        {"cvt.rna.tf32.f32 %r0, 0f3F801000;", 0x3f802000},
        {"cvt.pack.sat.s8.s32.b32 %r0, 200, -3, 0x1234;", 0x12347ffd},
        {"setp.lt.s32 %p0|%p1, -1, %t; selp.b32 %r0, 7, 8, %p1;", 8},
        {"setp.lo.u32 %p0, -1, %t; selp.b32 %r0, 7, 8, %p0;", 8},
        {"setp.ne.f32 %p0, 0f7FC00000, 1.0; setp.neu.and.f32 %p1, 0f7FC00000, 1.0, !%p0; selp.b32 %r0, 7, 8, "
         "%p1;",
         7},
        {"mov.b32 %r1, 0x40003c00; mov.b32 %r2, 0x3c004000; set.lt.f16x2.f16x2 %r0, %r1, %r2;", 0x00003c00},
        {"slct.b32.s32 %r0, 7, 8, -1;", 8},
    });
}

TEST(PtxValues, Lanes) {
    expect_values({
        {"shfl.sync.down.b32 %r0, %t, 2, 31, -1;", 7},
        {"shfl.sync.down.b32 %r1|%p0, %t, 3, 0x181f, -1; selp.b32 %r0, 99, %r1, %p0;", 5},
        {"shfl.sync.up.b32 %r0, %t, 1, 0x1c00, -1;", 4},
        {"shfl.sync.idx.b32 %r0, %t, 2, 0x1c1f, -1;", 6},
        {"setp.lt.u32 %p0, %t, 3; vote.sync.ballot.b32 %r0, !%p0, -1;", 0xfffffff8},
        {"shr.u32 %r1, %t, 2; match.any.sync.b32 %r0, %r1, -1;", 0xf0},
        {"redux.sync.add.u32 %r0, %t, -1;", 496},
        {"setp.lt.u32 %p0, %t, 8; @%p0 activemask.b32 %r0;", 0xff},
        {"elect.sync %r1|%p0, -1; selp.b32 %r0, 99, %r1, %p0;", 0},
        {"mov.u32 %r0, %lanemask_lt;", 31},
        {"mad.lo.u32 %r1, %t, 0x20002, 0x10000; movmatrix.sync.aligned.m8n8.trans.b16 %r0, %r1;", 0x00190011},
        {"setp.lt.u32 %p0, %t, 3; bar.red.popc.u32 %r0, 0, %p0;", 3},
    });
}

TEST(PtxValues, MemoryOfEachSpace) {
    expect_values({
        {"ld.global.nc.L1::no_allocate.v4.b32 {_, _, %r0, _}, [%in+16];", 6},
        {"st.shared.b32 [%own], 0x8000; ld.shared.s8 %r0, [%own+1];", 0xffffff80},
        {"cvt.u64.u32 %d0, %own; cvta.shared.u64 %d1, %d0; st.b32 [%d1], %t; ld.shared.b32 %r0, [%own];", 5},
        {".local .b32 kept[4]; cvta.local.u64 %d0, kept; st.b32 [%d0+8], %t; ld.local.b32 %r0, [kept+8];", 5},
        {"cvta.shared.u64 %d0, tile; isspacep.global %p0, %d0; selp.b32 %r0, 7, 8, %p0;", 8},
        {"st.shared.b32 [tile], 0; bar.sync 0; atom.shared.inc.u32 %r0, [tile], 2;", 2},
        {"st.shared.b32 [%own], 3; atom.shared.cas.b32 %r1, [%own], 3, 9; ld.shared.b32 %r0, [%own];", 9},
        {"mov.b32 %r1, 0x40003c00; red.global.add.noftz.f16x2 [%mine], %r1; red.global.add.noftz.f16x2 "
         "[%mine], %r1; ld.global.b32 %r0, [%mine];",
         0x44004000},
    });
    const Kernel tables{
        .body = "ld.global.u64 %d0, [where]; ld.b32 %r0, [%d0]; st.global.b32 [%mine], %r0;",
        .declarations = ".const .b32 table[] = {7, 8, 9}; .global .u64 where = generic(table) + 8;"};
    EXPECT_EQ(tables.run().out[0], 9U);
}

// A and B are all ones, so each sum is the depth.
TEST(PtxValues, Multiplies) {
    expect_values({
        {"mov.b32 %r1, 0x3c003c00; mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%r2, %r3, %r4, %r0}, "
         "{%r1, %r1, %r1, %r1}, {%r1, %r1}, {0.0, 0.0, 0.0, 1.0};",
         0x41880000},
        {"mov.b32 %r1, 0x01010101; mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32.satfinite {%r0, %r2}, "
         "{%r1}, {%r1}, {%t, %t};",
         21},
        {"wmma.load.c.sync.aligned.row.m8n32k16.global.s32 {%r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9}, [%in]; "
         "mov.b32 %r1, 0x01010101;"
         "wmma.mma.sync.aligned.row.col.m8n32k16.s32.s8.s8.s32 {%r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9}, "
         "{%r1}, {%r1, %r1, %r1, %r1}, {%r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9};"
         "wmma.store.d.sync.aligned.col.m8n32k16.shared.s32 [tile], {%r2, %r3, %r4, %r5, %r6, %r7, %r8, "
         "%r9}; ld.shared.b32 %r0, [%own+32];",
         177},
    });
}

}  // namespace
}  // namespace warpglass::ptx
