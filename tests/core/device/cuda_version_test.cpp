// Which CUDA a kernel needs, and what is said where NVRTC is older.
#include "core/device/cuda_version.h"

#include <gmock/gmock.h>

#include "core/device/worker.h"

namespace warpglass {
namespace {

std::string kernel_with(const std::string& opcode) {
    return "__global__ void one() {\n    asm(\"{ " + opcode + " %0; }\");\n}\n";
}

std::string needed(const std::string& cuda, Arch arch) {
    const std::optional<CudaNeed> need = cuda_needed_for(cuda, arch);
    return need ? version_text(need->version) : "12.0";
}

TEST(CudaVersion, IsThatOfTheNewestInstructionOrTheTarget) {
    const std::vector<std::tuple<std::string, Arch, std::string>> cases{
        {"mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", Arch::sm_89, "12.0"},
        {"mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32", Arch::sm_89, "12.0"},
        {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32", Arch::sm_89, "12.4"},
        {"mma.sync.aligned.m16n8k16.row.col.f32.e5m2.e5m2.f32", Arch::sm_89, "12.8"},
        {"mma.sync.aligned.m16n8k32.row.col.f16.e4m3.e4m3.f16", Arch::sm_89, "12.8"},
        {"mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.f32.e4m3.e4m3.f32", Arch::sm_89, "12.5"},
        {"wgmma.mma_async.sync.aligned.m64n8k32.f16.e4m3.e4m3", Arch::sm_90a, "12.0"},
        {"wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.u8.u8", Arch::sm_90a, "12.2"},
        {"wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.u8.s8", Arch::sm_90a, "12.4"},
        {"cvt.rn.satfinite.e4m3x2.f32", Arch::sm_89, "12.1"},
        {"cvt.rn.satfinite.e4m3x2.f32", Arch::sm_90a, "12.0"},
        {"mul.rn.f32", Arch::sm_100a, "12.8"},
        {"mul.rn.f32", Arch::sm_120a, "12.8"},
    };
    for (const auto& [opcode, arch, version] : cases) {
        EXPECT_EQ(needed(kernel_with(opcode), arch), version) << opcode;
    }
    EXPECT_EQ(needed(kernel_with("cvt.rn.f16x2.e5m2x2") + kernel_with("mma.sp::ordered_metadata.sync"),
                     Arch::sm_89),
              "12.5");
}

TEST(CudaVersion, PassesOverCommentsAndCodeThatTestsTheVersionItself) {
    const std::string late = kernel_with("mma.sp::ordered_metadata.sync");
    EXPECT_EQ(needed("// line 3: print(\"mma.sp::ordered_metadata.sync\")\n", Arch::sm_80), "12.0");
    EXPECT_EQ(needed("#if __CUDACC_VER_MINOR__ >= 5\n" + late + "#endif\n", Arch::sm_80), "12.0");
    EXPECT_EQ(needed("#ifdef A\n#endif\n" + late, Arch::sm_80), "12.5");
}

TEST(CudaVersion, AnOlderNvrtcIsAMissingTool) {
    Worker worker({"env", "WARPGLASS_NVRTC=" WARPGLASS_OLD_NVRTC});
    EXPECT_EQ(
        worker.build({.cuda = kernel_with("cvt.rn.f16x2.e5m2x2"), .arch = Arch::sm_89, .use_cache = false})
            .compiler,
        "NVRTC 12.1");
    const std::string opcode = "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32";
    try {
        worker.build({.cuda = kernel_with(opcode), .arch = Arch::sm_89, .use_cache = false});
        FAIL() << "it compiled";
    } catch (const UserError& error) {
        EXPECT_EQ(error.diagnostic().code, Code::missing_tool);
        EXPECT_THAT(error.what(), testing::HasSubstr("`" + opcode +
                                                     "` needs NVRTC 12.4 or later, but `" WARPGLASS_OLD_NVRTC
                                                     "` is 12.1."));
    }
}

}  // namespace
}  // namespace warpglass
