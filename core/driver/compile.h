// The compiler's one entry point, and the one value that the CLI and the panels read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/emit/cuda.h"
#include "core/eval/front_end.h"
#include "core/lower/decisions.h"

namespace warpglass {

struct Foreign;

struct CompileOptions {
    std::string folder;  // of the file, for its sibling modules
    std::string kernel;
    Settings settings;
    Arch arch = Arch::sm_90a;
    Rules rules;
    bool strict = false;       // warnings become errors
    bool keep_passes = false;  // print the IR after each stage
    Progress progress;
    UnsavedModules unsaved_modules;
    bool assumes_values = false;  // where nothing gives a parameter one, unless `strict`
    bool arch_follows_file =
        false;           // `arch` is only a default, which a kernel that needs tensor memory changes
    std::string file;    // its own path, by which its callers and its recorded run are found
    std::string caller;  // the launcher through which the file was opened, whose values it takes
    std::string launch;  // the path of the launch of PTX or CUDA. Default: the file's, ending in .json
};

struct PassRecord {
    std::string name;
    double seconds = 0;
    std::string text;  // with `keep_passes`
};

// A failed compile still holds all that the earlier stages learned.
struct Report {
    std::string text;  // the source as UTF-8, which spans refer to
    ModuleFiles modules;
    Arch arch = Arch::sm_90a;
    Rules rules;
    std::vector<KernelListing> kernels;
    std::string kernel;
    std::vector<Parameter> parameters;
    ScalarValues scalar_values;
    std::vector<Diagnostic> diagnostics;
    std::optional<tile::Program> program;
    std::vector<PathStep> path;
    std::vector<Placement> placements;
    std::optional<LaunchPlan> plan;
    CudaSource cuda;
    std::vector<PassRecord> passes;
    bool lacks_tensor_memory = false;  // the target does, and that is the error
    // For another compiler's kernel. Then there is no plan, and the program has only a signature.
    std::shared_ptr<const Foreign> foreign;

    bool ok() const { return (plan || foreign) && !has_errors(diagnostics); }
    bool has_same_source(const Report& other) const {
        return text == other.text && modules == other.modules && foreign == other.foreign;
    }
};

// `source` is the file's bytes. Throws only Cancelled: a fault of ours becomes an `internal` diagnostic.
Report compile(const std::string& source, const CompileOptions& options);

// The same program on the source's own blocks, for those who ask for one of them by its number.
Report with_source_grid(Report report);

}  // namespace warpglass
