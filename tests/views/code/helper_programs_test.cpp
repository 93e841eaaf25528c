#include <gmock/gmock.h>

#include <QFile>
#include <QTemporaryDir>

#include "views/code/coloring.h"
#include "views/code/cuda_index.h"

namespace warpglass::views {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

QString writeFile(const QTemporaryDir& folder, const QString& name, const QByteArray& text) {
    QFile file(folder.filePath(name));
    EXPECT_TRUE(file.open(QIODevice::WriteOnly));
    file.write(text);
    file.setPermissions(file.permissions() | QFile::ExeOwner);
    return file.fileName();
}

HelperProgram script(const QTemporaryDir& folder, const QByteArray& body) {
    return {"helper", writeFile(folder, "helper", "#!/bin/sh\nulimit -c 0\n" + body).toStdString()};
}

TEST(HelperProgram, IsRestartedAfterACrash) {
    const QTemporaryDir folder;
    const HelperAnswer answer =
        script(folder, R"([ -e "$0.ran" ] && exec cat; touch "$0.ran"; kill -SEGV $$)").ask({}, "hello");
    EXPECT_EQ(answer.output, "hello");
    EXPECT_EQ(answer.problem, "`helper` crashed, and was restarted.");
}

TEST(HelperProgram, OneThatAlwaysCrashesOrIsMissingCostsAMessage) {
    const QTemporaryDir folder;
    const HelperAnswer crashed = script(folder, "kill -SEGV $$").ask({}, "");
    EXPECT_FALSE(crashed.output);
    EXPECT_THAT(crashed.problem.toStdString(), HasSubstr("signal 11"));
    EXPECT_THAT((HelperProgram{"helper", ""}).ask({}, "").problem.toStdString(), HasSubstr("./run"));
    EXPECT_FALSE(indexCuda({}, "", script(folder, "echo nonsense")).wasRead);
}

class Highlighter : public testing::Test {
protected:
    void SetUp() override {
        if (program_.path.empty()) {
            GTEST_SKIP() << "warpglass-highlighter was not built";
        }
    }

    // The colour of the first `word` in the last row.
    std::optional<Token> tokenOf(const QString& word, const QString& text, Language language) const {
        const Listing listing = plainListing(text, language);
        const Coloring coloring = colorListing(listing, program_);
        EXPECT_EQ(coloring.problem, "");
        const qsizetype column = listing.rows.back().text.indexOf(word);
        for (const StyleRun& run : coloring.rows.back()) {
            if (run.column <= column && column + word.size() <= run.column + run.length) {
                return run.token;
            }
        }
        return std::nullopt;
    }

private:
    HelperProgram program_ = installedHelperPrograms().highlighter;
};

TEST_F(Highlighter, ColoursCuda) {
    EXPECT_EQ(tokenOf("__global__", "/* 😀 */ __global__ void k() {}", Language::Cuda), Token::Keyword);
    EXPECT_EQ(tokenOf("return", "/* one\nreturn */", Language::Cuda), Token::Comment);
    EXPECT_EQ(tokenOf("load", "if(x) load(1);", Language::Cuda), Token::Function);
}

TEST_F(Highlighter, ColoursPtx) {
    const QString line = "@%p1 ld.shared::cta.f32 %f1, [%r2+16]; // note";
    EXPECT_EQ(tokenOf("ld", line, Language::Ptx), Token::Function);
    EXPECT_EQ(tokenOf(".f32", line, Language::Ptx), Token::Type);
    EXPECT_EQ(tokenOf("16", line, Language::Ptx), Token::Number);
    EXPECT_EQ(tokenOf("%r2", line, Language::Ptx), std::nullopt);
    EXPECT_EQ(tokenOf("mma", "mma.sync.aligned.m16n8k8 {%f1};", Language::Ptx), Token::Keyword);
}

TEST_F(Highlighter, ColoursSass) {
    const QString line = "/*0a10*/ @!P0 HMMA.16816.F32 R4, R8, 0x10 ;";
    EXPECT_EQ(tokenOf("0a10", line, Language::Sass), Token::Comment);
    EXPECT_EQ(tokenOf("HMMA", line, Language::Sass), Token::Keyword);
    EXPECT_EQ(tokenOf(".F32", line, Language::Sass), Token::Type);
    EXPECT_EQ(tokenOf("0x10", line, Language::Sass), Token::Number);
}

class ClangReader : public testing::Test {
protected:
    void SetUp() override {
        if (program_.path.empty()) {
            GTEST_SKIP() << "warpglass-clang was not built";
        }
    }

