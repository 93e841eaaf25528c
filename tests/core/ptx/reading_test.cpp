// The parser, the lines of `.loc`, launches, and what is refused.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "tests/core/ptx/kernel.h"

namespace warpglass::ptx {
namespace {

using testing::HasSubstr;

TEST(PtxText, ErrorsHaveTheirLine) {
    for (const auto& [body, fault] : std::initializer_list<std::pair<std::string, std::string>>{
             {"\nadd.s32 %r0, %r1 %r2;", "syntax@2"},
             {"\n\nbra nowhere;", "syntax@3"},
             {"\nadd.s32 %r0, %r1;", "syntax@2"},
             {"\nadd.s32 %r0, %r1, %r2, %r3;", "syntax@2"},
             {"\nmov.b32 %r40, 1;", "syntax@2"},
             {"\nmov.b32 %r0, 0x10000000000000000;", "syntax@2"},
             {"twice:\ntwice:", "syntax@2"},
             {"\n/* open", "syntax@2"},
             {"\n" + std::string(100, '{'), "limit@2"},
             {"\nmov.b32 %r0, " + std::string(100000, '('), "limit@2"},
             {"\n.local .b8 big[100000]; ld.local.b8 %h0, [big];", "limit@2"},
             {"\n.shared .b8 big[300000]; ld.shared.b8 %h0, [big];", "resources@2"}}) {
        EXPECT_EQ(Kernel{body}.run().faults, Faults{fault}) << body.substr(0, 80);
    }
}

TEST(PtxText, NothingIsSkipped) {
    for (const std::string opcode :
         {"vadd.u32.u32.u32", "add.fancy.s32", "cp.reduce.async.bulk.shared::cluster.shared::cta",
          "tcgen05.shift.down"}) {
        const Outcome outcome = Kernel{"\nsetp.eq.u32 %p0, 0, 1; @%p0 " + opcode + " %r0, %r1, %r2;"}.run();
        EXPECT_EQ(outcome.faults, Faults{"unsupported@2"});
        EXPECT_THAT(outcome.message, HasSubstr("lacks `" + opcode + "`, on line 2 of the PTX"));
    }
    EXPECT_THAT((Kernel{.body = "call f;", .declarations = ".func f() { call f; }"}.run().message),
                HasSubstr("recursion"));
}

TEST(PtxText, InlinedLibraryCodeHasTheLineOfItsCall) {
    const std::string text = R"(.version 8.7
        .entry k(.param .u64 a, .param .u64 b, .param .b8 c[128]) {
            .loc 1 10 0
            mov.u32 %r0, 0; .reg .b32 %r<2>;
            .loc 1 12 5
            .loc 2 300 1, function_name $name, inlined_at 1 12 5
            .loc 3 400 1, function_name $name+4, inlined_at 2 300 1
            trap;
        }
        .file 1 "mine.py" .file 2 "library.py" .file 3 "deeper.py"
        .section .debug_str { $name: .b8 0 })";
    EXPECT_EQ(run_text(text, Kernel().launch(), 1000).faults, Faults{"assertion@12"});
    const Module module = parse(text);
    EXPECT_EQ(source_file(module, module.functions.front()), "mine.py");
    EXPECT_EQ(source_name("_ZZN2ns4ringILi2EEEvPfE4tile"), "tile");
    EXPECT_EQ(source_name("_ZN2ns4ringILi2EEEvPf"), "ring");
    EXPECT_EQ(full_name("_ZN2ns4ringILi2EEEvPf"), "ns::ring<2>");
    EXPECT_EQ(parse(R"(.version 8.0 .target sm_80 .file 1 "\303\251 \"a\\b.cu")").files.at(1), "é \"a\\b.cu");
    EXPECT_EQ(source_name("_ZN2ns4ringI" + std::string(5000, 'i') + "EEvPf"), "ring");
}

TEST(PtxText, GeneratedCodeIsNotTheKernelsSource) {
    const std::string text = R"(.version 8.7
        .entry k(.param .u64 a, .param .u64 b, .param .b8 c[128]) {
            .loc 1 1 0
            mov.u32 %r0, 0; .reg .b32 %r<2>;
            .loc 3 280 1
            mov.u32 %r0, 1;
            .loc 2 12 5
            mov.u32 %r1, 2; trap;
        }
        .file 1 "/folder/<generated>" .file 2 "mine.py" .file 3 "macros.py")";
    EXPECT_EQ(run_text(text, Kernel().launch(), 1000).faults, Faults{"assertion@12"});
    const Module module = parse(text);
    EXPECT_EQ(source_file(module, module.functions.front()), "mine.py");
}

std::string refusal_of(const std::string& json) {
    try {
        find_kernel(parse(".version 8.7 .entry k(.param .u64 a, .param .f32 b) .reqntid 64 { ret; }"),
                    parse_launch(json));
    } catch (const UserError& error) {
        return render(error.diagnostic().message);
    }
    return "";
}

