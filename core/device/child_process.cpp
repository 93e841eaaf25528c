#include "core/device/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include "core/device/stopwatch.h"

namespace warpglass {
namespace {

constexpr int poll_milliseconds = 25;  // how soon a cancel is seen
constexpr size_t kept_error_bytes = size_t{64} << 10;
constexpr int channel_bytes = 1 << 20;
constexpr double tidying_seconds = 0.25;

void close_once(int& descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
        descriptor = -1;
    }
}

// Closes the ends that nobody took.
struct Channel {
    std::array<int, 2> ends{-1, -1};

    Channel() = default;
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() {
        close_once(ends[0]);
        close_once(ends[1]);
    }
};

// Appends what has arrived, and closes the descriptor at the end of its stream.
void drain(int& descriptor, std::string& text) {
    std::array<char, size_t{64} << 10> chunk;
    const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
    if (count > 0) {
        text.append(chunk.data(), static_cast<size_t>(count));
    } else if (count == 0 || errno != EINTR) {
        close_once(descriptor);
    }
}

int spawn(int& pid, const std::vector<std::string>& words, const std::array<int, 3>& streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (size_t stream = 0; stream < streams.size(); ++stream) {
        posix_spawn_file_actions_adddup2(&actions, streams.at(stream), static_cast<int>(stream));
    }
    // A parent that ignores SIGPIPE must not pass that on.
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> owned = words;
    std::vector<char*> arguments(owned.size() + 1, nullptr);
    std::transform(owned.begin(), owned.end(), arguments.begin(),
                   [](std::string& word) { return word.data(); });
    const int error =
        posix_spawnp(&pid, words.at(0).c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& words) {
    Channel input;
    Channel output;
    Channel error;
    // The input is a socket, because a write to a socket can be told not to raise SIGPIPE.
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.ends.data()) != 0 ||
        pipe2(output.ends.data(), O_CLOEXEC) != 0 || pipe2(error.ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    setsockopt(input.ends[1], SOL_SOCKET, SO_SNDBUF, &channel_bytes, sizeof channel_bytes);
    fcntl(output.ends[0], F_SETPIPE_SZ, channel_bytes);
    if (const int failure = spawn(pid_, words, {input.ends[0], output.ends[1], error.ends[1]})) {
        throw std::system_error(failure, std::generic_category());
    }
    std::swap(input_, input.ends[1]);
    std::swap(output_, output.ends[0]);
    std::swap(error_, error.ends[0]);
}

ChildProcess::~ChildProcess() {
    finish(0);
    close_once(output_);
    close_once(error_);
}

// Waits until some bytes have been sent, or with nothing to send, until some have been read.
ChildProcess::Outcome ChildProcess::exchange(std::string_view* unsent, double quiet_seconds,
                                             const Progress& progress) {
    const Stopwatch quiet;
    while ((unsent != nullptr ? input_ : output_) >= 0) {
        progress.stop_if_cancelled();
        std::array<pollfd, 3> watched{
            {{unsent != nullptr ? input_ : -1, POLLOUT, 0}, {output_, POLLIN, 0}, {error_, POLLIN, 0}}};
        poll(watched.data(), watched.size(), poll_milliseconds);
        if (watched[2].revents != 0) {
            drain(error_, errors_);
            errors_.erase(0, errors_.size() - std::min(errors_.size(), kept_error_bytes));
        }
        if (watched[1].revents != 0) {
            drain(output_, unread_);
            if (unsent == nullptr && output_ >= 0) {
                return Outcome::done;
            }
        }
        if (unsent != nullptr && watched[0].revents != 0) {
            const ssize_t sent = send(input_, unsent->data(), unsent->size(), MSG_NOSIGNAL | MSG_DONTWAIT);
            if (sent > 0) {
                unsent->remove_prefix(static_cast<size_t>(sent));
                return Outcome::done;
            }
            if (errno != EAGAIN && errno != EINTR) {
                close_input();
            }
        }
        if (quiet.seconds() > quiet_seconds) {
            return Outcome::timed_out;
        }
    }
    return Outcome::closed;
}

ChildProcess::Outcome ChildProcess::write(std::string_view bytes, double quiet_seconds,
                                          const Progress& progress) {
    Outcome outcome = Outcome::done;
    while (!bytes.empty() && outcome == Outcome::done) {
        outcome = exchange(&bytes, quiet_seconds, progress);
    }
    return outcome;
}

ChildProcess::Outcome ChildProcess::read(char* bytes, size_t count, double quiet_seconds,
                                         const Progress& progress) {
    while (count > 0) {
        if (unread_.empty()) {
            if (const Outcome outcome = exchange(nullptr, quiet_seconds, progress);
                outcome != Outcome::done) {
                return outcome;
            }
        }
        const size_t taken = unread_.copy(bytes, count);
        unread_.erase(0, taken);
        bytes += taken;
        count -= taken;
    }
    return Outcome::done;
}

void ChildProcess::close_input() {
    close_once(input_);
}

std::optional<std::string> ChildProcess::read_rest(double quiet_seconds, const Progress& progress) {
    Outcome outcome = Outcome::done;
    while (outcome == Outcome::done) {
        outcome = exchange(nullptr, quiet_seconds, progress);
    }
    return outcome == Outcome::closed ? std::optional(std::exchange(unread_, {})) : std::nullopt;
}

bool ChildProcess::running() {
    if (!status_) {
        int status = 0;
        if (waitpid(pid_, &status, WNOHANG) != 0) {
            status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        }
    }
    return !status_;
}

int ChildProcess::finish(double grace_seconds) {
    close_input();
    const Stopwatch waited;
    bool asked = false;
    while (running()) {
        // A launcher that is asked first can give back what it holds, such as a place in a queue.
        if (waited.seconds() >= grace_seconds + tidying_seconds) {
            kill(pid_, SIGKILL);
        } else if (waited.seconds() >= grace_seconds && !std::exchange(asked, true)) {
            kill(pid_, SIGTERM);
        }
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    // Its last words. A grandchild may hold the pipe open, so only what is there already is read.
    pollfd last{error_, POLLIN, 0};
    while (error_ >= 0 && errors_.size() < 2 * kept_error_bytes && poll(&last, 1, 0) > 0) {
        drain(error_, errors_);
    }
    return status_.value_or(0);
}

ProgramResult run_program(const std::vector<std::string>& words, std::string_view input, double quiet_seconds,
                          const Progress& progress) {
    ChildProcess child(words);
    std::optional<std::string> output;
    if (child.write(input, quiet_seconds, progress) != ChildProcess::Outcome::timed_out) {
        child.close_input();
        output = child.read_rest(quiet_seconds, progress);
    }
    const int status = child.finish(output ? quiet_seconds : 0);
    return {status, std::move(output).value_or(""), child.errors()};
}

std::optional<std::string> sibling_program(const std::string& name) {
    std::array<char, PATH_MAX> own{};
    if (readlink("/proc/self/exe", own.data(), own.size() - 1) < 0) {
        return std::nullopt;
    }
    const auto parent_of = [](const std::string& path) { return path.substr(0, path.rfind('/')); };
    const std::string folder = parent_of(own.data());
    for (const std::string& path : {folder + "/" + name, parent_of(folder) + "/libexec/warpglass/" + name}) {
        if (access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    return std::nullopt;
}

}  // namespace warpglass
