// Decides which blocks' values a run computes: all, or a sample where that would take long and is sound.
#pragma once

#include <optional>
#include <vector>

#include "core/sim/reference/survey.h"

namespace warpglass {

struct CoverageOptions {
    SurveyOptions surveying;
    std::optional<int64_t> blocks;        // a sample of this many
    std::optional<int64_t> sample_above;  // else a sample where all blocks' arithmetic is more work than this
    int64_t sample_work = 0;              // of that sample
    uint64_t seed = 0;
};

struct Coverage {
    // Ascending. Where a survey has met a fault, it is that block alone.
    std::optional<std::vector<int64_t>> sample;
    std::optional<Message> why_no_sample;  // where one was wanted
    std::optional<Survey> survey;          // of every block; there is one wherever there is a sample
    int64_t work = 0;                      // of the reference on every block, about; 0 if it is not known

    bool blocks_are_independent() const { return survey && !survey->fault && !survey->dependence; }
};

Coverage choose_coverage(const tile::Program& program, const ScalarValues& scalars,
                         const std::vector<Tensor>& tensors, const CoverageOptions& options);

// If so, its blocks may depend on each other.
bool reads_a_tensor_it_writes(const tile::Kernel& kernel, const tile::Program& program);

}  // namespace warpglass
