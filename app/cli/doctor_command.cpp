// `doctor`: what the machine has, and how to get the rest.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/device/child_process.h"
#include "core/device/worker.h"

namespace warpglass::cli {
namespace {

struct OwnProgram {
    const char* name;
    const char* needs;  // to be built
};
constexpr std::array<OwnProgram, 3> own_programs{{
    {"warpglass", "Qt 6 and QScintilla"},
    {"warpglass-clang", "the libraries of clang 19 or later"},
    {"warpglass-highlighter", "KSyntaxHighlighting"},
}};

Tool find_own(const OwnProgram& program) {
    if (const std::optional<std::string> path = sibling_program(program.name)) {
        return {.path = *path};
    }
    return {.missing = say("It is not beside this program. `./run` installs {0}, and builds it.",
                           std::string_view(program.needs))};
}

Row tool_row(const char* name, const Tool& tool, const Painter& paint) {
    if (tool.missing) {
        return {paint("missing", Ink::yellow), name, paint(render(*tool.missing))};
    }
    return {paint("found", Ink::green), name,
            (tool.version.empty() ? "" : paint(tool.version) + "  ") + paint(tool.path, Ink::faint)};
}

std::string gpu_text(const Gpu& gpu) {
    const std::optional<Arch> arch = best_arch(gpu);
    return fmt::format("{}: {}, {} multiprocessors, {:.0f} GiB at {:.0f} GB/s", gpu.name,
                       arch ? name_of(*arch) : "too old", gpu.multiprocessors,
                       static_cast<double>(gpu.memory_bytes) / (1 << 30), gpu.peak_bytes_per_second / 1e9);
}

std::string doctor_text(const Machine& machine, const Painter& paint) {
    std::vector<Row> rows;
    if (machine.gpu) {
        rows.push_back({paint("found", Ink::green), "GPU", paint(gpu_text(*machine.gpu))});
    }
    rows.push_back(tool_row(machine.gpu ? "driver" : "GPU", machine.driver, paint));
    rows.push_back(tool_row("NVRTC", machine.nvrtc, paint));
    rows.push_back(tool_row("cuBLAS", machine.cublas, paint));
    rows.push_back(tool_row("nvdisasm", machine.nvdisasm, paint));
    for (const OwnProgram& program : own_programs) {
        rows.push_back(tool_row(program.name, find_own(program), paint));
    }
    return table(rows) + "\nCompiling to CUDA, layouts and the simulator need none of these.\n";
}

}  // namespace

// All that it lists is optional, so only a worker that does not answer is a failure.
Status doctor_command(const Options& options) {
    const Machine machine = Worker(options.run.via, progress_line()).machine();
    if (options.json) {
        Json reply = outcome_to_json({});
        reply.update(machine_to_json(machine));
        for (const OwnProgram& program : own_programs) {
            reply["programs"][program.name] = !find_own(program).missing;
        }
        print_json(reply);
    } else {
        print_output(doctor_text(machine, output_painter()));
    }
    return Status::fine;
}

}  // namespace warpglass::cli
