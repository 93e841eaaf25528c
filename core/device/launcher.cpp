#include "core/device/launcher.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "core/device/child_process.h"
#include "core/device/protocol.h"
#include "core/device/toolkit.h"
#include "core/device/worker.h"

namespace warpglass {
namespace {

using Words = std::vector<std::string>;

constexpr const char* worker_name = "warpglass-worker";
constexpr double copy_quiet_seconds = 120;

bool names_ssh(const std::string& word) {
    return word == "ssh" || word.ends_with("/ssh");
}

std::string shell_quoted(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter >= 0x80 ||
               std::string_view("@%+=:,./_-~").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string text = "'";
    for (const char letter : word) {
        text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return text + "'";
}

// WARPGLASS_WORKER names the only worker that is tried, so a copy elsewhere would never be used.
bool can_copy_through(const Words& launcher) {
    return is_ssh(launcher) && environment("WARPGLASS_WORKER").empty();
}

std::string own_worker_bytes() {
    std::ostringstream bytes;
    bytes << std::ifstream(sibling_program(worker_name).value_or(""), std::ios::binary).rdbuf();
    if (!bytes) {
        refuse(Code::missing_tool, {},
               say("There is no `warpglass-worker` to copy. Keep it in the same folder as this program."));
    }
    return std::move(bytes).str();
}

// The file takes its name only once it is whole and has run, so a failed copy spoils no earlier one.
std::string receiving_script(size_t bytes) {
    const std::string path(copied_worker_path);
    return "new=" + path + ".$$; mkdir -p " + path.substr(0, path.rfind('/')) +
           " && cat > $new && test $(wc -c < $new) -eq " + std::to_string(bytes) +
           " && chmod 755 $new && $new < /dev/null && mv -f $new " + path +
           "; status=$?; rm -f $new; exit $status";
}

}  // namespace

Words split_launcher(std::string_view command) {
    Words words;
    bool in_word = false;
    char quote = 0;
    for (size_t at = 0; at < command.size(); ++at) {
        const char letter = command[at];
        if (quote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        const char next = at + 1 < command.size() ? command[at + 1] : '\0';
        const bool escapes = next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\')));
        if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter == '\\' && escapes ? command[++at] : letter;
        }
    }
    if (quote != 0 || words.empty()) {
        refuse(Code::usage, {}, say("A launcher is a command with its quotes closed, such as `ssh box`."));
    }
    return words;
}

std::string launcher_text(const Words& launcher) {
    Words words(launcher.size());
    std::ranges::transform(launcher, words.begin(), shell_quoted);
    return join(words, " ");
}

bool is_ssh(const Words& launcher) {
    return std::ranges::any_of(launcher, names_ssh);
}

Words with_command(Words launcher, Words command) {
    for (auto hops = std::ranges::count_if(launcher, names_ssh); hops > 0; --hops) {
        std::ranges::transform(command, command.begin(), shell_quoted);
    }
    launcher.insert(launcher.end(), command.begin(), command.end());
    return launcher;
}

Words worker_paths(const Words& launcher) {
    if (const std::string chosen = environment("WARPGLASS_WORKER"); !chosen.empty()) {
        return {chosen};
    }
    const std::optional<std::string> beside = sibling_program(worker_name);
    if (launcher.empty()) {
        return {beside.value_or(worker_name)};
    }
    // Only ssh starts at home. With another launcher, a relative path could be in a stranger's folder.
    Words paths = is_ssh(launcher) ? Words{std::string(copied_worker_path)} : Words{};
    if (beside) {
        paths.push_back(*beside);
    }
    paths.emplace_back(worker_name);
    return paths;
}

void copy_worker(const Words& launcher, const Progress& progress) {
    if (!can_copy_through(launcher)) {
        refuse(Code::usage, {},
               is_ssh(launcher)
                   ? say("WARPGLASS_WORKER names the worker, so a copy would not be used. Unset it.")
                   : say("The worker is copied only over ssh. Give a launcher such as `ssh box`."));
    }
    const std::string bytes = own_worker_bytes();
    if (progress.advanced) {
        progress.advanced(say("Copying the worker through `{0}`", launcher_text(launcher)), 0);
    }
    ProgramResult result;
    try {
        result = run_program(with_command(launcher, {"sh", "-c", receiving_script(bytes.size())}), bytes,
                             copy_quiet_seconds, progress);
    } catch (const std::system_error& error) {
        result = {.status = 127, .errors = error.code().message()};
    }
    if (result.status != 0 || result.output.find(wire::greeting) == std::string::npos) {
        const std::string reason = last_line_of(result.errors.empty() ? result.output : result.errors);
        refuse(Code::missing_tool, {},
               say("The worker could not be copied through `{0}` and started there (status {1}). The host "
                   "needs room in its home folder, this machine's kind of processor, and a C library as "
                   "recent. {2}",
                   launcher_text(launcher), result.status,
                   reason.empty() ? say("It printed no reason.") : say("It said: {0}", reason)));
    }
    end_idle_workers(launcher);
}

WorkerLacking::WorkerLacking(Diagnostic diagnostic, Message finding)
    : UserError(std::move(diagnostic)), finding_(std::move(finding)) {}

void refuse_lacking_worker(const Words& launcher, const Message& finding) {
    if (!can_copy_through(launcher)) {
        refuse(Code::missing_tool, {},
               say("{0} Put a `warpglass-worker` from the same build on the PATH of the worker's machine, or "
                   "give its path in WARPGLASS_WORKER.",
                   finding));
    }
    throw WorkerLacking({.code = Code::missing_tool,
                         .message = say("{0} To copy this build's worker there, run `warpglass-cli doctor "
                                        "--via {1} --copy-worker`.",
                                        finding, shell_quoted(launcher_text(launcher)))},
                        finding);
}

std::string last_line_of(std::string_view output) {
    constexpr size_t longest_bytes = 400;
    output = output.substr(0, output.find_last_not_of(" \r\n") + 1);
    std::string line(output.substr(output.rfind('\n') + 1, longest_bytes));
    std::ranges::replace_if(line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    return line;
}

}  // namespace warpglass
