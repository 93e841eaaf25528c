#include "core/driver/machine_code.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

#include "core/device/child_process.h"
#include "core/device/stopwatch.h"
#include "core/device/toolkit.h"
#include "core/device/worker.h"
#include "core/driver/listing.h"

namespace warpglass {
namespace {

constexpr double tool_quiet_seconds = 120;

std::string output_of(const std::vector<std::string>& words, std::string_view input,
                      const Progress& progress) {
    ProgramResult result = run_program(words, input, tool_quiet_seconds, progress);
    if (result.status != 0) {
        refuse(Code::missing_tool, {},
               say("`{0}` failed with status {1}; a newer version may be needed for this target. {2}",
                   words[0], result.status, result.errors.substr(0, 2000)));
    }
    return std::move(result.output);
}

Build build_with_clang(const std::string& clang, const Report& report, const Progress& progress) {
    const Stopwatch stopwatch;
    Build build{.code =
                    output_of({clang, "ptx", std::string(name_of(report.arch))}, report.cuda.text, progress)};
    build.seconds = stopwatch.seconds();
    build.compiler = output_of({clang, "version"}, "", progress);
    build.compiler.erase(build.compiler.find_last_not_of('\n') + 1);
    return build;
}

Build build(const Report& report, CodeForm form, const Progress& progress) {
    try {
        return Worker({}, progress)
            .build({.cuda = report.cuda.text,
                    .arch = report.arch,
                    .cubin = form != CodeForm::ptx,
                    .line_info = form != CodeForm::cubin});
    } catch (const UserError& error) {
        const std::optional<std::string> clang = sibling_program("warpglass-clang");
        if (error.diagnostic().code != Code::missing_tool || form != CodeForm::ptx || !clang) {
            throw;
        }
        return build_with_clang(*clang, report, progress);
    }
}

// nvdisasm reads only files. This one has no name, so nothing is left behind.
std::string disassemble(const std::string& cubin, const Progress& progress) {
    const Tool nvdisasm = find_nvdisasm();
    if (nvdisasm.missing) {
        refuse(Code::missing_tool, {}, *nvdisasm.missing);
    }
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(fdopen(memfd_create("cubin", MFD_CLOEXEC), "w"),
                                                           close);
    if (!file || std::fwrite(cubin.data(), 1, cubin.size(), file.get()) != cubin.size() ||
        std::fflush(file.get()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    const std::string path =
        "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fileno(file.get()));
    return output_of({nvdisasm.path, "-c", "-gi", path}, "", progress);
}

void fill(MachineCode& code, const Report& report, CodeForm form, const Progress& progress) {
    if (!report.plan) {
        refuse(Code::usage, {}, say("There is no code to show until the kernel compiles."));
    }
    Build made = build(report, form, progress);
    code.compiler = made.compiler;
    code.seconds = made.seconds;
    code.cached = made.cached;
    // These stay also where nvdisasm is missing.
    if (form != CodeForm::ptx) {
        for (const Launch& launch : report.plan->launches) {
            for (const Variant& variant : launch.variants) {
                code.resources.push_back(resources_of(variant.kernel, target_of(report.arch), made.log));
            }
        }
    }
    if (form == CodeForm::cubin) {
        code.content = std::move(made.code);
        return;
    }
    Listing listing =
        form == CodeForm::ptx ? read_ptx(made.code) : read_sass(disassemble(made.code, progress));
    code.content = std::move(listing.text);
    code.cuda_lines = std::move(listing.cuda_lines);
}

}  // namespace

MachineCode make_machine_code(const Report& report, CodeForm form, const Progress& progress) {
    MachineCode code;
    try {
        fill(code, report, form, progress);
    } catch (const UserError& error) {
        code.failure = error.diagnostic();
    } catch (const std::system_error& error) {
        code.failure = {.code = Code::missing_tool,
                        .message = say("A tool could not be started: {0}.", error.code().message())};
    }
    return code;
}

}  // namespace warpglass
