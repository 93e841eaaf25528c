// A bound launch plan, flattened to the numbers that the driver takes, and what comes of running it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/emit/cuda.h"
#include "core/ir/launch_plan.h"
#include "core/support/diagnostic.h"

namespace warpglass {

// Both shapes have the outermost axis first.
struct TensorMapArgument {
    size_t tensor = 0;  // index into the job's tensors
    int element_bytes = 0;
    Shape shape;
    Shape box;
    int swizzle_bytes = 0;
    Shape stride_bytes;  // of all axes but the last; empty if it is dense

    // For another compiler's kernel.
    std::optional<int> data_type;  // CUtensorMapDataType, where the size does not tell it
    Shape steps;
    bool fills_with_nan = false;
    bool has_wide_atoms = false;
};

enum class ArgumentKind : uint8_t { tensor, scalar, tensor_map };

// Some bytes of one of the parameters of another compiler's kernel. Each takes the next argument of its kind.
struct ArgumentPlace {
    ArgumentKind kind = ArgumentKind::scalar;
    size_t parameter = 0;
    int64_t at = 0;
    int64_t bytes = 0;
};

// The arguments are passed in the order of these fields, unless `order` mixes them; watch sites add a pointer
// to the watch record.
struct KernelCall {
    std::string name;
    Span span;
    std::array<int64_t, 3> grid{1, 1, 1};
    int threads = 0;
    int64_t shared_bytes = 0;     // dynamic
    std::vector<size_t> tensors;  // indices into the job's tensors
    std::vector<Bits> scalars;    // a parameter takes as many of the low bytes as it is wide
    std::vector<TensorMapArgument> tensor_maps;
    std::vector<thread::WatchSite> watch_sites;
    int cluster_size = 1;
    bool persistent = false;  // `grid` counts work items, and only the blocks that fit the GPU are launched
    bool overlaps_earlier = false;  // it may start while the kernel before it still runs
    bool prints = false;
    // For each tensor: 0, or the bytes between the parts of it that the kernel gets a table of pointers to.
    std::vector<int64_t> pointee_bytes;

    // For another compiler's kernel.
    std::vector<int64_t> parameter_bytes;
    std::vector<ArgumentPlace> order;
    std::optional<std::array<int64_t, 3>> block;
    std::optional<std::array<int64_t, 3>> cluster;
};

struct Job {
    std::string cuda;
    Arch arch = Arch::sm_90a;
    std::vector<KernelCall> calls;
    std::vector<std::string> tensor_names;  // for messages; may be empty
    int runs = 1;                           // each starts from the same tensors
    double limit_seconds = 30;              // for the kernels of one run
    std::vector<int64_t> workspace_bytes;   // of the tensors after those that the caller gives
    bool is_ptx = false;                    // `cuda` is, and the driver compiles it
};

Job make_job(const LaunchPlan& plan, const BoundPlan& bound, const CudaSource& cuda);

struct GpuRun {
    int differing_runs = 0;            // whose tensors are not the first run's, bit for bit
    std::vector<std::string> printed;  // the lines of the first run
};

// c = a @ b over whole tensors of the job, which give the dtypes.
struct PlainGemm {
    size_t a = 0;  // (m, k), or (k, m) if transposed
    size_t b = 0;  // (k, n), or (n, k) if transposed
    size_t c = 0;  // (m, n)
    int64_t m = 0;
    int64_t n = 0;
    int64_t k = 0;
    bool transpose_a = false;
    bool transpose_b = false;
    bool same_result =
        true;               // false where the kernel does more, such as a bias: then results are not compared
    bool sparse_a = false;  // a holds half of each row, and the baseline multiplies a dense matrix
    bool fast_sums = false;  // fp8: the sums stay in the matrix unit's accumulator for all of k
};

// Medians over samples that alternate between the job and the baseline, on the same data.
struct GpuTiming {
    double seconds = 0;
    double spread = 0;  // between the quartiles, as a fraction of the median
    int samples = 0;
    std::string baseline;  // "cuBLAS", or empty
    double baseline_seconds = 0;
    std::optional<Message> baseline_note;  // why there is none, or that its result differs
};

}  // namespace warpglass
