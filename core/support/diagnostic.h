// What we tell the user about a kernel: a message, a place and fixes.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/message.h"
#include "core/support/span.h"

namespace warpglass {

enum class Severity : uint8_t { error, warning, note };

enum class Code : uint8_t {
    syntax,
    unsupported,
    missing_parameter,
    evaluation,  // the file's compile-time Python raises: a failed assert, an unknown name
    limit,
    shape,
    dtype,
    resources,
    gemm_k,
    sub_atom,
    slow_path,
    suspicious,   // legal, but likely a mistake
    portability,  // right here, but TileLang's own compiler gets it wrong
    race,
    deadlock,
    out_of_bounds,
    uninitialized,
    assertion,     // a device assert failed
    unwritten,     // nothing wrote some elements of a result
    not_a_number,  // a NaN of the kernel's making reaches a tensor
    overflow,      // signed arithmetic wrapped
    partial,       // the verdict covers less than the whole run
    assumed,       // parameters were given values by us
    bottleneck,    // the estimate is far above the floor
    mismatch,
    unexpected,  // a tensor differs from what the user expects
    timeout,
    device_fault,  // the GPU stopped the kernel
    usage,         // wrong options or an unreadable file
    missing_tool,  // something is missing from the machine
    internal,      // a fault of ours
};

std::string_view name_of(Severity severity);
std::string_view name_of(Code code);

// Parameter name to Python literal, as `--set` takes them.
using Settings = std::map<std::string, std::string>;

struct TextEdit {
    Span span;
    std::string text;
};

struct Fix {
    Message title;
    Settings set;
    std::vector<TextEdit> edits;  // against the compiled text; they do not overlap
};

// Another place that has a part in it, such as a race's other access.
struct Related {
    Span span;
    Message message;
};

struct Diagnostic {
    Severity severity = Severity::error;
    Code code = Code::internal;
    Span span;
    Message message;
    std::vector<Fix> fixes;
    std::vector<Related> related;
};

// What is said at the call that leads to a diagnostic in an imported file.
Message reached_from_here();

bool has_errors(const std::vector<Diagnostic>& diagnostics);

// Ends a stage because of the user's kernel, options or machine.
class UserError : public std::exception {
public:
    explicit UserError(Diagnostic diagnostic);

    const Diagnostic& diagnostic() const { return diagnostic_; }
    const char* what() const noexcept override { return text_.c_str(); }

private:
    Diagnostic diagnostic_;
    std::string text_;
};

[[noreturn]] void refuse(Code code, Span span, Message message, std::vector<Fix> fixes = {});

// A broken invariant of ours. It never counts as an expected failure.
class InternalError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

inline void ensure(bool holds, const char* invariant) {
    if (!holds) {
        throw InternalError(invariant);
    }
}

}  // namespace warpglass
