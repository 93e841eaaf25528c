#include "core/report/remote_run.h"

#include "core/device/connection.h"
#include "core/device/launcher.h"
#include "core/device/worker.h"
#include "core/report/remote_messages.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace {

// The greeting's dialect covers only what core/device knows of.
uint32_t own_layout() {
    return wire::layout_digest<CompileOptions, RunOptions, RunReport>();
}

}  // namespace

RunReport simulate_remotely(const Report& report, const CompileOptions& compiled_with,
                            const RunOptions& options) {
    const std::string launcher = launcher_text(options.via);
    if (options.progress.advanced) {
        options.progress.advanced(say("Running through `{0}`", launcher), 0);
    }
    wire::Bytes request;
    wire::put(request, own_layout());
    wire::put(request, encode_source(report.text, {}));
    wire::put(request, compiled_with);
    wire::put(request, report.cuda.text);
    wire::put(request, options);
    wire::Bytes answer(Worker(options.via, options.progress).simulate(request.text));
    try {
        if (const auto difference = wire::take<std::optional<Message>>(answer)) {
            refuse_lacking_worker(options.via, *difference);
        }
        auto run = wire::take<RunReport>(answer);
        run.device = launcher;
        return run;
    } catch (const wire::Malformed&) {
        refuse_garbled_reply();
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

// The answer is how this build differs from the client's, if it does, and else the run.
std::string answer_simulation(const std::string& request) {
    wire::Bytes asked(request);
    wire::Bytes answer;
    if (wire::take<uint32_t>(asked) != own_layout()) {
        wire::put(answer, std::optional(say("The worker is from another version of warpglass.")));
        return std::move(answer.text);
    }
    const auto source = wire::take<std::string>(asked);
    const Report report = compile(source, wire::take<CompileOptions>(asked));
    if (report.cuda.text != wire::take<std::string>(asked)) {
        wire::put(answer, std::optional(say("The worker compiles this file to other code: it is from another "
                                            "build, or the modules that the file imports are not at the "
                                            "same path on its machine.")));
        return std::move(answer.text);
    }
    wire::put(answer, std::optional<Message>());
    wire::put(answer, run_kernel(report, wire::take<RunOptions>(asked)));
    return std::move(answer.text);
}

}  // namespace warpglass
