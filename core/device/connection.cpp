#include "core/device/connection.h"

#include <cstdlib>
#include <system_error>

#include "core/device/protocol.h"
#include "core/device/toolkit.h"

namespace warpglass {
namespace {

using Outcome = ChildProcess::Outcome;

constexpr const char* worker_name = "warpglass-worker";
constexpr size_t longest_banner_bytes = size_t{64} << 10;
constexpr size_t gathered_bytes = size_t{64} << 10;
constexpr int ssh_failure_status = 255;

// A working worker speaks every second. A launcher may wait in a queue or for a password first.
double patience_seconds(double usual) {
    const double chosen = std::strtod(environment("WARPGLASS_PATIENCE").c_str(), nullptr);
    return chosen > 0 ? chosen : usual;
}
constexpr double greeting_seconds = 120;
constexpr double reply_seconds = 30;

Message last_words(const ChildProcess& child) {
    std::string text = child.errors();
    text.erase(text.find_last_not_of(" \r\n") + 1);
    if (text.empty()) {
        return say("It printed no reason.");
    }
    return say("It said: {0}", text.substr(text.rfind('\n') + 1, 400));
}

// The far side of a launcher may share our file system, or have the worker on its PATH.
std::vector<std::string> programs_to_try(bool through_launcher) {
    if (const std::string chosen = environment("WARPGLASS_WORKER"); !chosen.empty()) {
        return {chosen};
    }
    const std::optional<std::string> beside = sibling_program(worker_name);
    if (beside && through_launcher) {
        return {*beside, worker_name};
    }
    return {beside.value_or(worker_name)};
}

}  // namespace

Connection::Connection(std::vector<std::string> launcher, Progress progress)
    : launcher_(std::move(launcher)), progress_(std::move(progress)) {
    int status = 0;
    for (const std::string& program : programs_to_try(!launcher_.empty())) {
        if (start(program)) {
            return;
        }
        status = child_->finish(1);
        if (status == ssh_failure_status) {
            break;
        }
    }
    if (launcher_.empty()) {
        refuse(Code::missing_tool, {},
               say("The worker ended with status {0} before it answered. {1}", status, last_words(*child_)));
    }
    refuse(Code::missing_tool, {},
           say("`{0}` ended with status {1} before a worker answered. Check that the command works, and that "
               "`warpglass-worker` is on the PATH there or WARPGLASS_WORKER gives its path. {2}",
               join(launcher_, " "), status, last_words(*child_)));
}

// False if the child ends before it greets. Lines before the greeting are a login's banner.
bool Connection::start(const std::string& program) {
    std::vector<std::string> words = launcher_;
    words.push_back(program);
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
    std::string line;
    for (size_t seen = 0; seen < longest_banner_bytes; ++seen) {
        char letter = 0;
        const Outcome outcome = child_->read(&letter, 1, patience_seconds(greeting_seconds), progress_);
        if (outcome == Outcome::closed) {
            return false;
        }
        if (outcome == Outcome::timed_out) {
            break;
        }
        if (letter != '\n') {
            line += letter;
        } else if (!line.starts_with(wire::greeting)) {
            line.clear();
        } else if (line.ends_with('\r')) {
            refuse(Code::missing_tool, {},
                   say("`{0}` puts a terminal before the worker, which alters its bytes. Leave out the "
                       "launcher's terminal option, such as `-t`.",
                       join(launcher_, " ")));
        } else if (const std::string theirs = line.substr(wire::greeting.size());
                   theirs != std::to_string(wire::version)) {
            refuse(Code::missing_tool, {},
                   say("The worker speaks version {0} of the protocol, and this program version {1}. Use a "
                       "`warpglass-worker` from the same build.",
                       theirs, wire::version));
        } else {
            return true;
        }
    }
    refuse(Code::missing_tool, {},
           say("No worker answered through `{0}`. Check that the command runs without asking anything, or "
               "give it more seconds with WARPGLASS_PATIENCE.",
               join(words, " ")));
}

void Connection::check(Outcome outcome) {
    if (outcome == Outcome::timed_out) {
        refuse(Code::missing_tool, {},
               say("The worker was silent for {0} s, and was stopped. Check the link to its machine, and try "
                   "again.",
                   patience_seconds(reply_seconds)));
    }
    if (outcome == Outcome::closed) {
        const int status = child_->finish(1);
        refuse(Code::missing_tool, {},
               say("The link to the worker was lost (status {0}); the next run starts a new one. {1}", status,
                   last_words(*child_)));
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
        refuse(Code::missing_tool, {},
               say("The worker's reply makes no sense. Check that the launcher prints nothing to standard "
                   "output once the worker has started."));
    }
}

}  // namespace warpglass
