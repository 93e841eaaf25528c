// How a command ends: its exit status, and its diagnostics as text or JSON.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/options.h"
#include "core/run/run_json.h"

namespace warpglass::cli {

// In rising order of precedence.
enum class Status : uint8_t {
    fine = 0,
    kernel = 1,
    usage = 2,
    missing = 3,
    internal = 70,
    interrupted = 130
};

Status status_of(const std::vector<Diagnostic>& diagnostics);

CompileOptions in_folder_of(const std::string& file, CompileOptions options);

// The file itself, or the source that its PTX names.
std::string file_of_lines(const std::string& file, const Report& report);

// An unreadable file gives a report with only that diagnostic.
Report compile_file(const std::string& file, const CompileOptions& options);

// By its words alone, in any encoding.
bool may_hold_a_kernel(std::string source);

// Whether the file is Python that is not ours to judge. One that may hold a kernel and cannot be read is
// ours.
bool holds_no_kernel(const std::string& source, const Report& report);

// With the passes, where `--dump` asks for them.
Json reply_for(const Report& report, const Options& options);
void print_json(const Json& reply);

// What `print_json` is given meanwhile is returned, and not printed.
Json capture_json(const std::function<void()>& work);

// On standard error.
void print_diagnostics(const std::string& file, const Report& report, const Options& options);

// Prints a failure that belongs to no file.
Status fail(const Diagnostic& diagnostic, bool json);

// Makes a crash or an interrupt end with a message and a status, and a closed pipe harmless.
void catch_signals(bool json);

// From now on the first Ctrl+C only makes the result true, and the second ends the program.
std::function<bool()> defer_interrupt();

}  // namespace warpglass::cli
