#include "core/device/connection.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <system_error>

#include "core/device/launcher.h"
#include "core/device/protocol.h"
#include "core/device/toolkit.h"

namespace warpglass {
namespace {

using Outcome = ChildProcess::Outcome;
using Words = std::vector<std::string>;

constexpr size_t longest_banner_bytes = size_t{64} << 10;
constexpr size_t gathered_bytes = size_t{64} << 10;
constexpr int ssh_failure_status = 255;
constexpr int not_runnable_status = 126;
constexpr int not_found_status = 127;

// A working worker speaks every second. A launcher may wait in a queue or for a password first.
double patience_seconds(double usual) {
    const double chosen = std::strtod(environment("WARPGLASS_PATIENCE").c_str(), nullptr);
    return chosen > 0 ? chosen : usual;
}
constexpr double greeting_seconds = 120;
constexpr double reply_seconds = 30;

// Each path that is tried costs a login or a wait in a queue, so the one that last answered goes first.
class AnsweringPaths {
public:
    Words in_order(const Words& launcher) {
        Words paths = worker_paths(launcher);
        const std::scoped_lock lock(mutex_);
        if (const auto known = std::ranges::find(paths, paths_[launcher]); known != paths.end()) {
            std::rotate(paths.begin(), known, known + 1);
        }
        return paths;
    }

