// `capture`: runs the user's own program once, and keeps what it gives its kernels and what they became.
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

std::vector<Diagnostic> caveats_of(const std::vector<RecordedCall>& calls) {
    std::vector<Diagnostic> found;
    for (const RecordedCall& call : calls) {
        if (call.failure) {
            found.push_back({Severity::warning, Code::partial, {}, why_not_kept(call)});
        }
        for (const Message& note : call.notes) {
            found.push_back({Severity::note, Code::limit, {}, say("`{0}`: {1}", call.name, note)});
        }
    }
    return found;
}

Json calls_to_json(const std::vector<RecordedCall>& calls) {
    Json all = Json::array();
    for (const RecordedCall& call : calls) {
        Json launches = Json::array();
        const std::vector<std::string> commands = run_commands(call);
        for (size_t index = 0; index < commands.size(); ++index) {
            launches.push_back({{"ptx", call.ptx_file(index)},
                                {"launch", call.launch_file(index)},
                                {"command", commands[index]}});
        }
        all.push_back({{"name", call.name},
                       {"file", call.file},
                       {"compiler", call.compiler},
                       {"folder", call.folder.string()},
                       {"inputs", call.kept_inputs},
                       {"results", call.kept_results},
                       {"launches", launches}});
    }
    return all;
}

std::string calls_text(const std::vector<RecordedCall>& calls, const Painter& paint) {
    std::string text;
    for (const RecordedCall& call : calls) {
        if (!call.launches.empty()) {
            text += '\n' + paint(call.name, Ink::bold) + paint(" from " + call.compiler, Ink::faint) + '\n';
        }
        for (const std::string& command : run_commands(call)) {
            text += "  " + paint(command) + '\n';
        }
    }
    return text;
}

}  // namespace

Status capture_command(const Options& options) {
    const Recording recording(options.output_folder, options.keeps_tensors);
    // Ctrl+C ends the program, such as a server, and what it recorded is still listed.
    defer_interrupt();
    const int status = status_of_run(recording.around(options.program), options.json);
    const std::vector<RecordedKernel> kernels = recording.kernels();
    const std::vector<RecordedCall> calls = recording.calls();
    std::vector<Diagnostic> diagnostics = caveats_of(calls);
    if (kernels.empty() && calls.empty()) {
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
    reply["calls"] = calls_to_json(calls);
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
        print_output(table(rows) + calls_text(calls, paint));
    }
    return status_of(diagnostics);
}

}  // namespace warpglass::cli
