// Clang, which shares no code with the compiler, reads back what was emitted.
#include <gmock/gmock.h>

#include <set>

#include "core/driver/compile.h"
#include "views/code/cuda_index.h"

namespace warpglass::views {
namespace {

constexpr const char* gemm = R"(
import tilelang
import tilelang.language as T

@tilelang.jit
def gemm(dtype="float16", accum="float32", block_K=64, threads=128):
    @T.prim_func
    def main(A: T.Tensor((256, 512), dtype), B: T.Tensor((64, 512), dtype), C: T.Tensor((256, 64), accum)):
        with T.Kernel(4, threads=threads) as row:
            a = T.alloc_shared((64, block_K), dtype)
            b = T.alloc_shared((64, block_K), dtype)
            acc = T.alloc_fragment((64, 64), accum)
            T.clear(acc)
            for step in T.Pipelined(T.ceildiv(512, block_K), num_stages=2):
                T.copy(A[row * 64, step * block_K], a)
                T.copy(B[0, step * block_K], b)
                T.gemm(a, b, acc, transpose_B=True)
            T.copy(acc, C[row * 64, 0])
    return main
)";

struct Case {
    const char* name;
    Arch arch;
    Settings settings;
};

void PrintTo(const Case& sample, std::ostream* out) {
    *out << sample.name;
}

bool multiplies(const std::string& opcode) {
    const Instruction* row = find_instruction(opcode);
    return row != nullptr && row->matrices == 0;
}

class EmittedCuda : public testing::TestWithParam<Case> {
protected:
    void SetUp() override {
        if (clang_.path.empty()) {
            GTEST_SKIP() << "warpglass-clang was not built";
        }
        report_ = compile(gemm, {.settings = GetParam().settings, .arch = GetParam().arch});
        ASSERT_TRUE(report_.ok()) << render(report_.diagnostics.at(0).message);
        for (const PathStep& step : report_.path) {
            for (const std::string& opcode : step.instructions) {
                if (find_instruction(opcode) != nullptr) {
                    claimed_.insert(opcode);
                }
            }
        }
        ASSERT_TRUE(std::any_of(claimed_.begin(), claimed_.end(), multiplies));
    }

    HelperProgram clang_ = installedHelperPrograms().clang;
    Report report_;
    std::set<std::string> claimed_;
};

// A gemm's step claims its multiplies alone, not the ldmatrix that feeds them.
TEST_P(EmittedCuda, HoldsExactlyTheMultipliesThatThePathClaims) {
    const CudaIndex index = indexCuda(cudaListing(report_), "", clang_);
    ASSERT_TRUE(index.wasRead);
    EXPECT_EQ(index.errors, 0);
    std::set<std::string> found;
    for (const MatrixInstruction& instruction : index.instructions) {
        const std::string opcode = instruction.opcode.toStdString();
        EXPECT_NE(find_instruction(opcode), nullptr) << opcode;
        if (multiplies(opcode) || claimed_.contains(opcode)) {
            found.insert(opcode);
        }
    }
    EXPECT_EQ(found, claimed_);
}

TEST_P(EmittedCuda, KeepsThemWhenClangMakesItsPtx) {
    const std::string arch(name_of(std::min(GetParam().arch, Arch::sm_90a)));  // the last that clang 19 knows
    const HelperAnswer ptx = clang_.ask({"ptx", arch}, report_.cuda.text);
    ASSERT_TRUE(ptx.output) << ptx.problem.toStdString();
    for (const std::string& opcode : claimed_) {
        EXPECT_THAT(*ptx.output, testing::HasSubstr(opcode));
    }
}

INSTANTIATE_TEST_SUITE_P(
    Gemm, EmittedCuda,
    testing::Values(Case{"turing", Arch::sm_75}, Case{"ampere_bf16", Arch::sm_80, {{"dtype", "'bfloat16'"}}},
                    Case{"two_depths", Arch::sm_80, {{"block_K", "24"}}},
                    Case{"int8", Arch::sm_86, {{"dtype", "'int8'"}, {"accum", "'int32'"}}},
                    Case{"fp8", Arch::sm_89, {{"dtype", "'float8_e4m3'"}}}, Case{"hopper", Arch::sm_90a},
                    Case{"hopper_two_warps", Arch::sm_90a, {{"threads", "64"}}},
                    Case{"blackwell", Arch::sm_120a}));

}  // namespace
}  // namespace warpglass::views
