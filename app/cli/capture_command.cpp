// `capture`: runs the user's own program once, and keeps the values that it gives its kernels.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/diagnostic_text.h"
#include "app/cli/report_text.h"
#include "core/driver/recorded_run.h"

namespace warpglass::cli {
namespace {

// It keeps the terminal. With `--json` it writes to standard error, so that the reply stands alone.
int status_of_run(std::vector<std::string> words, bool json) {
    std::vector<char*> pointers;
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, json ? STDERR_FILENO : STDOUT_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, pointers[0], &streams, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) {
        refuse(Code::missing_tool, {},
               say("`{0}` cannot be started: {1}.", words[0], std::generic_category().message(error)));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Status capture_command(const Options& options) {
    const Recording recording;
    // Ctrl+C ends the program, such as a server, and what it recorded is still listed.
    defer_interrupt();
    const int status = status_of_run(Recording::around(options.program), options.json);
    const std::vector<RecordedKernel> kernels = recording.kernels();
    std::vector<Diagnostic> diagnostics;
    if (kernels.empty()) {
        diagnostics.push_back({Severity::error, Code::usage, {}, nothing_recorded(status)});
    } else if (status != 0) {
        diagnostics.push_back(
            {Severity::warning,
             Code::partial,
             {},
             say("The program ended with status {0}, so it may not have reached every kernel.", status)});
    }
    Json reply = outcome_to_json(diagnostics);
    reply["status"] = status;
    reply["kernels"] = Json::array();
    const Painter paint = output_painter();
    std::vector<Row> rows;
    for (const auto& [file, kernel, values] : kernels) {
        reply["kernels"].push_back({{"file", file}, {"name", kernel}, {"values", settings_to_json(values)}});
        std::vector<std::string> entries;
        for (const auto& [name, value] : values) {
            entries.push_back(name + "=" + value);
        }
        rows.push_back({paint(kernel, Ink::bold), paint(file), paint(join(entries, " "))});
    }
    if (options.json) {
        print_json(reply);
    } else {
        for (const Diagnostic& found : diagnostics) {
            print_error(diagnostic_text(found, "warpglass-cli", "", error_painter()));
        }
        print_output(table(rows));
    }
    return status_of(diagnostics);
}

}  // namespace warpglass::cli
