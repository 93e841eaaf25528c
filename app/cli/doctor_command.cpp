// `doctor`: what the machine has, and how to get the rest.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/device/child_process.h"
#include "core/device/launcher.h"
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
    return {.missing = say("It was not built, or not installed with this program. In a checkout, `./run` "
                           "installs {0}, and builds it.",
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

std::string host_text(const Options& options, const std::string& banner, const Painter& paint) {
    if (options.run.via.empty()) {
        return "";
    }
    std::vector<Message> lines;
    if (options.copy_worker) {
        lines.push_back(say("The worker was copied to `~/{0}`.", copied_worker_path));
    }
    lines.push_back(
        say("A worker answers through `{0}`. The GPU and NVIDIA's tools below are that machine's.",
            launcher_text(options.run.via)));
    if (!banner.empty()) {
        lines.push_back(say("A banner before its greeting was passed over. It ends: {0}", banner));
    }
    std::string text;
    for (const Message& line : lines) {
        text += paint(render(line)) + '\n';
    }
    return text + '\n';
}

}  // namespace

// All that it lists is optional, so only a worker that does not answer is a failure.
Status doctor_command(const Options& options) {
    if (options.copy_worker) {
        copy_worker(options.run.via, progress_line());
    }
    Worker worker(options.run.via, progress_line());
    const Machine machine = worker.machine();
    const std::string banner = last_line_of(worker.banner());
    if (options.json) {
        Json reply = outcome_to_json({});
        reply.update(machine_to_json(machine));
        for (const OwnProgram& program : own_programs) {
            reply["programs"][program.name] = !find_own(program).missing;
        }
        if (!options.run.via.empty()) {
            reply["host"] = {
                {"launcher", options.run.via}, {"banner", banner}, {"copied", options.copy_worker}};
        }
        print_json(reply);
    } else {
        print_output(host_text(options, banner, output_painter()) + doctor_text(machine, output_painter()));
    }
    return Status::fine;
}

}  // namespace warpglass::cli
