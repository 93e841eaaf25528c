#include "core/sim/reference/coverage.h"

#include <algorithm>
#include <set>

#include "core/ir/tile_walk.h"
#include "core/sim/random.h"
#include "core/sim/reference/grid.h"

namespace warpglass {
namespace {

constexpr int64_t fewest_sampled_blocks = 4;

// Blocks that update a tensor in place run side by side only once a survey has found them independent.
constexpr int64_t work_worth_a_survey = 2'000'000'000;

// The first and the last block, then the ragged ones, then any.
std::vector<int64_t> choose_sample(int64_t wanted, int64_t blocks, std::vector<int64_t> ragged,
                                   uint64_t seed) {
    ragged.insert(ragged.begin(), {0, blocks - 1});
    std::set<int64_t> chosen(ragged.begin(), ragged.begin() + std::min(wanted, std::ssize(ragged)));
    Random random(seed, "sample");
    while (std::ssize(chosen) < wanted) {
        chosen.insert(random.below(blocks));
    }
    return {chosen.begin(), chosen.end()};
}

std::optional<Message> obstacle_to_a_sample(const tile::Program& program,
                                            const std::optional<Survey>& survey) {
    if (program.kernels.size() > 1) {
        return say("the program launches more than one kernel");
    }
    if (!survey) {
        return say("what a block does depends on what the kernel writes to its tensors");
    }
    if (survey->fault) {
        // The target may well finish what the reference gives up on.
        return survey->fault->code == Code::timeout ? std::optional(say("a block does not end by itself"))
                                                    : std::nullopt;
    }
    return survey->dependence;
}

}  // namespace

bool reads_a_tensor_it_writes(const tile::Kernel& kernel, const tile::Program& program) {
    return std::ranges::any_of(program.tensors, [&](const BufferRef& tensor) {
        return tile::writes(kernel.body, tensor) && tile::reads(kernel.body, tensor);
    });
}

Coverage choose_coverage(const tile::Program& program, const ScalarValues& scalars,
                         const std::vector<Tensor>& tensors, const CoverageOptions& options) {
    int64_t blocks = 0;
    for (const tile::Kernel& kernel : program.kernels) {
        blocks = saturating_add(blocks, reference::Grid(kernel, scalars).blocks());
    }
    SurveyOptions probing = options.surveying;
    probing.estimates = true;
    const std::optional<Survey> estimate = survey(program, scalars, tensors, probing);
    const auto wants_sample = [&](const std::optional<Survey>& known, int64_t margin) {
        if (options.blocks) {
            return *options.blocks < blocks;
        }
        return options.sample_above && known &&
               (known->fault || known->arithmetic > *options.sample_above / margin);
    };
    Coverage coverage{.work = estimate ? estimate->work : 0};
    const bool gains_threads = coverage.work > work_worth_a_survey && program.kernels.size() == 1 &&
                               reads_a_tensor_it_writes(program.kernels.front(), program);
    if (estimate && (wants_sample(estimate, 2) || gains_threads)) {
        coverage.survey = survey(program, scalars, tensors, options.surveying);
        coverage.work = coverage.survey->work;
    }
    if (!wants_sample(coverage.survey, 1)) {
        return coverage;
    }
    coverage.why_no_sample = obstacle_to_a_sample(program, coverage.survey);
    if (coverage.why_no_sample) {
        return coverage;
    }
    const Survey& found = *coverage.survey;
    if (found.fault) {
        coverage.sample = std::vector{found.faulty_block};
        return coverage;
    }
    const int64_t wanted =
        options.blocks.value_or(std::max(fewest_sampled_blocks + std::ssize(found.ragged_blocks),
                                         options.sample_work / (1 + (found.work / blocks))));
    if (wanted < blocks) {
        coverage.sample =
            choose_sample(std::max<int64_t>(wanted, 1), blocks, found.ragged_blocks, options.seed);
    }
    return coverage;
}

}  // namespace warpglass
