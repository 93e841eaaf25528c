#include "core/formula/python.h"

#include <limits>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

#include "core/device/child_process.h"
#include "core/device/launcher.h"
#include "core/driver/json.h"
#include "core/formula/embedded.h"
#include "core/types/npy.h"

namespace warpglass::formula {
namespace {

// A formula may take as long as it likes, since the user can cancel it.
constexpr double patience_seconds = 1e6;

// A launcher or a site's own Python may print first.
constexpr std::string_view greeting = "\nwarpglass formula\n";

// Both ways, each message is its length in 8 bytes and then its bytes.
class Interpreter {
public:
    Interpreter(std::vector<std::string> command, const Progress& progress)
        : command_(std::move(command)), child_(command_) {
        write(embedded::formula_runner_py, progress);
        for (std::string heard; !heard.ends_with(greeting);) {
            heard += read(1, progress);
        }
    }

    bool serves(const std::vector<std::string>& command) { return command == command_ && child_.running(); }

    void send(std::string_view message, const Progress& progress) {
        const uint64_t size = message.size();
        write({reinterpret_cast<const char*>(&size), sizeof size}, progress);
        write(message, progress);
    }

    std::string receive(const Progress& progress) {
        uint64_t size = 0;
        read(sizeof size, progress).copy(reinterpret_cast<char*>(&size), sizeof size);
        return read(size, progress);
    }

private:
    void write(std::string_view bytes, const Progress& progress) {
        expect_done(child_.write(bytes, patience_seconds, progress));
    }

    std::string read(size_t count, const Progress& progress) {
        std::string bytes(count, '\0');
        expect_done(child_.read(bytes.data(), count, patience_seconds, progress));
        return bytes;
    }

    void expect_done(ChildProcess::Outcome outcome) {
        if (outcome != ChildProcess::Outcome::done) {
            child_.read_rest(1, {});
            const int status = child_.finish(1);
            refuse(Code::missing_tool, {},
                   say("Python ended with status {0}: {1}", status, last_line_of(child_.errors())));
        }
    }

    std::vector<std::string> command_;
    ChildProcess child_;
};

std::unique_ptr<Interpreter> start(const std::vector<std::string>& command, const Progress& progress) {
    try {
        return std::make_unique<Interpreter>(command, progress);
    } catch (const std::system_error& error) {
        refuse(Code::missing_tool, {},
               say("`{0}` cannot be started: {1}. Choose the Python that has your NumPy or PyTorch.",
                   command.front(), error.code().message()));
    }
}

std::string request_for(const Formula& formula, const Call& call) {
    Json request{{"path", formula.path},
                 {"function", formula.function},
                 {"scalars", call.scalars},
                 {"widens", call.widens},
                 {"tensors", Json::array()}};
    for (const Argument& tensor : call.tensors) {
        request["tensors"].push_back({{"name", tensor.name},
                                      {"dtype", name_of(tensor.values->dtype)},
                                      {"is_input", tensor.is_input},
                                      {"is_result", tensor.is_result}});
    }
    return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// It is taken out for a call, so one that is cancelled or fails is never used again.
std::unique_ptr<Interpreter> exchange_idle(std::unique_ptr<Interpreter> given) {
    static std::mutex mutex;
    static std::unique_ptr<Interpreter> idle;
    const std::scoped_lock lock(mutex);
    return std::exchange(idle, std::move(given));
}

}  // namespace

Results call_formula(const Formula& formula, const Call& call, const std::vector<std::string>& via,
                     const Progress& progress) {
    const std::string bootstrap =
        "import sys; exec(sys.stdin.buffer.read(" + std::to_string(embedded::formula_runner_py.size()) + "))";
    const std::vector<std::string> command = with_command(via, {formula.python, "-c", bootstrap});
    std::unique_ptr<Interpreter> python = exchange_idle(nullptr);
    if (!python || !python->serves(command)) {
        python = start(command, progress);
    }
    python->send(request_for(formula, call), progress);
    python->send(formula.text, progress);
    for (const Argument& tensor : call.tensors) {
        python->send(format_npy(*tensor.values), progress);
    }
    const Json reply = Json::parse(python->receive(progress));
    Results results;
    for (const std::string name : reply["results"]) {
        std::istringstream stream(python->receive(progress));
        results[name] = read_npy(stream, name);
    }
    exchange_idle(std::move(python));
    if (reply.contains("error") && !call.widens) {
        refuse(Code::usage, {},
               say("`{0}` of {1} gave no result.\n{2}", formula.function, formula.path,
                   reply["error"].get<std::string>()));
    }
    return results;
}

}  // namespace warpglass::formula
