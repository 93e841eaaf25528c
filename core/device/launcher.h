// A launcher is the command that starts the worker elsewhere, such as `ssh box`, as words. It comes from the
// command line or from a saved host, never from a kernel's file, and no shell on this machine ever sees it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/support/diagnostic.h"
#include "core/support/progress.h"

namespace warpglass {

// At blanks, with quotes and backslashes as in a shell, and nothing expanded. Throws a `usage` UserError.
std::vector<std::string> split_launcher(std::string_view command);

// The text that splits into these words.
std::string launcher_text(const std::vector<std::string>& launcher);

bool is_ssh(const std::vector<std::string>& launcher);

// The words that run a command through the launcher. ssh hands its command to the login shell on the far
// side, so there the command's words are quoted.
std::vector<std::string> with_command(std::vector<std::string> launcher, std::vector<std::string> command);

// Where the worker may be on the launcher's far side, likeliest first.
std::vector<std::string> worker_paths(const std::vector<std::string>& launcher);

// Where `copy_worker` puts it, from the folder in which a login starts.
inline constexpr std::string_view copied_worker_path = ".local/share/warpglass/warpglass-worker";

// Sends this machine's worker through an ssh launcher, and checks that it starts there. Throws UserError.
void copy_worker(const std::vector<std::string>& launcher, const Progress& progress = {});

// The far side was reached, and has no worker of this build: `copy_worker` would mend that.
class WorkerLacking : public UserError {
public:
    WorkerLacking(Diagnostic diagnostic, Message finding);

    const Message& finding() const { return finding_; }  // without the advice

private:
    Message finding_;
};

// Adds what to do. Throws WorkerLacking where the worker can be copied, else a plain UserError.
[[noreturn]] void refuse_lacking_worker(const std::vector<std::string>& launcher, const Message& finding);

// The last line with any text, cut short and without control characters, so that a message can quote it.
std::string last_line_of(std::string_view output);

}  // namespace warpglass
