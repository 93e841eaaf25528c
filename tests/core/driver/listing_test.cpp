#include "core/driver/listing.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/driver/json.h"

namespace warpglass {
namespace {

using testing::ElementsAre;

TEST(Listing, PtxOfAnInlinedHelperBelongsToTheKernelsLine) {
    const Listing listing = read_ptx(
        ".visible .entry k()\n"
        "{\n"
        "\t.local .b8 depot[4];\n"
        "\t.loc\t1 6 3\n"
        "\tld.global.f32 %f2, [%rd1];\n\n\n"
        "\t.loc\t1 7 3\n"
        "\t.loc\t1 3 73, function_name $L__info_string0, inlined_at 1 7 3\n"
        "\t.loc\t2 2 2, function_name $L__info_string1, inlined_at 1 3 73\n"
        "\t// begin inline asm\n"
        "\tex2.approx.f32 %f1, %f2;\n"
        "\t// end inline asm\n"
        "\t.loc\t1 3 73, function_name $L__info_string0, inlined_at 1 9 3\n"
        "\t.loc\t2 2 2, function_name $L__info_string1, inlined_at 1 3 73\n"
        "\tex2.approx.f32 %f3, %f1;\n"
        "}\n"
        "\t.file\t1 \"kernel.cu\"\n"
        "\t.section\t.debug_str\n\t{\n$L__info_string0:\n.b8 95,90\n\t}\n");
    EXPECT_EQ(listing.text,
              ".visible .entry k()\n{\n\t.local .b8 depot[4];\n\tld.global.f32 %f2, [%rd1];\n\n"
              "\tex2.approx.f32 %f1, %f2;\n\tex2.approx.f32 %f3, %f1;\n}\n");
    EXPECT_THAT(listing.cuda_lines, ElementsAre(0, 0, 0, 6, 0, 7, 9, 0));
}

TEST(Listing, AHelperWithNoCallSiteStaysWithTheKernelsLastLine) {
    const Listing listing = read_ptx(
        ".entry k()\n.loc 1 55 0\n.loc 1 84 3\nadd;\n$L__tmp10:\n.loc 1 13 17\nld;\n.loc 1 0 5\nmov;\n"
        ".loc 1 60 1\nret;\n");
    EXPECT_EQ(listing.text, ".entry k()\nadd;\nld;\nmov;\nret;\n");
    EXPECT_THAT(listing.cuda_lines, ElementsAre(0, 84, 84, 84, 60));
}

TEST(Listing, SassKeepsLabelsAndInstructions) {
    const Listing listing = read_sass(
        "\t.section\t.text.k,\"ax\",@progbits\n"
        "        .global k\n"
        "k:\n"
        ".text.k:\n"
        "\t//## File \"kernel.cu\", line 4\n"
        "  /*0000*/ LDC R1, c[0x0][0x28] ;\n"
        ".L_x_1:\n"
        "\t//## File \"kernel.cu\", line 2 inlined at \"kernel.cu\", line 6\n"
        "\t//## File \"kernel.cu\", line 6\n"
        "  /*0010*/ MUFU.EX2 R13, R12 ;\n");
    EXPECT_EQ(listing.text,
              "k:\n  /*0000*/ LDC R1, c[0x0][0x28] ;\n.L_x_1:\n  /*0010*/ MUFU.EX2 R13, R12 ;\n");
    EXPECT_THAT(listing.cuda_lines, ElementsAre(0, 4, 0, 6));
}

TEST(Listing, OccupancyIsSetByTheScarcestResource) {
    const std::string log =
        "ptxas info    : Function properties for k_general\n"
        "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
        "ptxas info    : Used 20 registers, used 0 barriers\n"
        "ptxas info    : Function properties for k\n"
        "    16 bytes stack frame, 24 bytes spill stores, 28 bytes spill loads\n"
        "ptxas info    : Used 168 registers, used 1 barriers\n";
    const auto on_hopper = [&](const char* name, int threads, int64_t shared_bytes) {
        return resources_of({.name = name, .threads = threads, .shared_bytes = shared_bytes},
                            target_of(Arch::sm_90a), log);
    };
    const KernelResources heavy = on_hopper("k", 128, 0);
    EXPECT_EQ(heavy.registers, 168);
    EXPECT_EQ(heavy.spill_bytes, 24);
    EXPECT_EQ(heavy.blocks_per_multiprocessor, 3);
    EXPECT_DOUBLE_EQ(heavy.occupancy, 0.1875);
    EXPECT_EQ(on_hopper("k_general", 256, 0).blocks_per_multiprocessor, 8);
    EXPECT_EQ(on_hopper("k_general", 32, 0).blocks_per_multiprocessor, 32);
    // Two fit in 228 KiB only with the 1 KiB that each block reserves.
    EXPECT_EQ(on_hopper("k_general", 128, 113 << 10).blocks_per_multiprocessor, 2);
    EXPECT_EQ(on_hopper("k_general", 128, 114 << 10).blocks_per_multiprocessor, 1);
}

TEST(JsonLiteral, PythonValuesBecomeTheirLike) {
    const auto json = [](const char* python) { return literal_to_json(python).dump(); };
    EXPECT_EQ(json("-64"), "-64");
    EXPECT_EQ(json("0.5"), "0.5");
    EXPECT_EQ(json("True"), "true");
    EXPECT_EQ(json("None"), "null");
    EXPECT_EQ(json("'int8'"), R"("int8")");
    EXPECT_EQ(json(R"('it\'s')"), R"("it's")");
    EXPECT_EQ(json("(1, ['a', (2,)], ())"), R"([1,["a",[2]],[]])");
}

TEST(JsonLiteral, AnythingElseStaysText) {
    for (const char* python :
         {"float16", "inf", "123456789012345678901234567890", "(1, 2", "1 + 2", "'open", ""}) {
        EXPECT_EQ(literal_to_json(python), Json(python));
    }
}

}  // namespace
}  // namespace warpglass
