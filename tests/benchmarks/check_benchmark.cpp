// How long `check` takes beside NVRTC's time to PTX for the same kernel, measured in turns in one run.
//
//     check_benchmark FILE [the options of `warpglass-cli check`] [those of Google Benchmark]
#include <benchmark/benchmark.h>

#include <algorithm>

#include "app/cli/files.h"
#include "app/cli/outcome.h"
#include "core/device/child_process.h"
#include "core/device/stopwatch.h"
#include "core/device/worker.h"

namespace warpglass {
namespace {

constexpr int rounds = 15;

double median_of(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// NVRTC is timed at its best: already loaded, without line information, and without the way to the worker.
void check_against_nvrtc(benchmark::State& state, const std::vector<std::string>& words,
                         const Report& report) {
    const cli::Options options = cli::parse_options(words);
    const std::string source = cli::read_source(options.files[0]);
    const CompileOptions compile_options = cli::in_folder_of(options.files[0], options.compile);
    std::vector<std::string> command = words;
    command.insert(command.begin(), sibling_program("warpglass-cli").value());
    const BuildRequest request{.cuda = report.cuda.text, .arch = report.arch, .use_cache = false};
    Worker worker;
    state.SetLabel(worker.build(request).compiler);

    std::vector<double> compile_seconds;
    std::vector<double> process_seconds;
    std::vector<double> nvrtc_seconds;
    while (state.KeepRunning()) {
        const Stopwatch compiling;
        ensure(compile(source, compile_options).ok(), "the kernel compiled only once");
        compile_seconds.push_back(compiling.seconds());

        const Stopwatch process;
        ensure(run_program(command, "", 60).status == 0, "warpglass-cli refused the kernel");
        process_seconds.push_back(process.seconds());
        state.SetIterationTime(process_seconds.back());

        nvrtc_seconds.push_back(worker.build(request).seconds);
    }
    const double nvrtc = median_of(nvrtc_seconds);
    state.counters["compile_ms"] = 1e3 * median_of(compile_seconds);
    state.counters["process_ms"] = 1e3 * median_of(process_seconds);
    state.counters["nvrtc_ms"] = 1e3 * nvrtc;
    state.counters["compile/nvrtc"] = median_of(compile_seconds) / nvrtc;
    state.counters["process/nvrtc"] = median_of(process_seconds) / nvrtc;
}

cli::Status measure(const std::vector<std::string>& words) {
    const cli::Options options = cli::parse_options(words);
    const Report report = cli::compile_file(options.files.at(0), options.compile);
    cli::print_diagnostics(options.files[0], report, options);
    if (report.ok()) {
        benchmark::RegisterBenchmark(("check/" + report.kernel).c_str(), check_against_nvrtc, words, report)
            ->Iterations(rounds)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
        benchmark::RunSpecifiedBenchmarks();
    }
    return cli::status_of(report.diagnostics);
}

}  // namespace
}  // namespace warpglass

int main(int count, char** arguments) {
    benchmark::Initialize(&count, arguments);
    std::vector<std::string> words(arguments, arguments + count);
    words.at(0) = "check";
    try {
        return static_cast<int>(warpglass::measure(words));
    } catch (const warpglass::UserError& error) {
        return static_cast<int>(warpglass::cli::fail(error.diagnostic(), false));
    }
}