TEST(PtxLaunch, IsCheckedAgainstTheKernel) {
    const std::string good =
        R"({"kernel": "k", "grid": [2], "block": [64, 1, 1], "tensors": {"A": {"dtype": "float16", "shape": [8, 8]}},
        "arguments": [{"tensor": "A"}, {"float32": 0.5}]})";
    EXPECT_EQ(refusal_of(good), "");
    EXPECT_EQ(parse_launch(good).arguments[1].bits, 0x3f000000U);
    for (const auto& [piece, replacement, said] : std::initializer_list<std::array<std::string, 3>>{
             {R"("k")", R"("other")", "must name one of k"},
             {"[64,", "[32,", "`.reqntid` [64, 1, 1]"},
             {"[2]", "[0]", "from 1 to"},
             {"[2]", R"([2], "cluster": [4])", "whole clusters"},
             {"grid", "gird", "no field `gird`"},
             {R"("A": {)", R"("../A": {)", "only letters"},
             {"[8, 8]", "[2000000000, 2000000000]", "more than 4 GiB"},
             {"float32", "float64", "has 8 bytes, and its parameter has 4"},
             {R"("float32": 0.5)", R"("int32": 3000000000)", "whole numbers"},
             {R"(, {"float32": 0.5})", "", "has 2 parameters"},
             {R"("tensor": "A")", R"("tensor_map": {"tensor": "A", "box": [8, 4]})",
              "no multiple of 16 bytes"},
             {"]}", "]", "not JSON"}}) {
        EXPECT_THAT(refusal_of(std::string(good).replace(good.rfind(piece), piece.size(), replacement)),
                    HasSubstr(said));
    }
}

// Changes a token or a number at a time, so that many mutants still reach the simulator.
std::string mutant_of(std::string text, std::mt19937& random) {
    const auto token_at = [&](size_t at) {
        const size_t first = text.find_last_of(" ,;.[{", at) + 1;
        return std::pair(first, text.find_first_of(" ,;.]}", at) - first);
    };
    constexpr std::array others{"0",    "-1",   "7",      "4096", "0x7fffffff", "0x8000000000000000",
                                "{",    "}",    "[",      "|",    "_",          "",
                                "b128", "pred", "e2m1x2", "f64",  "\xff"};
    for (uint32_t count = 1 + (random() % 2); count > 0; --count) {
        const auto [first, length] = token_at(random() % text.size());
        const auto [from, size] = token_at(random() % text.size());
        text.replace(
            first, length,
            random() % 2 == 0 ? std::string(others.at(random() % others.size())) : text.substr(from, size));
    }
    return text;
}

TEST(PtxText, MutantsAreRunOrRefused) {
    const Kernel kernel{
        .body = R"(mov.b32 %r9, 0x3c003c00; st.shared.v2.b16 [%own], {1, 2}; setp.eq.u32 %p0, %t, 0;
        @%p0 mbarrier.init.shared.b64 [bar], 1; fence.proxy.async; bar.sync 0, 128; @!%p0 bra wait;
        mbarrier.arrive.expect_tx.shared.b64 %d1, [bar], 256;
        cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%map, {0, 3}], [bar];
        wait: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra wait;
        mov.b64 %d0, {0x80080, 8}; wgmma.fence.sync.aligned; ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r5}, [tile+16];
        wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0, %r1, %r2, %r3}, {%r9, %r9, %r5, %r9}, %d0, 0, 1, 1, 0;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; shfl.sync.bfly.b32 %r0|%p2, %r0, 1, 31, -1;
        cvt.rn.f16x2.f32 %r1, %r0, 1.5; div.s32 %r2, %r1, %t; mul.hi.u64 %d2, %d1, 3; bfe.s32 %r3, %r2, 4, 9; fma.rn.f32 %r3, %r3, %r1, %r0;
        { .param .b32 x; st.param.b32 [x], %r3; call f, (x); } ld.const.b32 %r4, [table+4]; atom.global.add.u32 %r6, [%mine], %r4;
        bar.sync 0; cp.async.ca.shared.global [%own], [%in+4], 4, 2; cp.async.wait_all; barrier.cluster.arrive; barrier.cluster.wait;)",
        .threads = 128,
        .declarations =
            ".const .b32 table[2] = {7, 8}; .func f(.param .b32 x) { .local .b32 y; st.local.b32 [y], 1; "
            "ret; }"};
    ASSERT_EQ(kernel.run().message, "");
    const char* wanted = std::getenv("WARPGLASS_PTX_MUTANTS");
    const int count = wanted != nullptr ? std::stoi(wanted) : 3000;
    std::map<std::string, int> codes;
    for (int seed = 0; seed < count; ++seed) {
        std::mt19937 random(seed);
        const std::string text = mutant_of(kernel.text(), random);
        Outcome outcome;
        ASSERT_NO_THROW(outcome = run_text(text, kernel.launch(), 1 << 16)) << "seed " << seed << "\n"
                                                                            << text;
        ++codes[outcome.faults.empty() ? ""
                                       : outcome.faults.back().substr(0, outcome.faults.back().find('@'))];
    }
    EXPECT_EQ(codes["internal"], 0);
    for (const char* code : {"", "syntax", "unsupported", "out-of-bounds"}) {
        EXPECT_GT(codes[code], 0) << code;
    }
}

}  // namespace
}  // namespace warpglass::ptx
