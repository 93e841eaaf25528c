// Checks the candidates' results, with as little work as is sound. The inputs and the reference are made
// once, and a result that is bit for bit an earlier one shares its finding.
//
// A result counts if it is the same as the first right one, but for rounding, and a reference agrees with it:
// the shared one, or else that of the candidate's own program, whose sums may come in another order.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "core/device/trial.h"
#include "core/run/problem.h"

namespace warpglass {
class Reference;
}

namespace warpglass::tune {

// A problem with its tensors. Candidates share one unless their scratch tensors differ.
struct Posed {
    uint64_t name = 0;
    tile::Program program;
    Problem problem;
    std::vector<size_t> written;
    std::shared_future<std::shared_ptr<const Reference>> reference;  // it runs while NVRTC does
};

struct Finding {
    Verdict verdict = Verdict::unjudged;
    std::optional<Diagnostic> fault;  // why it does not count
};

// All but the constructor may be called from any thread.
class ResultChecker {
public:
    explicit ResultChecker(RunOptions options);

    // Throws UserError where the inputs cannot be made.
    std::shared_ptr<const Posed> pose(const Report& report);

    std::vector<uint64_t> known_digests() const;
    Finding check(const Report& report, const Posed& posed, TrialRun run);

private:
    using Results = std::map<std::string, Tensor>;

    struct Standard {
        Results results;
        Verdict verdict = Verdict::unjudged;
    };

    std::shared_ptr<const Reference> reference_for(const tile::Program& program, const Problem& problem,
                                                   Arch arch) const;
    Finding find(const Report& report, const Posed& posed, std::vector<Tensor> written);

    RunOptions options_;
    std::mutex posing_;
    std::map<std::vector<std::string>, std::shared_ptr<const Posed>> problems_;
    mutable std::mutex mutex_;
    std::map<uint64_t, std::shared_future<Finding>> findings_;
    std::shared_ptr<const Standard> standard_;
};

// Why two tensors differ by more than rounding, if they do. `coarsest_bits` is the width of the narrowest
// float that the values pass through; 0 if there is none.
std::optional<Message> difference_between(const std::string& name, const Tensor& found,
                                          const Tensor& standard, int coarsest_bits);

}  // namespace warpglass::tune
