#include "core/run/remote_run.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "core/device/connection.h"
#include "core/device/launcher.h"
#include "core/device/worker.h"
#include "core/run/remote_messages.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

enum class Question : uint8_t { start, how_far };

constexpr std::chrono::milliseconds longest_wait{200};

// The greeting's dialect covers only what core/device knows of.
uint32_t own_layout() {
    return wire::layout_digest<CompileOptions, ScalarValues, RunOptions, RunUpdate>();
}

wire::Bytes request_for(Question question) {
    wire::Bytes request;
    wire::put(request, own_layout());
    wire::put(request, question);
    return request;
}

// The worker has neither the project's callers nor its recorded runs, and assumes nothing.
CompileOptions with_all_values(CompileOptions options, const Report& report) {
    options.arch = report.arch;
    for (const Parameter& parameter : report.parameters) {
        if (parameter.source >= ParameterSource::project && !parameter.binds_at_launch) {
            options.settings[parameter.name] = parameter.value;
        }
    }
    return options;
}

// A string that grew by doubling would take twice the tensors' memory.
std::string bytes_of(const RunUpdate& update) {
    struct Counter : wire::Bytes {
        void write(const char* /*bytes*/, size_t count) override { position += count; }
    } counter;
    wire::put(counter, update);
    wire::Bytes answer;
    answer.text.reserve(counter.position);
    wire::put(answer, update);
    return std::move(answer.text);
}

// A run on a thread of its own, which is cancelled when this goes.
class WorkersRun {
public:
    WorkersRun(Report report, RunOptions options, bool shows_first_result) : report_(std::move(report)) {
        options.progress.advanced = [this](const Message& activity, double fraction) {
            const std::scoped_lock lock(mutex_);
            update_.activity = activity;
            update_.fraction = fraction;
        };
        if (shows_first_result) {
            options.first_result = [this](RunReport first) { post(std::move(first)); };
        }
        thread_ = std::jthread([this, options = std::move(options)](const std::stop_token& stop) mutable {
            options.progress.cancelled = [&] { return stop.stop_requested(); };
            try {
                post(run_kernel(report_, std::move(options)));
            } catch (const Cancelled&) {
                return;
            }
        });
    }

    RunUpdate next_update() {
        std::unique_lock lock(mutex_);
        posted_.wait_for(lock, longest_wait, [&] { return update_.report.has_value(); });
        return {.activity = update_.activity,
                .fraction = update_.fraction,
                .report = std::exchange(update_.report, std::nullopt)};
    }

private:
    void post(RunReport run) {
        const std::scoped_lock lock(mutex_);
        update_.report = std::move(run);
        posted_.notify_one();
    }

    const Report report_;
    std::mutex mutex_;
    std::condition_variable posted_;
    RunUpdate update_;
    std::jthread thread_;
};

}  // namespace

RunReport simulate_remotely(const Report& report, const CompileOptions& compiled_with,
                            const RunOptions& options) {
    const std::string launcher = launcher_text(options.via);
    if (options.progress.advanced) {
        options.progress.advanced(say("Running through `{0}`", launcher), 0);
    }
    wire::Bytes request = request_for(Question::start);
    wire::put(request, encode_source(report.text, {}));
    wire::put(request, with_all_values(compiled_with, report));
    wire::put(request, report.cuda.text);
    wire::put(request, report.scalar_values);
    wire::put(request, options);
    wire::put(request, static_cast<bool>(options.first_result));
    Worker worker(options.via, options.progress);
    for (;; request = request_for(Question::how_far)) {
        wire::Bytes answer(worker.simulate(request.text));
        RunUpdate update;
        try {
            // A worker of any version can say so.
            if (const auto obstacle = wire::take<std::optional<Message>>(answer)) {
                refuse_lacking_worker(options.via, *obstacle);
            }
            answer.position = 0;
            update = wire::take<RunUpdate>(answer);
        } catch (const wire::Malformed&) {
            refuse_garbled_reply();
        }
        if (update.report) {
            update.report->device = launcher;
            if (!update.report->provisional) {
                return std::move(*update.report);
            }
            if (options.first_result) {
                options.first_result(std::move(*update.report));
            }
        } else if (options.progress.advanced && !update.activity.id.empty()) {
            options.progress.advanced(update.activity, update.fraction);
        }
    }
}

RunReport run_through_launcher(const Report& report, const CompileOptions& compiled_with,
                               const RunOptions& options) {
    try {
        return simulate_remotely(report, compiled_with, options);
    } catch (const UserError& error) {
        return {.on = options.on.value_or(Place::sim),
                .diagnostics = {error.diagnostic()},
                .judgement = {.reason = say("The run did not finish.")}};
    }
}

std::string answer_simulation(const std::string& request) {
    static std::optional<WorkersRun> run;
    wire::Bytes asked(request);
    if (wire::take<uint32_t>(asked) != own_layout()) {
        return bytes_of({.obstacle = say("The worker is from another version of warpglass.")});
    }
    if (wire::take<Question>(asked) == Question::start) {
        const auto source = wire::take<std::string>(asked);
        Report report = compile(source, wire::take<CompileOptions>(asked));
        if (report.cuda.text != wire::take<std::string>(asked)) {
            return bytes_of(
                {.obstacle =
                     say("The worker compiles this file to other code: it is from another build, or the "
                         "modules that the file imports are not at the same path on its machine.")});
        }
        report.scalar_values = wire::take<ScalarValues>(asked);
        auto options = wire::take<RunOptions>(asked);
        run.emplace(std::move(report), std::move(options), wire::take<bool>(asked));
    }
    if (!run) {
        throw wire::Malformed("no run was started");
    }
    return bytes_of(run->next_update());
}

}  // namespace warpglass
