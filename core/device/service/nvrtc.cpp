#include "core/device/service/nvrtc.h"

#include <algorithm>
#include <cstdlib>

#include "core/device/cuda_version.h"
#include "core/device/service/build_cache.h"
#include "core/device/service/driver.h"
#include "core/device/service/standard_headers.h"
#include "core/device/stopwatch.h"
#include "core/device/toolkit.h"
#include "core/emit/host_calls.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

using Program = void*;
constexpr int invalid_option = 5;

struct Nvrtc {
    Library library;

    int (*version)(int*, int*) = library["nvrtcVersion"];
    int (*create)(Program*, const char*, const char*, int, const char* const*,
                  const char* const*) = library["nvrtcCreateProgram"];
    int (*destroy)(Program*) = library["nvrtcDestroyProgram"];
    int (*compile)(Program, int, const char* const*) = library["nvrtcCompileProgram"];
    int (*log_size)(Program, size_t*) = library["nvrtcGetProgramLogSize"];
    int (*log)(Program, char*) = library["nvrtcGetProgramLog"];
    int (*ptx_size)(Program, size_t*) = library["nvrtcGetPTXSize"];
    int (*ptx)(Program, char*) = library["nvrtcGetPTX"];
    int (*cubin_size)(Program, size_t*) = library["nvrtcGetCUBINSize"];
    int (*cubin)(Program, char*) = library["nvrtcGetCUBIN"];
};

Library open_nvrtc() {
    const std::optional<Library> library =
        Library::open(library_candidates("nvrtc", "WARPGLASS_NVRTC", cuda::newest_major()));
    if (!library) {
        refuse(
            Code::missing_tool, {},
            say("NVRTC, which compiles CUDA for the GPU, was not found in a version that suits the driver. "
                "Run `warpglass-get-nvrtc` (in a checkout, `./run`), or `pip install nvidia-cuda-nvrtc` "
                "(`nvidia-cuda-nvrtc-cu12` for a CUDA 12 "
                "driver), or give the library's path in WARPGLASS_NVRTC."));
    }
    // NVRTC asks the loader for its builtins by name, and the loader does not look in a wheel's folder.
    const std::string& path = library->path();
    for (const std::string& builtins :
         paths_matching(path.substr(0, path.rfind('/')), "libnvrtc-builtins.so.*")) {
        Library::open({builtins});
    }
    return *library;
}

const Nvrtc& nvrtc() {
    static const Nvrtc loaded{open_nvrtc()};
    return loaded;
}

CudaVersion nvrtc_version() {
    CudaVersion version;
    nvrtc().version(&version.first, &version.second);
    return version;
}

// Embedded C may include CUDA's headers. They lie beside NVRTC's folder, in a toolkit and in NVIDIA's wheels.
std::optional<std::string> header_folder() {
    const std::string& library = nvrtc().library.path();
    const std::string folder = library.substr(0, library.rfind('/'));
    for (const std::string& candidate :
         {folder + "/../include", folder + "/../../cuda_runtime/include",
          environment("CUDA_HOME") + "/include", std::string("/usr/local/cuda/include"),
          std::string("/usr/include")}) {
        if (!paths_matching(candidate, "cuda_fp16.h").empty()) {
            return candidate;
        }
    }
    return std::nullopt;
}

bool has_embedded_c(const BuildRequest& request) {
    return request.cuda.find(emit::embedded_c_heading) != std::string::npos;
}

std::vector<std::string> options_for(const BuildRequest& request) {
    const std::string number(name_of(request.arch).substr(std::string_view("sm_").size()));
    std::vector<std::string> options{(request.cubin ? "-arch=sm_" : "-arch=compute_") + number, "-std=c++17"};
    if (request.cubin) {
        options.emplace_back("--ptxas-options=-v");
    }
    if (request.line_info) {
        options.emplace_back("-lineinfo");
    }
    if (const std::optional<std::string> headers =
            has_embedded_c(request) || request.users_folder ? header_folder() : std::nullopt) {
        options.push_back("-I" + *headers);
        options.push_back("-I" + *headers + "/cccl");  // where CUDA 13 keeps libcu++
    }
    if (request.users_folder) {
        options.push_back("-I" + *request.users_folder);
        options.emplace_back("-default-device");
        options.emplace_back("--device-int128");
    }
    // Later versions keep a cache of their own, which starts the driver and loses ptxas's report.
    if (nvrtc_version() >= CudaVersion(12, 9)) {
        options.emplace_back("--no-cache");
    }
    return options;
}

std::string fetch(Program program, int (*size_of)(Program, size_t*), int (*get)(Program, char*)) {
    size_t size = 0;
    size_of(program, &size);
    std::string bytes(size, '\0');
    if (size > 0) {
        get(program, bytes.data());
    }
    return bytes;
}

std::string as_text(std::string bytes) {
    bytes.erase(bytes.find_last_not_of('\0') + 1);
    return bytes;
}

