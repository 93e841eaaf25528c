#include "app/cli/outcome.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/cli/diagnostic_text.h"
#include "app/cli/files.h"
#include "app/cli/report_text.h"
#include "core/driver/foreign.h"
#include "core/xray/examine.h"

namespace warpglass::cli {
namespace {

Status status_for(Code code) {
    switch (code) {
    case Code::usage:
        return Status::usage;
    case Code::missing_tool:
        return Status::missing;
    case Code::internal:
        return Status::internal;
    default:
        return Status::kernel;
    }
}

// A handler may not allocate, so its words are made beforehand.
struct LastWords {
    std::string text;
    int descriptor = STDERR_FILENO;
};
LastWords crash_words;
LastWords interrupt_words;
std::atomic<bool> defers_interrupt = false;
std::atomic<bool> interrupted = false;
Json* captured = nullptr;

std::string json_text(const Json& reply) {
    return reply.dump(output_is_terminal() ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
}

LastWords words_for(const Diagnostic& diagnostic, bool json) {
    if (json) {
        return {json_text(outcome_to_json({diagnostic})), STDOUT_FILENO};
    }
    return {diagnostic_text(diagnostic, "warpglass-cli", "", error_painter())};
}

[[noreturn]] void leave(const LastWords& words, int status) {
    [[maybe_unused]] const ssize_t written = write(words.descriptor, words.text.data(), words.text.size());
    _exit(status);
}

void handle(std::initializer_list<int> signals, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    for (const int number : signals) {
        // One that is ignored (under nohup) or handled (by a sanitizer) stays so.
        struct sigaction before{};
        if (sigaction(number, nullptr, &before) == 0 && before.sa_handler == SIG_DFL) {
            sigaction(number, &action, nullptr);
        }
    }
}

}  // namespace

Status status_of(const std::vector<Diagnostic>& diagnostics) {
    Status status = Status::fine;
    for (const Diagnostic& found : diagnostics) {
        if (found.severity == Severity::error) {
            status = std::max(status, status_for(found.code));
        }
    }
    return status;
}

CompileOptions in_folder_of(const std::string& file, CompileOptions options) {
    options.folder = folder_of(file);
    std::error_code ignored;
    options.file = file == "-" ? "" : std::filesystem::absolute(file, ignored);
    options.progress = progress_line();
    return options;
}

Report compile_file(const std::string& file, const CompileOptions& options) {
    try {
        return xray::compile_or_examine(read_source(file), in_folder_of(file, options));
    } catch (const UserError& error) {
        return {.arch = options.arch, .diagnostics = {error.diagnostic()}};
    }
}

bool may_hold_a_kernel(std::string source) {
    std::erase(source, '\0');  // which UTF-16 puts between the letters
    return source.find("tilelang") != std::string::npos || source.find(".Kernel") != std::string::npos;
}

bool holds_no_kernel(const std::string& source, const Report& report) {
    const bool is_unread = std::ranges::any_of(report.diagnostics, [](const Diagnostic& found) {
        return found.code == Code::syntax || found.code == Code::limit || found.code == Code::internal;
    });
    return report.kernels.empty() && !(is_unread && may_hold_a_kernel(source));
}

std::string file_of_lines(const std::string& file, const Report& report) {
    std::error_code ignored;
    const bool is_other =
        report.foreign && report.foreign->source_path != std::filesystem::absolute(file, ignored);
    return is_other ? report.foreign->source_path : file;
}

Json reply_for(const Report& report, const Options& options) {
    Json reply = report_to_json(report);
    if (const std::string file = file_of_lines(options.files[0], report);
        !options.launched.empty() || file != options.files[0]) {
        reply["file"] = file;
        for (Json& found : reply["diagnostics"]) {
            found.emplace("file", file);
            for (size_t other = 0; found.contains("related") && other < found["related"].size(); ++other) {
                found["related"][other].emplace("file", file);
            }
        }
    }
    if (options.compile.keep_passes) {
        reply["passes"] = passes_to_json(report.passes);
    }
    return reply;
}

void print_json(const Json& reply) {
    if (captured != nullptr) {
        *captured = reply;
    } else {
        print_output(json_text(reply));
    }
}

Json capture_json(const std::function<void()>& work) {
    Json reply;
    const std::unique_ptr<Json, void (*)(Json*)> capture(captured = &reply,
                                                         [](Json*) { captured = nullptr; });
    work();
    return reply;
}

void print_diagnostics(const std::string& file, const Report& report, const Options& options) {
    const Painter paint = error_painter();
    std::string text = options.compile.keep_passes ? passes_text(report, paint) : "";
    for (const Diagnostic& found : report.diagnostics) {
        const bool about_the_file =
            found.span.line > 0 || (!report.text.empty() && found.code != Code::missing_tool);
        text += diagnostic_text(
            found,
            about_the_file ? (found.span.line > 0 ? file_of_lines(file, report) : file) : "warpglass-cli",
            report.text, paint);
    }
    print_error(text);
}

Status fail(const Diagnostic& diagnostic, bool json) {
    try {
        (json ? print_output : print_error)(words_for(diagnostic, json).text);
    } catch (const UserError& error) {
        print_error(words_for(error.diagnostic(), false).text);
    }
    return status_for(diagnostic.code);
}

void catch_signals(bool json) {
    crash_words = words_for({.message = say("The program crashed. This is a fault of ours; please report it "
                                            "with the file and the command.")},
                            json);
    interrupt_words = words_for({.code = Code::usage, .message = say("Interrupted.")}, json);

    // A stack that has overflowed has no room for the handler.
    static std::array<char, size_t{128} << 10> spare_stack;
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
        stack = {.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
        sigaltstack(&stack, nullptr);
    }
    handle({SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT},
           [](int) { leave(crash_words, static_cast<int>(Status::internal)); });
    handle({SIGINT, SIGTERM, SIGHUP}, [](int number) {
        if (number != SIGINT || !defers_interrupt || interrupted.exchange(true)) {
            leave(interrupt_words, 128 + number);
        }
    });
    handle({SIGPIPE, SIGXFSZ}, SIG_IGN);
}

std::function<bool()> defer_interrupt() {
    defers_interrupt = true;
    return [] { return interrupted.load(); };
}

}  // namespace warpglass::cli
