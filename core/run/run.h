// Runs a compiled kernel, and judges the result against the reference.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/sim/judgement.h"
#include "core/sim/simulator.h"

namespace warpglass {

enum class Place : uint8_t { sim, gpu, reference };

struct RunReport;

struct RunOptions {
    std::optional<Place> on;               // absent: the GPU where one answers and can run the target
    std::map<std::string, Tensor> inputs;  // of any dtype, with values that the tensor's can hold
    uint64_t seed = 0;
    std::optional<int64_t> blocks;  // how many are judged, and simulated
    bool all_blocks = false;        // every block's values are judged, however long that takes
    bool needs_results = false;     // so the simulator computes every block, however long that takes
    // Without those, a sample is judged where the arithmetic is more work than this, as the reference counts
    // it. The default is about ten seconds of a simulated run on two cores.
    int64_t most_arithmetic = 6'000'000'000;
    bool timed = false;            // on a GPU, time it after the checked run has passed
    int repeats = 1;               // on a GPU, how often it runs from the same inputs
    bool record_writers = false;   // on the simulator, note who wrote each element
    std::vector<std::string> via;  // a launcher for the worker, as words
    Progress progress;
    // Called at most once, on the run's thread, with a provisional report on the first blocks of a long run.
    std::function<void(RunReport)> first_result;
};

// Medians of interleaved runs on the same data.
struct Timing {
    double seconds = 0;
    double spread = 0;     // between the quartiles, as a fraction of the median
    double flops = 0;      // of the kernel's multiplies; 0 if unknown
    double bytes = 0;      // of the tensors read and written
    std::string baseline;  // "cuBLAS", or empty where no library does the same job
    double baseline_seconds = 0;
    Message baseline_note;  // why there is none, or how its job differs
    double peak_flops = 0;  // the device's ceilings for this dtype, for the roofline; 0 if unknown
    double peak_bytes_per_second = 0;
};

struct RunReport {
    Place on = Place::sim;
    std::string device;                   // the GPU's name
    std::optional<Message> why_not_gpu;   // what is missing and how to get it, where the default fell back
    std::vector<Diagnostic> diagnostics;  // of the run alone, the judgement's included
    std::vector<std::string> variants;    // the one taken by each launch
    int64_t blocks = 0;
    int64_t blocks_run = 0;
    int64_t blocks_computed = 0;  // of those. What the others leave in the tensors means nothing
    bool provisional = false;
    double wall_seconds = 0;
    std::vector<Tensor> tensors;  // the program's, after the run
    std::vector<std::string> tensor_names;
    std::vector<std::vector<Writer>> writers;  // with `record_writers`; see Simulation
    int differing_runs = 0;                    // of `repeats`: those whose tensors are not the first run's
    std::vector<std::string> printed;          // the lines of T.print
    Judgement judgement;
    std::optional<Judgement> expected;  // beside the user's values or formula; see core/formula
    std::optional<Timing> timing;

    bool ok() const { return !has_errors(diagnostics); }

    // Every block's values match the source, and there is nothing to warn of. Only this is green.
    bool is_clean() const;
};

// Throws only Cancelled.
RunReport run_kernel(const Report& report, RunOptions options);

}  // namespace warpglass