    CudaIndex read(const QString& text, const QString& path = {}) const {
        return indexCuda(plainListing(text, Language::Cuda), path, program_);
    }

    static std::vector<std::string> instructionsOf(const CudaIndex& index) {
        std::vector<std::string> found;
        for (const MatrixInstruction& instruction : index.instructions) {
            found.push_back(std::to_string(instruction.line) + ' ' + instruction.opcode.toStdString());
        }
        return found;
    }

    HelperProgram program_ = installedHelperPrograms().clang;
};

TEST_F(ClangReader, ReadsInstructionsThroughMacrosButNotFromCommentsOrDeadText) {
    const CudaIndex index = read(R"(#include <cuda_runtime.h>
#define MMA(t) asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." t "." t ".f32 {%0};" : "=f"(c[0]))
// mma.sync.aligned.in.a.comment
__global__ void k(float* c) {
    const char* text = "mma.sync.in.a.string";
    MMA("bf16");
    asm("wgmma.fence.sync.aligned; // mma.sync.no\n@p ldmatrix.sync.aligned.m8n8.x1.b16{%r};");
#if __CUDA_ARCH__ < 700
    MMA("f16");
#endif
})");
    EXPECT_THAT(instructionsOf(index), ElementsAre("6 mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32",
                                                   "7 ldmatrix.sync.aligned.m8n8.x1.b16"));
    EXPECT_EQ(index.errors, 0);
    EXPECT_TRUE(index.instructions.at(0).inTree);
}

TEST_F(ClangReader, ReadsWmmaCallsButNotTheirNamesakes) {
    const CudaIndex index = read(R"(#include <mma.h>
using namespace nvcuda;
__device__ void load_matrix_sync(int);
__global__ void k(const half* a) {
    wmma::fragment<wmma::accumulator, 32, 8, 16, float> c;
    load_matrix_sync(1);
    wmma::mma_sync(c, c, c, c);
})");
    EXPECT_THAT(instructionsOf(index), ElementsAre("7 wmma::mma_sync m32n8k16"));
}

TEST_F(ClangReader, ReadsLocalHeadersAndGoesOnWithoutMissingOnes) {
    const QTemporaryDir folder;
    writeFile(folder, "near.cuh", "\n__device__ void f() { asm(\"stmatrix.sync.aligned;\"); }");
    const CudaIndex index = read(R"(#include <far/away.hpp>
#include "near.cuh"
__device__ void g() { asm("mma.sync.x %0;" : "=r"(far::value)); })",
                                 folder.filePath("a.cu"));
    EXPECT_THAT(instructionsOf(index), ElementsAre("2 stmatrix.sync.aligned", "3 mma.sync.x"));
    EXPECT_EQ(index.instructions.at(0).header, folder.filePath("near.cuh"));
    EXPECT_FALSE(index.instructions.at(1).inTree);
    EXPECT_EQ(index.missingHeaders, QStringList{"far/away.hpp"});
}

TEST_F(ClangReader, FindsTheDefinitionThatIsInScope) {
    const CudaIndex index = read(R"(__device__ int twice(int x) { return 2 * x; }
__global__ void k(int* out) {
    /* é */ int x = 1;
    /* éé */ *out = twice(x);
})");
    EXPECT_EQ(index.definitionAt({3, 21}), (TextPlace{0, 15}));
    EXPECT_EQ(index.definitionAt({3, 26}), (TextPlace{2, 16}));
    EXPECT_EQ(index.definitionAt({3, 2}), std::nullopt);
    EXPECT_EQ(index.entryAround(3)->name, "k");
    EXPECT_TRUE(index.entryAround(3)->isKernel);
    EXPECT_FALSE(index.entryAround(0)->isKernel);
}

TEST_F(ClangReader, MakesPtxOrSaysWhyNot) {
    const std::string cuda =
        "extern \"C\" __global__ void k(float* a) {\n a[threadIdx.x] = sqrtf(expf(*a));\n}";
    const std::string ptx = program_.ask({"ptx", "sm_80"}, cuda).output.value_or("");
    EXPECT_THAT(ptx, testing::AllOf(HasSubstr(".target sm_80"), HasSubstr(".entry k("),
                                    HasSubstr("sqrt.rn.f32"), HasSubstr(".loc\t1 2 ")));
    EXPECT_FALSE(program_.ask({"ptx", "sm_80"}, "nonsense").output);
    EXPECT_FALSE(program_.ask({"ptx", "sm_1"}, cuda).output);
}

}  // namespace
}  // namespace warpglass::views
