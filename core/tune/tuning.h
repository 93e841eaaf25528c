// Searches a kernel's parameters for the values that are fastest on a GPU.
//
//     space -> our compile, which prunes -> the time model -> NVRTC -> checked run -> short timing
//           -> the finalists, timed in turn on one GPU
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/run/run.h"
#include "core/tune/space.h"

namespace warpglass::tune {

// With no budget, a search times this share of the candidates that compile, within these bounds.
inline constexpr size_t usual_share = 4;
inline constexpr size_t fewest_timed = 12;
inline constexpr size_t default_budget = 96;

enum class Standing : uint8_t {
    timed,
    pruned,    // before NVRTC
    failed,    // in NVRTC or on the GPU
    wrong,     // its result does not count
    estimated  // where nothing is run
};

std::string_view name_of(Standing standing);

struct Candidate {
    Point point;
    Settings values;
    Standing standing = Standing::pruned;
    std::optional<Diagnostic> reason;  // unless it is timed
    Verdict verdict = Verdict::unjudged;
    size_t worker = 0;
    double estimated_seconds = 0;
    double quick_seconds = 0;  // as the first GPU would take, where it ran on one of another kind
    double final_seconds = 0;  // 0 unless it was a finalist
    int64_t shared_bytes = 0;  // these three are the most that any of its kernels takes
    int registers = 0;
    int spill_bytes = 0;

    double seconds() const {
        return final_seconds > 0                 ? final_seconds
               : standing == Standing::estimated ? estimated_seconds
                                                 : quick_seconds;
    }
};

struct WorkerState {
    std::vector<std::string> launcher;
    std::string device;
    std::optional<Message> lost;  // why it takes no more work
};

// A search, as far as it has come.
struct Tuning {
    Arch arch = Arch::sm_90a;
    Space space;
    std::vector<WorkerState> workers;
    std::vector<Candidate> candidates;  // in the order in which they were decided
    std::optional<size_t> start;        // these two index `candidates`, and name timed ones
    std::optional<size_t> winner;
    std::optional<size_t> final_worker;
    std::string_view estimated_gpu;
    size_t budget = 0;     // once the candidates are ranked
    double flops = 0;      // of one run; 0 if unknown
    std::string baseline;  // "cuBLAS", or empty
    double baseline_seconds = 0;
    double baseline_ratio = 0;  // its time over the winner's, from one interleaved run of the two
    bool stopped = false;
    double wall_seconds = 0;
    std::vector<Diagnostic> diagnostics;

    size_t count(Standing standing) const;

    // The timed or estimated candidates: the winner, the other finalists, then the rest, each by its time.
    std::vector<size_t> ranking() const;

    // The start's time over the winner's; 0 if either is missing.
    double speedup() const;
};

struct TuneOptions {
    CompileOptions compile;
    bool arch_from_gpu = true;
    SpaceOptions space;
    std::optional<size_t> budget;                     // the most candidates that go to NVRTC
    bool only_ranks = false;                          // as it does with no GPU
    std::vector<std::vector<std::string>> launchers;  // one for each GPU; none for this machine's
    std::map<std::string, Tensor> inputs;
    uint64_t seed = 0;
    Progress progress;                           // cancelling it stops the search, and keeps the best so far
    std::function<void(const Tuning&)> changed;  // called from any thread, one call at a time
};

// Never throws: all that goes wrong is among the diagnostics.
Tuning tune_kernel(const std::string& source, const TuneOptions& options);

// "ssh box", or "this machine".
Message name_of(const WorkerState& worker);

}  // namespace warpglass::tune
