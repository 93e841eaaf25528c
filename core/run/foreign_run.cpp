#include "core/run/foreign_run.h"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

#include "core/device/stopwatch.h"
#include "core/device/worker.h"
#include "core/ptx/translation.h"
#include "core/run/given_values.h"
#include "core/run/problem.h"
#include "core/run/tensor_files.h"

namespace warpglass {
namespace {

bool is_cuda(const ForeignKernel& kernel) {
    return kernel.path.ends_with(".cu");
}

std::string unmarked_text(const ForeignKernel& kernel) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return kernel.text.substr(kernel.text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string compiled_to_ptx(const ForeignKernel& kernel, const RunOptions& options) {
    Worker worker(options.via, options.progress);
    const std::optional<Gpu> gpu =
        options.on == Place::gpu && !kernel.arch ? worker.machine().gpu : std::nullopt;
    const Arch arch = kernel.arch.value_or((gpu ? best_arch(*gpu) : std::nullopt).value_or(Arch::sm_90a));
    std::error_code ignored;
    return worker
        .build({.cuda = unmarked_text(kernel),
                .arch = arch,
                .line_info = true,
                .users_folder = std::filesystem::absolute(kernel.path, ignored).parent_path()})
        .code;
}

ArgumentKind add_argument(const ptx::Launch& launch, const ptx::Argument& argument, KernelCall& call) {
    // CUtensorMapDataType, by the code that PTX has for it.
    constexpr std::array data_types{0, 1, 2, 3, 4, 5, 6, 7, 10, 8, 9, 11, 12, 13, 14, 15};
    if (!argument.tensor) {
        call.scalars.push_back(argument.bits);
        return ArgumentKind::scalar;
    }
    if (!argument.is_map()) {
        call.tensors.push_back(*argument.tensor);
        return ArgumentKind::tensor;
    }
    const ptx::MapOptions& options = argument.options;
    if (options.is_im2col()) {
        refuse(
            Code::unsupported, {},
            say("A tensor map for im2col cannot be passed to a GPU yet. Run the kernel on the simulator."));
    }
    const ptx::MapShapes shapes = ptx::shapes_of(launch, argument);
    call.tensor_maps.push_back({*argument.tensor, shapes.element_bytes, shapes.shape, shapes.box,
                                argument.swizzle_bytes, shapes.stride_bytes,
                                data_types.at(shapes.element_type), options.steps, options.fills_with_nan,
                                options.has_wide_atoms});
    return ArgumentKind::tensor_map;
}

KernelCall call_of(const ptx::Module& module, const ptx::Function& function, const ptx::Launch& launch) {
    KernelCall call{.name = function.name,
                    .grid = launch.grid,
                    .threads = static_cast<int>(ptx::volume_of(launch.block)),
                    .shared_bytes = launch.shared_bytes,
                    .prints = std::ranges::count(module.symbols, "vprintf", &ptx::Symbol::name) > 0,
                    .block = launch.block};
    if (launch.cluster && ptx::volume_of(*launch.cluster) > 1) {
        call.cluster = launch.cluster;
    }
    for (const ptx::Argument& argument : launch.arguments) {
        for (const ptx::Argument& part : argument.is_struct() ? argument.fields : std::vector{argument}) {
            call.order.push_back(
                {add_argument(launch, part, call), call.parameter_bytes.size(), part.at, part.bytes()});
        }
        call.parameter_bytes.push_back(argument.bytes());
    }
    return call;
}

void run_call_on_gpu(std::string text, const ptx::Module& module, KernelCall call, const RunOptions& options,
                     RunReport& run) {
    Worker worker(options.via, options.progress);
    // For a target that we do not know, the driver says whether it can load it.
    const Job job{.cuda = std::move(text),
                  .arch = find_arch(module.target).value_or(Arch::sm_75),
                  .calls = {std::move(call)},
                  .tensor_names = run.tensor_names,
                  .runs = options.repeats,
                  .is_ptx = true};
    GpuRun outcome = worker.run(job, run.tensors);
    run.device = worker.machine().gpu.value_or(Gpu()).name;
    run.differing_runs = outcome.differing_runs;
    run.printed = std::move(outcome.printed);
    run.blocks_run = run.blocks;
}

void run_translation(const ptx::Translation& translation, const RunOptions& options, RunReport& run) {
    SimulatorOptions wanted{.progress = options.progress};
    if (options.blocks && *options.blocks < run.blocks) {
        wanted.blocks.emplace(*options.blocks);
        std::iota(wanted.blocks->begin(), wanted.blocks->end(), 0);
    }
    Simulation simulation = ptx::simulate(translation, run.tensors, wanted);
    run.diagnostics = std::move(simulation.diagnostics);
    run.printed = std::move(simulation.printed);
    run.blocks_run = simulation.blocks_run;
}

void run_steps(const ForeignKernel& kernel, const RunOptions& options, ForeignRun& result) {
    RunReport& run = result.run;
    std::vector<Tensor> tensors = first_tensors(kernel.launch, options.inputs);
    std::string text = ptx_of(kernel, options);
    const ptx::Module module = parse_ptx_of(kernel, text);
    const ptx::Function& function = ptx::find_kernel(module, kernel.launch);
    result.kernel = ptx::source_name(function.name);
    result.target = module.target;
    const Stopwatch stopwatch;
    if (run.on == Place::gpu) {
        run.tensors = std::move(tensors);
        run_call_on_gpu(std::move(text), module, call_of(module, function, kernel.launch), options, run);
    } else {
        result.file = file_of_spans(kernel, module, function);
        const auto translation = ptx::translate(module, function, kernel.launch);
        run.tensors = std::move(tensors);
        run_translation(*translation, options, run);
    }
    run.blocks_computed = run.blocks_run;
    run.wall_seconds = stopwatch.seconds();
}

}  // namespace

bool is_foreign_file(const std::string& path) {
    return path.ends_with(".ptx") || path.ends_with(".cu");
}

ptx::Launch read_launch(std::string_view json, const std::string& path, const std::string& kernel) {
    ptx::Launch launch = ptx::parse_launch(json);
    launch.kernel = kernel.empty() ? launch.kernel : kernel;
    for (ptx::TensorSpec& tensor : launch.tensors) {
        if (!tensor.values.empty()) {
            tensor.values = std::filesystem::path(path).parent_path() / tensor.values;
        }
    }
    return launch;
}

std::string ptx_of(const ForeignKernel& kernel, const RunOptions& options) {
    return is_cuda(kernel) ? compiled_to_ptx(kernel, options) : unmarked_text(kernel);
}

// A place in PTX that the user never saw would mislead.
ptx::Module parse_ptx_of(const ForeignKernel& kernel, const std::string& text) {
    try {
        ptx::Module module = ptx::parse(text);
        if (!kernel.has_source) {
            module.files.clear();
        }
        return module;
    } catch (const UserError& error) {
        Diagnostic found = error.diagnostic();
        if (is_cuda(kernel)) {
            found.message = say("On line {0} of the PTX that NVRTC made of this file: {1}",
                                std::exchange(found.span, {}).line, found.message);
        }
        throw UserError(std::move(found));
    }
}

// NVRTC calls the file that it is given kernel.cu. A relative name is beside the PTX.
std::string file_of_spans(const ForeignKernel& kernel, const ptx::Module& module,
                          const ptx::Function& function) {
    const std::optional<std::string> named = ptx::source_file(module, function);
    if (!named || (is_cuda(kernel) && std::filesystem::path(*named).filename() == "kernel.cu")) {
        return kernel.path;
    }
    return std::filesystem::path(kernel.path).parent_path() / *named;
}

std::vector<Tensor> ForeignCode::all_tensors(std::map<std::string, Tensor> inputs) const {
    std::vector<Tensor> tensors = first_tensors(kernel.launch, std::move(inputs));
    tensors.insert(tensors.end(), translation->variables.begin(), translation->variables.end());
    return tensors;
}

size_t tensor_number(const ptx::Launch& launch, const std::string& name) {
    std::vector<std::string> names;
    for (const ptx::TensorSpec& tensor : launch.tensors) {
        if (tensor.name == name) {
            return names.size();
        }
        names.push_back(tensor.name);
    }
    refuse(Code::usage, {}, say("The kernel has no tensor `{0}`. Its tensors are {1}.", name, join(names)));
}

std::vector<Tensor> first_tensors(const ptx::Launch& launch, std::map<std::string, Tensor> inputs) {
    std::vector<Tensor> tensors;
    for (const ptx::TensorSpec& tensor : launch.tensors) {
        if (!tensor.values.empty() && !inputs.contains(tensor.name)) {
            inputs[tensor.name] = read_tensor(tensor.values, tensor.dtype);
        }
        tensors.push_back(inputs.contains(tensor.name) ? Tensor() : zeros(tensor.dtype, tensor.shape));
    }
    for (auto& [name, values] : inputs) {
        const size_t number = tensor_number(launch, name);
        const ptx::TensorSpec& tensor = launch.tensors[number];
        if (values.shape != tensor.shape) {
            refuse(Code::usage, {},
                   say("The values given for `{0}` have the shape {1}, and the launch says {2}.", name,
                       tuple_text(values.shape), tuple_text(tensor.shape)));
        }
        tensors[number] = in_dtype_of({.name = name, .dtype = tensor.dtype}, std::move(values));
    }
    return tensors;
}

ForeignRun run_foreign(const ForeignKernel& kernel, const RunOptions& options) {
    ForeignRun result{
        .run = {.on = options.on.value_or(Place::sim), .blocks = ptx::volume_of(kernel.launch.grid)},
        .file = kernel.path};
    for (const ptx::TensorSpec& tensor : kernel.launch.tensors) {
        result.run.tensor_names.push_back(tensor.name);
    }
    result.run.judgement.reason = say("Another compiler's kernel has no source to compare with.");
    const auto fail = [&](Diagnostic found) {
        result.run.diagnostics.push_back(std::move(found));
        result.run.tensors.clear();
    };
    try {
        if (options.on == Place::reference) {
            refuse(Code::usage, {},
                   say("Only a TileLang kernel has a reference. Run this one on `sim` or `gpu`."));
        }
        run_steps(kernel, options, result);
    } catch (const UserError& error) {
        fail(error.diagnostic());
    } catch (const std::bad_alloc&) {
        fail({.code = Code::limit, .message = say("The run is out of memory. Use smaller sizes.")});
    } catch (const InternalError& error) {
        fail({.message = say("This is a fault of ours; please report it with the file and the command: {0}.",
                             std::string_view(error.what()))});
    }
    return result;
}

}  // namespace warpglass
