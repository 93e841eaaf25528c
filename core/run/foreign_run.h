// Runs a kernel of another compiler, from its PTX or its CUDA (docs/ptx.md).
#pragma once

#include <string>

#include "core/ptx/translation.h"
#include "core/run/run.h"

namespace warpglass {

// By its ending: `.ptx` or `.cu`.
bool is_foreign_file(const std::string& path);

struct ForeignKernel {
    std::string path;
    std::string text;
    ptx::Launch launch;
    std::optional<Arch> arch;  // to compile CUDA for. Default: that of the GPU that it runs on, else sm_90a
    bool has_source = true;    // if not, the PTX's `.loc` is passed over
};

// Its translation points into it, so it stays where it is made.
struct ForeignCode {
    ForeignKernel kernel;
    ptx::Module module;
    std::unique_ptr<const ptx::Translation> translation;

    // The launch's, as they start, and then the translation's own.
    std::vector<Tensor> all_tensors(std::map<std::string, Tensor> inputs) const;
};

// With the paths of its tensors' values resolved. `kernel` chooses another than its own. Throws UserError.
ptx::Launch read_launch(std::string_view json, const std::string& path, const std::string& kernel);

// These two throw UserError. NVRTC makes the PTX of CUDA.
std::string ptx_of(const ForeignKernel& kernel, const RunOptions& options);
ptx::Module parse_ptx_of(const ForeignKernel& kernel, const std::string& text);

// The file that the spans of its translation are in: the kernel's own, or the one that `.loc` names.
std::string file_of_spans(const ForeignKernel& kernel, const ptx::Module& module,
                          const ptx::Function& function);

// The launch's tensors, as they start: the inputs, else its own values, else zeros. Throws a `usage`
// UserError for an input that is not one's.
std::vector<Tensor> first_tensors(const ptx::Launch& launch, std::map<std::string, Tensor> inputs);

// Throws a `usage` UserError if the launch has no such tensor.
size_t tensor_number(const ptx::Launch& launch, const std::string& name);

struct ForeignRun {
    RunReport run;       // it has no tensors if it never started
    std::string kernel;  // as the source names it
    std::string target;  // of the PTX
    std::string file;    // that the diagnostics' spans are in
};

// On the simulator, unless the options say the GPU. Throws only Cancelled.
ForeignRun run_foreign(const ForeignKernel& kernel, const RunOptions& options);

}  // namespace warpglass
