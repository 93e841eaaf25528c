// The CPU time of simulating a kernel from its PTX, beside that from its thread IR, in turns in one run.
//
//     ptx_benchmark FILE [the options of `warpglass-cli check`]
#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "app/cli/files.h"
#include "app/cli/outcome.h"
#include "tests/end_to_end/read_back.h"

namespace warpglass {
namespace {

constexpr int rounds = 5;

cli::Status measure(const std::vector<std::string>& words) {
    const cli::Options options = cli::parse_options(words);
    const Report report = cli::compile_file(options.files.at(0), options.compile);
    cli::print_diagnostics(options.files[0], report, options);
    if (!report.ok()) {
        return cli::status_of(report.diagnostics);
    }
    const ReadBack kernel(report);
    std::array<std::array<double, rounds>, 2> seconds{};
    for (int round = 0; round < rounds; ++round) {
        for (const int way : {0, 1}) {
            const std::clock_t start = std::clock();
            const ReadBack::Result result = way == 0 ? kernel.from_thread_ir() : kernel.from_ptx();
            seconds.at(way).at(round) = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            if (!result.diagnostics.empty()) {
                return cli::fail(result.diagnostics.front(), false);
            }
        }
    }
    std::ranges::for_each(seconds, std::ranges::sort);
    const double thread_ir = seconds[0][rounds / 2];
    const double ptx = seconds[1][rounds / 2];
    fmt::print("{} on {}: {:.3f} s from thread IR, {:.3f} s from PTX, ratio {:.2f}\n", report.kernel,
               name_of(report.arch), thread_ir, ptx, ptx / thread_ir);
    return cli::status_of(report.diagnostics);
}

}  // namespace
}  // namespace warpglass

int main(int count, char** arguments) {
    std::vector<std::string> words(arguments, arguments + count);
    words.at(0) = "check";
    try {
        return static_cast<int>(warpglass::measure(words));
    } catch (const warpglass::UserError& error) {
        return static_cast<int>(warpglass::cli::fail(error.diagnostic(), false));
    }
}
