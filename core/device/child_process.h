// A child process with a pipe for each of its three standard streams. No shell is involved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/progress.h"

namespace warpglass {

// Waits throw Cancelled when `progress` asks for it. The destructor kills a child that is still running.
class ChildProcess {
public:
    enum class Outcome : uint8_t { done, closed, timed_out };

    // The first word is looked up on PATH. Throws std::system_error if it cannot be started.
    explicit ChildProcess(const std::vector<std::string>& words);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    // Both time out after `quiet_seconds` in which no byte has moved.
    Outcome write(std::string_view bytes, double quiet_seconds, const Progress& progress);
    Outcome read(char* bytes, size_t count, double quiet_seconds, const Progress& progress);

    void close_input();

    // Reads until the child closes its output, and gives all that was not yet read.
    std::optional<std::string> read_rest(double quiet_seconds, const Progress& progress);

    // Kills the child if it has not ended within the time. A signal gives 128 plus its number.
    int finish(double grace_seconds);

    bool running();
    const std::string& errors() const { return errors_; }  // the end of its standard error so far

private:
    Outcome exchange(std::string_view* unsent, double quiet_seconds, const Progress& progress);

    int pid_ = -1;
    int input_ = -1;
    int output_ = -1;
    int error_ = -1;
    std::optional<int> status_;
    std::string unread_;
    std::string errors_;
};

struct ProgramResult {
    int status = 0;
    std::string output;
    std::string errors;
};

// Runs a program to its end, or kills it after `quiet_seconds` of silence. Throws as ChildProcess does.
ProgramResult run_program(const std::vector<std::string>& words, std::string_view input, double quiet_seconds,
                          const Progress& progress = {});

// One of our own programs: beside the running one, or where `cmake --install` puts the helpers. Nothing if it
// was not built.
std::optional<std::string> sibling_program(const std::string& name);

}  // namespace warpglass
