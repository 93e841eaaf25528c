#include "core/run/run_timing.h"

#include <algorithm>

#include "core/ir/tile_walk.h"
#include "core/run/plain_gemm.h"

namespace warpglass {
namespace {

// As if each kernel read, and wrote, each of its tensors once.
double traffic_bytes(const tile::Program& program, const Problem& problem) {
    size_t bytes = 0;
    for (const BoundLaunch& launch : problem.bound.launches) {
        if (launch.launch >= program.kernels.size()) {
            continue;  // it is ours
        }
        const tile::Block& body = program.kernels[launch.launch].body;
        for (size_t index = 0; index < program.tensors.size(); ++index) {
            const size_t size = problem.tensors[index].bytes.size();
            bytes += tile::reads(body, program.tensors[index]) ? size : 0;
            bytes += tile::writes(body, program.tensors[index]) ? size : 0;
        }
    }
    return static_cast<double>(bytes);
}

// A sparse gemm's flops are counted as dense ones, which its units do twice as fast.
double peak_of_gemms(const tile::Program& program, const Gpu& gpu) {
    double peak = 0;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            if (const auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
                peak = std::max(peak, peak_flops(gpu, gemm->a.buffer->dtype) * (gemm->metadata ? 2 : 1));
            }
        });
    }
    return peak;
}

}  // namespace

Timing describe_timing(const GpuTiming& measured, const tile::Program& program, const Problem& problem,
                       const Gpu& gpu, const std::optional<PlainGemm>& gemm, double flops) {
    Timing timing{.seconds = measured.seconds,
                  .spread = measured.spread,
                  .flops = gemm ? flops_of(*gemm) : flops,
                  .bytes = traffic_bytes(program, problem),
                  .baseline = measured.baseline,
                  .baseline_seconds = measured.baseline_seconds,
                  .peak_flops = peak_of_gemms(program, gpu),
                  .peak_bytes_per_second = gpu.peak_bytes_per_second};
    if (!gemm) {
        timing.baseline_note =
            say("No library does this job: the kernel is not one product of two whole matrices.");
    } else if (measured.baseline_note) {
        timing.baseline_note = *measured.baseline_note;
    } else if (!gemm->same_result) {
        timing.baseline_note =
            say("{0} does the product alone, without the kernel's elementwise steps.", measured.baseline);
    }
    return timing;
}

}  // namespace warpglass
