#include "core/driver/embedded_c.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>

#include "core/device/child_process.h"

namespace warpglass {
namespace {

constexpr double patience_seconds = 20;
constexpr size_t most_errors = 5;

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

std::string_view trimmed(std::string_view line) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

struct ClangError {
    size_t line = 0;  // of the CUDA
    std::string_view message;
};

// "kernel.cu:12:5: error: ..."
std::optional<ClangError> error_in(std::string_view line) {
    constexpr std::string_view file = "kernel.cu:";
    constexpr std::string_view mark = "error: ";
    const size_t place = line.find(file);
    const size_t words = line.find(mark);
    if (place == std::string_view::npos || words == std::string_view::npos || words < place) {
        return std::nullopt;
    }
    ClangError error{.message = line.substr(words + mark.size())};
    std::from_chars(line.data() + place + file.size(), line.data() + words, error.line);
    return error;
}

// The helper knows only part of CUDA's own headers and intrinsics, so NVRTC may accept what it lacks.
bool may_be_the_toolkits(std::string_view message) {
    constexpr std::array marks{"'__", "'half", "'nv_", "'atomic", "'make_", "' file not found"};
    return std::ranges::any_of(
        marks, [&](std::string_view mark) { return message.find(mark) != std::string_view::npos; });
}

// The C line's own place in the file where a string there spells it, else the statement that brought it in.
Span place_of(const Report& report, size_t cuda_line) {
    const std::vector<std::string_view> python = lines_of(report.text);
    const std::vector<std::string_view> cuda = lines_of(report.cuda.text);
    const auto whole_line = [&](size_t index, std::string_view part) {
        const int column = static_cast<int>(python[index].find(part)) + 1;
        const int line = static_cast<int>(index) + 1;
        return Span{line, column, line, column + static_cast<int>(part.size())};
    };
    if (cuda_line < 1 || cuda_line > std::min(cuda.size(), report.cuda.source_lines.size())) {
        return report.program->kernels.front().span;
    }
    const std::string_view spelling = trimmed(cuda[cuda_line - 1]);
    const auto spells = [&](std::string_view line) { return line.find(spelling) != std::string_view::npos; };
    if (std::ranges::count_if(python, spells) == 1) {
        return whole_line(std::ranges::find_if(python, spells) - python.begin(), spelling);
    }
    const auto line = static_cast<size_t>(report.cuda.source_lines[cuda_line - 1]);
    return line >= 1 && line <= python.size() ? whole_line(line - 1, trimmed(python[line - 1]))
                                              : report.program->kernels.front().span;
}

std::optional<ProgramResult> read_with_clang(const Report& report, const Progress& progress) {
    const std::optional<std::string> helper = sibling_program("warpglass-clang");
    try {
        return helper ? std::optional(run_program({*helper, "ptx", "sm_90a"}, report.cuda.text,
                                                  patience_seconds, progress))
                      : std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

}  // namespace

bool has_embedded_c(const Report& report) {
    return report.program && !report.program->foreign_sources.empty();
}

std::vector<Diagnostic> check_embedded_c(const Report& report, const Progress& progress) {
    if (!has_embedded_c(report)) {
        return {};
    }
    const Span first = report.program->foreign_sources.front().span;
    const std::optional<ProgramResult> result = read_with_clang(report, progress);
    if (!result) {
        return {{Severity::note, Code::missing_tool, first,
                 say("The embedded C is not checked, since `warpglass-clang` is missing. NVRTC reads it "
                     "before a run on a GPU.")}};
    }
    std::vector<Diagnostic> found;
    for (const std::string_view line : lines_of(result->errors)) {
        const std::optional<ClangError> error = error_in(line);
        if (error && may_be_the_toolkits(error->message)) {
            // What follows may be only its consequence.
            found.push_back({Severity::note, Code::unsupported, place_of(report, error->line),
                             say("The embedded C is not checked from here on, since clang knows only part of "
                                 "CUDA's headers: {0}. NVRTC reads it before a run on a GPU.",
                                 error->message)});
            break;
        }
        if (error && found.size() < most_errors) {
            found.push_back({Severity::error, Code::syntax, place_of(report, error->line),
                             say("In the embedded C: {0}.", error->message)});
        }
    }
    if (found.empty() && result->status != 0) {
        found.push_back({Severity::note, Code::unsupported, first,
                         say("The embedded C is not checked, since clang did not get to its end. NVRTC reads "
                             "it before a run on a GPU.")});
    }
    return found;
}

}  // namespace warpglass
