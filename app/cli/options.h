// The command line, parsed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/debug/question.h"
#include "core/driver/machine_code.h"
#include "core/eval/callers.h"
#include "core/inspect/buffer_picture.h"
#include "core/run/run.h"

namespace warpglass::cli {

enum class Command : uint8_t {
    help,
    check,
    list,
    layout,
    emit,
    estimate,
    profile,
    run,
    bench,
    debug,
    atlas,
    doctor,
    tune,
    export_kernel,
    share,
    capture,
    compare,
    lsp,
    describe
};

struct Options {
    Command command = Command::help;
    std::string help;  // the text to print
    bool json = false;
    bool sarif = false;

    std::vector<std::string> files;
    CompileOptions compile;                // `arch` is the default until one is chosen
    std::optional<Arch> arch;              // as given
    std::vector<LaunchedKernel> launched;  // by the file that was named; `files` then has the chosen one's

    std::string buffer;
    std::optional<Arrangement> view;
    std::optional<Colouring> colouring;
    std::optional<size_t> access;
    std::string element;
    std::string svg_file;
    std::string png_file;
    std::string csv_file;

    std::optional<CodeForm> form;  // absent: CUDA
    std::string output_file;

    std::optional<size_t> gpu;  // in the table of those with an estimate
    std::string trace_file;
    bool tries_fixes = false;

    RunOptions run;  // without its inputs
    std::map<std::string, std::string> input_files;
    std::string output_folder;

    std::map<std::string, std::string> expected_files;
    std::string formula;  // FILE:FUNCTION
    std::string python = "python3";
    std::optional<double> tolerance;
    bool shrinks = false;
    bool tries_awkward_sizes = false;
    std::vector<std::pair<std::string, std::vector<std::string>>> each;

    std::optional<debug::Question> question;
    std::optional<int64_t> block;
    std::vector<std::string> watches;

    std::map<std::string, std::string> tried_values;  // each a list with commas
    std::vector<std::vector<std::string>> launchers;
    std::optional<size_t> budget;
    bool ignore_configurations = false;
    bool dry_run = false;
    bool write_winner = false;

    std::string export_form;  // "cu", "python" or empty
    bool no_run = false;

    std::string opcode;
    std::vector<DType> dtypes;
    std::string shape;
    std::vector<std::string> questions;
    std::optional<int> swizzle;  // in bytes
    bool mn_major = false;
    bool as_kernel = false;
    bool verify = false;

    bool copy_worker = false;

    std::vector<std::string> program;  // to capture
    bool keeps_tensors = false;
};

// `words` are the arguments after the program's name. Throws a `usage` UserError.
Options parse_options(const std::vector<std::string>& words);

// "0.1.0"
std::string_view version();

using warpglass::name_of;
std::string_view name_of(Arrangement view);
std::string_view name_of(Colouring colouring);

}  // namespace warpglass::cli
