#include "core/device/service/service.h"

#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/device/protocol.h"
#include "core/device/service/cublas.h"
#include "core/device/service/loaded_job.h"
#include "core/device/service/nvrtc.h"
#include "core/device/service/timing.h"
#include "core/device/service/trial_service.h"
#include "core/device/toolkit.h"

namespace warpglass {
namespace {

// When the client has gone there is nobody to tell, and a kernel may hang: the process ends at once.
class Link : public wire::Stream {
public:
    Link(int input, int output) : input_(input), output_(output) {}

    void write(const char* bytes, size_t count) override {
        while (count > 0) {
            const size_t moved = checked(::write(output_, bytes, count));
            bytes += moved;
            count -= moved;
        }
    }

    void read(char* bytes, size_t count) override {
        while (count > 0) {
            const size_t moved = checked(::read(input_, bytes, count));
            bytes += moved;
            count -= moved;
        }
    }

private:
    static size_t checked(ssize_t moved) {
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            std::_Exit(0);
        }
        return moved < 0 ? 0 : static_cast<size_t>(moved);
    }

    int input_;
    int output_;
};

// Tells the client every second that the work goes on.
class Heartbeat {
public:
    explicit Heartbeat(Link& link) : thread_([this, &link] { beat(link); }) {}
    Heartbeat(const Heartbeat&) = delete;
    Heartbeat& operator=(const Heartbeat&) = delete;

    ~Heartbeat() {
        {
            const std::scoped_lock lock(mutex_);
            done_ = true;
        }
        changed_.notify_one();
        thread_.join();
    }

private:
    void beat(Link& link) {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, std::chrono::seconds(1), [this] { return done_; })) {
            wire::put(link, wire::Reply::working);
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    bool done_ = false;
    std::thread thread_;
};

template <typename Work>
void reply_with(Link& link, const Work& work) {
    const auto answer = [&] {
        const Heartbeat heartbeat(link);
        return work();
    }();
    wire::put(link, wire::Reply::done);
    wire::put(link, answer);
}

Tool found_by(const std::function<Tool()>& describe) {
    try {
        return describe();
    } catch (const UserError& error) {
        return {.missing = error.diagnostic().message};
    }
}

Machine describe_machine() {
    Machine machine{
        .nvrtc = found_by(describe_nvrtc), .cublas = found_by(describe_cublas), .nvdisasm = find_nvdisasm()};
    machine.driver = found_by([&] {
        machine.gpu = cuda::gpu();
        return cuda::describe_driver();
    });
    return machine;
}

void answer_job(Link& link, bool timed) {
    const auto job = wire::take<Job>(link);
    auto tensors = wire::take<std::vector<Tensor>>(link);
    if (timed) {
        const auto baseline = wire::take<std::optional<PlainGemm>>(link);
        reply_with(link, [&] { return time_job(job, tensors, baseline); });
    } else {
        reply_with(link, [&] { return run_job(job, tensors); });
    }
    wire::put(link, tensors);
}

// Reads the arguments in order, and replies with what the function makes of them.
template <typename... Arguments>
void answer_by(Link& link, const auto& function) {
    const std::tuple<Arguments...> arguments{wire::take<Arguments>(link)...};
    reply_with(link, [&] { return std::apply(function, arguments); });
}

void answer(Link& link, wire::Request request, Simulate simulate) {
    switch (request) {
    case wire::Request::machine:
        return reply_with(link, describe_machine);
    case wire::Request::build:
        return answer_by<BuildRequest>(link, build_with_nvrtc);
    case wire::Request::run:
    case wire::Request::time:
        return answer_job(link, request == wire::Request::time);
    case wire::Request::simulate:
        return answer_by<std::string>(link, simulate);
    case wire::Request::build_all:
        return answer_by<std::vector<Job>>(link, build_jobs);
    case wire::Request::trial:
        return answer_by<Trial, std::vector<Tensor>>(link, run_trial);
    }
    throw wire::Malformed("an unknown request");
}

}  // namespace

int serve(int input_descriptor, int output_descriptor, Simulate simulate) {
    Link link(input_descriptor, output_descriptor);
    // The first line end closes whatever a login script has left open.
    const std::string greeting = "\n" + std::string(wire::greeting) + wire::dialect() + "\n";
    link.write(greeting.data(), greeting.size());
    Diagnostic failure;
    try {
        while (true) {
            answer(link, wire::take<wire::Request>(link), simulate);
        }
    } catch (const UserError& error) {
        failure = error.diagnostic();
    } catch (const wire::Malformed&) {
        failure = {
            .code = Code::missing_tool,
            .message = say("The worker was sent a request that makes no sense. Check that the launcher "
                           "passes its standard input on unchanged.")};
    } catch (const std::bad_alloc&) {
        failure = {.code = Code::limit, .message = say("The worker ran out of memory. Use smaller sizes.")};
    } catch (const std::exception& error) {
        failure.message = say("The worker met a fault of ours: {0}.", std::string_view(error.what()));
    }
    wire::put(link, wire::Reply::failed);
    wire::put(link, failure);
    return 1;
}

}  // namespace warpglass