    void remember(const Words& launcher, const std::string& path) {
        const std::scoped_lock lock(mutex_);
        paths_[launcher] = path;
    }

private:
    std::mutex mutex_;
    std::map<Words, std::string> paths_;
};

AnsweringPaths& answering_paths() {
    static AnsweringPaths paths;
    return paths;
}

}  // namespace

void refuse_garbled_reply() {
    refuse(Code::missing_tool, {},
           say("The worker's reply makes no sense. Check that the launcher prints nothing to standard "
               "output once the worker has started."));
}

Connection::Connection(Words launcher, Progress progress)
    : launcher_(std::move(launcher)), progress_(std::move(progress)) {
    if (!launcher_.empty() && progress_.advanced) {
        progress_.advanced(say("Starting the worker through `{0}`", launcher_text(launcher_)), 0);
    }
    // The first path that fails for a reason other than its absence tells the most.
    std::optional<Message> failure;
    std::optional<Message> mismatch;
    for (const std::string& path : answering_paths().in_order(launcher_)) {
        const std::optional<std::string> theirs = start(path);
        if (theirs == wire::dialect()) {
            answering_paths().remember(launcher_, path);
            return;
        }
        const int status = child_->finish(theirs ? 0 : 1);
        if (theirs) {
            mismatch = say("The worker speaks version {0} of the protocol, and this program version {1}.",
                           last_line_of(*theirs), wire::dialect());
        } else if (status == ssh_failure_status) {
            refuse(Code::missing_tool, {}, why_it_ended(status));
        } else if (!failure &&
                   (launcher_.empty() || (status != not_found_status && status != not_runnable_status))) {
            failure = why_it_ended(status);
        }
    }
    if (failure && !mismatch) {
        refuse(Code::missing_tool, {}, *failure);
    }
    const std::string command = launcher_text(launcher_);
    const bool says_only_that = last_line_of(child_->errors()).find("warpglass-worker") != std::string::npos;
    const Message absence = says_only_that
                                ? say("`{0}` finds no `warpglass-worker` to run.", command)
                                : say("`{0}` finds no `warpglass-worker` to run. {1}", command, last_words());
    refuse_lacking_worker(launcher_, mismatch.value_or(absence));
}

Message Connection::last_words() const {
    // More may follow it in a message.
    const auto sentence = [](const std::string& line) {
        return line.empty() || line.ends_with('.') ? line : line + '.';
    };
    if (const std::string line = sentence(last_line_of(child_->errors())); !line.empty()) {
        return say("It said: {0}", line);
    }
    const std::string line = greeted_ ? "" : sentence(last_line_of(banner_));
    return line.empty() ? say("It printed no reason.")
                        : say("It printed this in place of a greeting: {0}", line);
}

Message Connection::why_it_ended(int status) const {
    const std::string command = launcher_text(launcher_);
    if (launcher_.empty()) {
        return say("The worker ended with status {0} before it answered. {1}", status, last_words());
    }
    if (!is_ssh(launcher_)) {
        return say(
            "`{0}` ended with status {1} before a worker answered. Check that the command works, and that "
            "`warpglass-worker` is on the PATH there or WARPGLASS_WORKER gives its path. {2}",
            command, status, last_words());
    }
    if (status == ssh_failure_status) {
        return say(
            "`{0}` could not log in (status {1}). Check that it works in a terminal without asking "
            "anything. {2}",
            command, status, last_words());
    }
    return say(
        "`{0}` ended with status {1} before a worker answered. Check that the login can run commands. If the "
        "host has no worker, `warpglass-cli doctor` copies one with `--copy-worker`. {2}",
        command, status, last_words());
}

// Gives the worker's dialect, or nothing if the child ends before it greets. Lines before the greeting are a
// login's banner.
std::optional<std::string> Connection::start(const std::string& program) {
    const Words words = with_command(launcher_, {program});
    try {
        child_ = std::make_unique<ChildProcess>(words);
    } catch (const std::system_error& error) {
        refuse(Code::missing_tool, {},
               launcher_.empty()
                   ? say("`{0}` cannot be started: {1}. Keep it in the same folder as this program.", program,
                         error.code().message())
                   : say("`{0}` cannot be started: {1}. Check the launcher's name.", words.front(),
                         error.code().message()));
    }
    banner_.clear();
    greeted_ = false;
    size_t line_start = 0;
    while (banner_.size() < longest_banner_bytes) {
        char letter = 0;
        const Outcome outcome = child_->read(&letter, 1, patience_seconds(greeting_seconds), progress_);
        if (outcome == Outcome::closed) {
            return std::nullopt;
        }
        if (outcome == Outcome::timed_out) {
            break;
        }
        if (letter != '\n' || banner_.compare(line_start, wire::greeting.size(), wire::greeting) != 0) {
            banner_ += letter;
            line_start = letter == '\n' ? banner_.size() : line_start;
            continue;
        }
        if (banner_.ends_with('\r')) {
            refuse(Code::missing_tool, {},
                   say("`{0}` puts a terminal before the worker, which alters its bytes. Leave out the "
                       "launcher's terminal option, such as `-t`.",
                       launcher_text(launcher_)));
        }
        std::string theirs = banner_.substr(line_start + wire::greeting.size());
        banner_.erase(line_start);
        banner_.erase(banner_.find_last_not_of(" \r\n") + 1);
        greeted_ = true;
        return theirs;
    }
    refuse(Code::missing_tool, {},
           say("No worker answered through `{0}`. Check that the command runs without asking anything, or "
               "give it more seconds with WARPGLASS_PATIENCE. {1}",
               launcher_text(launcher_.empty() ? words : launcher_), last_words()));
}

void Connection::check(Outcome outcome) {
    if (outcome == Outcome::timed_out) {
        refuse(
            Code::missing_tool, {},
            say("The worker was silent for {0} s, and was stopped. Check the link to its machine; the next "
                "run starts a new one.",
                patience_seconds(reply_seconds)));
    }
    if (outcome == Outcome::closed) {
        const int status = child_->finish(1);
        refuse(Code::missing_tool, {},
               say("The link to the worker was lost (status {0}); the next run starts a new one. {1}", status,
                   last_words()));
    }
}

void Connection::flush() {
    check(child_->write(unsent_, patience_seconds(reply_seconds), progress_));
    unsent_.clear();
}

void Connection::write(const char* bytes, size_t count) {
    if (count < gathered_bytes) {
        unsent_.append(bytes, count);
        return;
    }
    flush();
    check(child_->write({bytes, count}, patience_seconds(reply_seconds), progress_));
}

void Connection::read(char* bytes, size_t count) {
    flush();
    check(child_->read(bytes, count, patience_seconds(reply_seconds), progress_));
}

void Connection::await_answer() {
    auto reply = wire::Reply::working;
    while (reply == wire::Reply::working) {
        reply = wire::take<wire::Reply>(*this);
    }
    if (reply == wire::Reply::failed) {
        throw UserError(wire::take<Diagnostic>(*this));
    }
    if (reply != wire::Reply::done) {
        refuse_garbled_reply();
    }
}

}  // namespace warpglass
