#include "core/report/remote_run.h"

#include "core/device/protocol.h"
#include "core/device/worker.h"
#include "core/syntax/source.h"

namespace warpglass {
namespace wire {

template <>
struct Fields<Rules> {
    static auto of(auto& it) { return std::tie(it.byte_ownership, it.barriers, it.swizzle); }
};

template <>
struct Fields<CompileOptions> {
    static auto of(auto& it) { return std::tie(it.folder, it.kernel, it.settings, it.arch, it.rules); }
};

template <>
struct Fields<RunOptions> {
    static auto of(auto& it) { return std::tie(it.on, it.inputs, it.seed, it.blocks, it.all_blocks); }
};

template <>
struct Fields<TensorJudgement> {
    static auto of(auto& it) {
        return std::tie(it.tensor, it.expected, it.elements, it.judged, it.wrong, it.largest_error, it.bound,
                        it.largest_error_at);
    }
};

template <>
struct Fields<Judgement> {
    static auto of(auto& it) {
        return std::tie(it.verdict, it.reason, it.blocks_judged, it.tensors, it.diagnostics);
    }
};

template <>
struct Fields<RunReport> {
    static auto of(auto& it) {
        return std::tie(it.on, it.diagnostics, it.variants, it.blocks, it.blocks_run, it.wall_seconds,
                        it.tensors, it.tensor_names, it.judgement);
    }
};

}  // namespace wire

RunReport simulate_remotely(const Report& report, const CompileOptions& compiled_with,
                            const RunOptions& options) {
    const std::string launcher = join(options.via, " ");
    if (options.progress.advanced) {
        options.progress.advanced(say("Running through `{0}`", launcher), 0);
    }
    wire::Bytes request;
    wire::put(request, encode_source(report.text, {}));
    wire::put(request, compiled_with);
    wire::put(request, report.cuda.text);
    wire::put(request, options);
    wire::Bytes answer(Worker(options.via, options.progress).simulate(request.text));
    auto run = wire::take<RunReport>(answer);
    run.device = launcher;
    return run;
}

std::string answer_simulation(const std::string& request) {
    wire::Bytes asked(request);
    const auto source = wire::take<std::string>(asked);
    const Report report = compile(source, wire::take<CompileOptions>(asked));
    if (report.cuda.text != wire::take<std::string>(asked)) {
        refuse(Code::missing_tool, {},
               say("The worker compiles this file to other code. Use a `warpglass-worker` from the same "
                   "build, and "
                   "keep any modules that the file imports at the same path on its machine."));
    }
    wire::Bytes answer;
    wire::put(answer, run_kernel(report, wire::take<RunOptions>(asked)));
    return std::move(answer.text);
}

}  // namespace warpglass
