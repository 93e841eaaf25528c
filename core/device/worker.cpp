#include "core/device/worker.h"

#include <algorithm>
#include <mutex>

#include "core/device/connection.h"
#include "core/device/protocol.h"

namespace warpglass {
namespace {

constexpr size_t most_idle_workers = 8;

struct IdleWorkers {
    std::mutex mutex;
    std::vector<std::unique_ptr<Connection>> connections;
};

// Never destroyed: a worker ends by itself when we do, and waiting for its driver to unload is slow.
IdleWorkers& idle_workers() {
    static auto* const idle = new IdleWorkers;
    return *idle;
}

std::unique_ptr<Connection> take_idle(const std::vector<std::string>& launcher) {
    IdleWorkers& idle = idle_workers();
    const std::scoped_lock lock(idle.mutex);
    std::erase_if(idle.connections, [](const auto& connection) { return !connection->reusable(); });
    for (size_t index = idle.connections.size(); index-- > 0;) {
        if (idle.connections[index]->launcher() == launcher) {
            std::unique_ptr<Connection> found = std::move(idle.connections[index]);
            std::erase(idle.connections, nullptr);
            return found;
        }
    }
    return nullptr;
}

bool same_kind(const Tensor& left, const Tensor& right) {
    return left.dtype == right.dtype && left.shape == right.shape;
}

// Sends a request and reads its answer, and the tensors after it if there are any.
template <typename Answer, typename... Arguments>
Answer ask(Connection& link, wire::Request request, std::vector<Tensor>* results,
           const Arguments&... arguments) {
    link.set_failed(true);
    wire::put(link, request);
    (wire::put(link, arguments), ...);
    try {
        link.await_answer();
        auto answer = wire::take<Answer>(link);
        if (results != nullptr) {
            auto received = wire::take<std::vector<Tensor>>(link);
            if (!std::equal(received.begin(), received.end(), results->begin(), results->end(), same_kind)) {
                refuse_garbled_reply();
            }
            *results = std::move(received);
        }
        link.set_failed(false);
        return answer;
    } catch (const wire::Malformed&) {
        refuse_garbled_reply();
    }
}

}  // namespace

Worker::Worker(std::vector<std::string> launcher, Progress progress)
    : launcher_(std::move(launcher)), progress_(std::move(progress)) {}

Worker::~Worker() {
    if (connection_ && connection_->reusable()) {
        connection_->set_progress({});
        IdleWorkers& idle = idle_workers();
        const std::scoped_lock lock(idle.mutex);
        idle.connections.push_back(std::move(connection_));
        if (idle.connections.size() > most_idle_workers) {
            idle.connections.erase(idle.connections.begin());
        }
    }
}

Connection& Worker::connection() {
    if (!connection_ || !connection_->reusable()) {
        connection_ = take_idle(launcher_);
    }
    if (!connection_) {
        connection_ = std::make_unique<Connection>(launcher_, progress_);
    }
    connection_->set_progress(progress_);
    return *connection_;
}

Machine Worker::machine() {
    return ask<Machine>(connection(), wire::Request::machine, nullptr);
}

std::string Worker::banner() {
    return connection().banner();
}

Build Worker::build(const BuildRequest& request) {
    return ask<Build>(connection(), wire::Request::build, nullptr, request);
}

GpuRun Worker::run(const Job& job, std::vector<Tensor>& tensors) {
    return ask<GpuRun>(connection(), wire::Request::run, &tensors, job, tensors);
}

GpuTiming Worker::time(const Job& job, std::vector<Tensor>& tensors,
                       const std::optional<PlainGemm>& baseline) {
    return ask<GpuTiming>(connection(), wire::Request::time, &tensors, job, tensors, baseline);
}

JobBuilds Worker::build_all(const std::vector<Job>& jobs) {
    return ask<JobBuilds>(connection(), wire::Request::build_all, nullptr, jobs);
}

TrialResult Worker::trial(const Trial& trial, const std::vector<Tensor>& tensors) {
    return ask<TrialResult>(connection(), wire::Request::trial, nullptr, trial, tensors);
}

std::string Worker::simulate(const std::string& request) {
    return ask<std::string>(connection(), wire::Request::simulate, nullptr, request);
}

void end_idle_workers(const std::vector<std::string>& launcher) {
    while (take_idle(launcher)) {
    }
}

void end_other_idle_workers(const std::vector<std::string>& launcher) {
    IdleWorkers& idle = idle_workers();
    const std::scoped_lock lock(idle.mutex);
    std::erase_if(idle.connections, [&](const auto& connection) {
        return !connection->launcher().empty() && connection->launcher() != launcher;
    });
}

Machine find_machine(const std::vector<std::string>& launcher, const Progress& progress) {
    try {
        return Worker(launcher, progress).machine();
    } catch (const UserError& error) {
        const Tool unknown{.missing = error.diagnostic().message};
        return {.driver = unknown, .nvrtc = unknown, .cublas = unknown, .nvdisasm = unknown};
    }
}

}  // namespace warpglass
