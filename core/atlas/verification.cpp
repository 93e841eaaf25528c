#include "core/atlas/verification.h"

#include <algorithm>

#include "core/atlas/row_kernel.h"
#include "core/atlas/row_probes.h"
#include "core/device/worker.h"
#include "core/isa/tensor_memory.h"
#include "core/run/run.h"

namespace warpglass::atlas {
namespace {

// The newest of the row's targets that the machine runs.
Arch target_for(const Instruction& row, const Machine& machine) {
    std::vector<std::string> names;
    std::optional<Arch> best;
    for (const Arch arch : row.archs) {
        names.emplace_back(name_of(arch));
        best = why_cannot_run(machine, arch) ? best : arch;
    }
    if (best) {
        return *best;
    }
    if (!machine.gpu || machine.nvrtc.missing) {
        refuse(Code::missing_tool, {},
               say("A row is verified on a GPU. {0}", *why_cannot_run(machine, row.archs.front())));
    }
    const int capability = machine.gpu->compute_capability;
    refuse(Code::missing_tool, {},
           say("This instruction needs a GPU that runs {0}, and the {1} has compute capability {2}.{3}.",
               join(names), machine.gpu->name, capability / 10, capability % 10));
}

// Returns how many values it compared.
int64_t compare(const std::string& title, const Tensor& gpu, const Tensor& simulator) {
    const auto value = [](const Tensor& tensor, int64_t index) {
        return to_double(load_element(tensor.bytes.data(), tensor.dtype, index), tensor.dtype);
    };
    const int64_t count = element_count(simulator.shape);
    std::vector<int64_t> wrong;
    for (int64_t index = 0; index < count; ++index) {
        if (value(gpu, index) != value(simulator, index)) {
            wrong.push_back(index);
        }
    }
    if (!wrong.empty()) {
        const int64_t columns = simulator.shape.back();
        refuse(Code::mismatch, {},
               say("The GPU disagrees with the catalogue on `{0}`, in {1} of {2} values. The first, [{3}, "
                   "{4}], is "
                   "{5} and should be {6}. Please report this.",
                   title, wrong.size(), count, wrong[0] / columns, wrong[0] % columns, value(gpu, wrong[0]),
                   value(simulator, wrong[0])));
    }
    return count;
}

Verification verify_by_kernel(const Instruction& row, const Machine& machine, const RunOptions& options) {
    Verification result{.device = machine.gpu ? machine.gpu->name : ""};
    try {
        result.arch = target_for(row, machine);
        const RowKernel kernel = kernel_for(row, result.arch, options.progress);
        if (kernel.text.empty()) {
            refuse(Code::unsupported, {},
                   say("This row has no probe, and no kernel can stand in. {0}", kernel.why_not));
        }
        const RunReport run = run_kernel(compile(kernel.text, {.arch = kernel.arch}), options);
        if (!run.ok()) {
            result.failure = *std::ranges::find(run.diagnostics, Severity::error, &Diagnostic::severity);
        }
        for (const TensorJudgement& tensor : run.judgement.tensors) {
            result.values += tensor.judged;
        }
        ensure(result.failure || result.values > 0, "the run of a row's kernel is judged");
    } catch (const UserError& error) {
        result.failure = error.diagnostic();
    }
    return result;
}

}  // namespace

Message Verification::summary() const {
    if (failure) {
        return failure->message;
    }
    if (probes == 0) {
        return say("The row's smallest kernel ran on {0}, and all {1} values match the source.", device,
                   values);
    }
    return probes == 1 ? say("Verified on {0} as {1}: all {2} values agree with the layouts shown.", device,
                             name_of(*arch), values)
                       : say("Verified on {0} as {1}: all {2} values agree with the layouts shown, over {3} "
                             "placements of the "
                             "operands.",
                             device, name_of(*arch), values, probes);
}

Verification verify_with(const Instruction& row, const Machine& machine, const BatchRunner& run) {
    Verification result{.device = machine.gpu ? machine.gpu->name : ""};
    try {
        result.arch = target_for(row, machine);
        std::vector<probes::Probe> all;
        for (const probes::Form& form : probes::forms_of(row)) {
            all.push_back(probes::row_probe(row, form));
        }
        probes::Batch batch = probes::batch_of(all, *result.arch);
        const std::vector<Tensor> from_gpu = run(batch);
        ensure(!has_errors(simulate(batch.plan, bind_plan(batch.plan, {}), batch.tensors, {}).diagnostics),
               "a probe runs on the simulator without a fault");
        for (const size_t tensor : batch.results) {
            result.values += compare(all[result.probes].title, from_gpu.at(tensor), batch.tensors[tensor]);
            ++result.probes;
        }
    } catch (const UserError& error) {
        result.failure = error.diagnostic();
    }
    return result;
}

Verification verify_on_gpu(const Instruction& row, const std::vector<std::string>& launcher,
                           const Progress& progress) {
    const Machine machine = find_machine(launcher, progress);
    if (is_tcgen05(row)) {
        return verify_by_kernel(row, machine, {.on = Place::gpu, .via = launcher, .progress = progress});
    }
    return verify_with(row, machine, [&](const probes::Batch& batch) {
        std::vector<Tensor> tensors = batch.tensors;
        Worker(launcher, progress)
            .run(make_job(batch.plan, bind_plan(batch.plan, {}), emit_cuda(batch.plan, "")), tensors);
        return tensors;
    });
}

}  // namespace warpglass::atlas