// NVRTC says "kernel.cu(12): error: ...".
[[noreturn]] void refuse_users_cuda(const Build& build) {
    constexpr std::string_view opening = "kernel.cu(";
    const size_t error = std::min(build.log.find("): error"), build.log.find("): catastrophic error"));
    const size_t start = error == std::string::npos ? error : build.log.rfind(opening, error);
    const bool has_line = start != std::string::npos && build.log.find('\n', start) > error;
    const auto line =
        static_cast<int>(has_line ? std::strtol(&build.log[start + opening.size()], nullptr, 10) : 0);
    refuse(
        Code::syntax, {line, 1, line, 1},
        say("{0} rejected this file, which it calls kernel.cu. If the file needs the host's code or headers, "
            "open the PTX of `nvcc -ptx -lineinfo` instead.\n{1}",
            build.compiler, build.log.substr(0, 4000)));
}

Build compile(const BuildRequest& request, const std::vector<std::string>& options) {
    const Nvrtc& api = nvrtc();
    std::vector<const char*> words(options.size());
    std::transform(options.begin(), options.end(), words.begin(),
                   [](const auto& word) { return word.c_str(); });

    std::vector<const char*> headers;
    std::vector<const char*> names;
    for (const auto& [name, text] : standard_headers()) {
        if (request.users_folder) {
            names.push_back(name.c_str());
            headers.push_back(text.c_str());
        }
    }

    const Stopwatch stopwatch;
    Program program = nullptr;
    ensure(api.create(&program, request.cuda.c_str(), "kernel.cu", static_cast<int>(names.size()),
                      headers.data(), names.data()) == 0,
           "NVRTC cannot make a program");
    const int result = api.compile(program, static_cast<int>(words.size()), words.data());
    Build build{.log = as_text(fetch(program, api.log_size, api.log)),
                .compiler = "NVRTC " + describe_nvrtc().version};
    if (result == 0) {
        build.code = request.cubin ? fetch(program, api.cubin_size, api.cubin)
                                   : as_text(fetch(program, api.ptx_size, api.ptx));
    }
    build.seconds = stopwatch.seconds();
    api.destroy(&program);

    if (result == invalid_option) {
        refuse(Code::missing_tool, {},
               say("{0} cannot compile for {1}. Install a newer one: `pip install nvidia-cuda-nvrtc`.",
                   build.compiler, name_of(request.arch)));
    }
    if (result != 0 && request.users_folder) {
        refuse_users_cuda(build);
    }
    if (result != 0 && has_embedded_c(request) && !header_folder() &&
        build.log.find("open source file") != std::string::npos) {
        refuse(Code::missing_tool, {},
               say("The embedded C includes CUDA's headers, which were not found. Install a CUDA toolkit, or "
                   "`pip install nvidia-cuda-runtime`, or set CUDA_HOME."));
    }
    if (result != 0 && has_embedded_c(request)) {
        refuse(Code::syntax, {},
               say("{0} rejected this kernel, which has embedded C. Check that C and its calls.\n{1}",
                   build.compiler, build.log.substr(0, 4000)));
    }
    if (result != 0) {
        refuse(Code::internal, {},
               say("{0} rejected the CUDA that we made. This is a fault of ours; please report it with the "
                   "kernel.\n{1}",
                   build.compiler, build.log.substr(0, 4000)));
    }
    return build;
}

// Asked beforehand, because NVRTC makes PTX without looking at its instructions. A toolkit is found before
// any wheel, so installing one is not enough.
void check_version(const BuildRequest& request) {
    const std::optional<CudaNeed> need = cuda_needed_for(request.cuda, request.arch);
    if (need && nvrtc_version() < need->version) {
        refuse(Code::missing_tool, {},
               say("`{0}` needs NVRTC {1} or later, but `{2}` is {3}. Run `pip install --target FOLDER "
                   "nvidia-cuda-nvrtc-cu12`, and give the path of that folder's `libnvrtc.so.12` in "
                   "WARPGLASS_NVRTC.",
                   need->cause, version_text(need->version), nvrtc().library.path(),
                   version_text(nvrtc_version())));
    }
}

// The comments that quote the user's lines change with any edit above the kernel, and the code does not.
// Their lines stay, empty, so that line tables still hold.
std::string without_quotes(std::string_view cuda) {
    std::string kept;
    while (!cuda.empty()) {
        const std::string_view line = cuda.substr(0, cuda.find('\n'));
        const bool is_quote =
            line.substr(std::min(line.find_first_not_of(' '), line.size())).starts_with("// line ");
        kept.append(is_quote && !line.ends_with('\\') ? "" : line).push_back('\n');
        cuda.remove_prefix(std::min(line.size() + 1, cuda.size()));
    }
    return kept;
}

}  // namespace

Tool describe_nvrtc() {
    return {.version = version_text(nvrtc_version()), .path = nvrtc().library.path()};
}

Build build_with_nvrtc(const BuildRequest& request) {
    check_version(request);
    const std::vector<std::string> options = options_for(request);
    if (!request.use_cache || request.users_folder) {  // whose headers may have changed
        return compile(request, options);
    }
    const Tool tool = describe_nvrtc();
    const std::string key =
        join({tool.version, tool.path, join(options, " "), without_quotes(request.cuda)}, "\n");
    if (std::optional<Build> cached = find_cached_build(key)) {
        return *std::move(cached);
    }
    Build build = compile(request, options);
    cache_build(key, build);
    return build;
}

}  // namespace warpglass
