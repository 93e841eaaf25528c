// CUDA to PTX through LLVM's NVPTX back end.
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/TargetSelect.h>

#include "app/clang_reader/invocation.h"

namespace warpglass::clang_reader {
namespace {

class EmitPtx : public clang::EmitAssemblyAction {
public:
    explicit EmitPtx(llvm::SmallVectorImpl<char>& ptx) : ptx_(ptx) {}

protected:
    bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
        compiler.setOutputStream(std::make_unique<llvm::raw_svector_ostream>(ptx_));
        return EmitAssemblyAction::BeginSourceFileAction(compiler);
    }

private:
    llvm::SmallVectorImpl<char>& ptx_;
};

}  // namespace

int print_ptx(const Source& source) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    llvm::SmallString<0> ptx;
    if (!run_clang(std::make_unique<EmitPtx>(ptx), source,
                   {"-O3", "-ffp-contract=off", "-gline-directives-only", "-fno-verbose-asm",
                    "-fno-strict-aliasing"})) {
        return 1;
    }
    llvm::outs() << ptx;
    return 0;
}

}  // namespace warpglass::clang_reader
