#include "core/support/diagnostic.h"

#include <algorithm>
#include <array>
#include <utility>

namespace warpglass {

std::string_view name_of(Severity severity) {
    constexpr std::array names{"error", "warning", "note"};
    return names.at(static_cast<size_t>(severity));
}

std::string_view name_of(Code code) {
    constexpr std::array names{
        "syntax",        "unsupported",   "missing-parameter", "evaluation", "limit",
        "shape",         "dtype",         "resources",         "gemm-k",     "sub-atom",
        "slow-path",     "suspicious",    "portability",       "race",       "deadlock",
        "out-of-bounds", "uninitialized", "assertion",         "unwritten",  "not-a-number",
        "overflow",      "partial",       "assumed",           "bottleneck", "mismatch",
        "unexpected",    "timeout",       "device-fault",      "usage",      "missing-tool",
        "internal"};
    static_assert(names.size() == static_cast<size_t>(Code::internal) + 1);
    return names.at(static_cast<size_t>(code));
}

Message reached_from_here() {
    return say("It is reached from here.");
}

bool has_errors(const std::vector<Diagnostic>& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& found) { return found.severity == Severity::error; });
}

UserError::UserError(Diagnostic diagnostic)
    : diagnostic_(std::move(diagnostic)), text_(render(diagnostic_.message)) {}

void refuse(Code code, Span span, Message message, std::vector<Fix> fixes) {
    throw UserError({Severity::error, code, span, std::move(message), std::move(fixes)});
}

}  // namespace warpglass
