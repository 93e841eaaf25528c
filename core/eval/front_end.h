// From a file's text to tile IR, without starting Python.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/eval/module_files.h"
#include "core/ir/launch_plan.h"
#include "core/ir/tile.h"
#include "core/support/diagnostic.h"
#include "core/support/progress.h"

namespace warpglass {

struct KernelListing {
    std::string name;
    Span span;
    std::vector<Settings> variants;  // the values that the file itself calls it with
};

enum class ParameterSource : uint8_t {
    set,
    comment,
    call,
    default_value,
    missing,
    project,
    recorded,
    assumed
};

// What the text suggests for a parameter that has no value.
struct Guess {
    std::vector<std::string> values;  // as `--set` takes them, the likeliest first
    bool sizes_a_tile = false;        // so less of it takes less memory
    std::set<int> lines;              // that its value reaches
};

struct Parameter {
    std::string name;
    std::string value;  // a Python literal, with a dtype as its quoted name; empty if missing
    ParameterSource source = ParameterSource::missing;
    bool binds_at_launch = false;  // a dynamic symbol or a scalar argument
    Guess guess;
};

struct FrontEndOptions {
    std::string folder;  // where sibling modules are looked for; empty for nowhere
    std::string kernel;  // empty: the first that the file calls, else its only one
    Settings settings;
    Arch arch = Arch::sm_90a;
    Progress progress;
    UnsavedModules unsaved_modules;
    Settings from_project;  // these come after the file's own call, and before the defaults
    Settings assumed;       // for what is still missing
    std::string file;       // its own path, if it has one
    std::string caller;     // the launcher that was opened. `from_project` is then its call, and comes first
};

// All that was learned, also where there are errors; `program` is present only if there are none.
struct FrontEndResult {
    std::string text;  // the source as UTF-8 with \n line ends, which spans refer to
    ModuleFiles modules;
    std::vector<KernelListing> kernels;
    std::string kernel;
    std::vector<Parameter> parameters;
    ScalarValues scalar_values;  // of the program's scalars that have one
    std::optional<tile::Program> program;
    bool lacks_tensor_memory = false;  // the target does, and that is the error
    std::vector<Diagnostic> diagnostics;
};

// `source` is the file's bytes. Throws only Cancelled and InternalError.
FrontEndResult run_front_end(const std::string& source, const FrontEndOptions& options);

}  // namespace warpglass
