#include "core/sim/reference/survey.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/sim/reference/grid.h"
#include "core/sim/reference/outline.h"

namespace warpglass {
namespace {

using reference::Device;
using reference::Touches;

constexpr size_t most_ragged_blocks = 4;

// An estimate takes one block in so many, and none where they are fewer than the least.
constexpr int64_t blocks_per_probe = 16;
constexpr int64_t fewest_probed_blocks = 8;
constexpr int64_t most_probes = 8;

// Two bits for each cell of a tensor that some block has touched.
class Claims {
public:
    // Returns the tensor in which an earlier block touched one of the same cells, if there is one.
    const Buffer* claim(const std::map<const Buffer*, Touches>& touches) {
        const Buffer* contested = nullptr;
        for (const auto& [tensor, words] : touches) {
            std::vector<reference::TouchedWord>& all = words_[tensor];
            for (const auto& [number, word] : words) {
                all.resize(std::max<size_t>(all.size(), number + 1));
                contested = (all[number].touched & word.touched) != 0 ? tensor : contested;
                all[number].touched |= word.touched;
                all[number].written |= word.written;
            }
        }
        return contested;
    }

    // An element counts if any of its cells is written.
    std::vector<bool> written(const Buffer* tensor, int64_t elements, int64_t cells_per_element) {
        std::vector<bool> written(elements);
        const std::vector<reference::TouchedWord>& words = words_[tensor];
        for (int64_t number = 0; number < std::ssize(words); ++number) {
            for (uint64_t bits = words[number].written; bits != 0; bits &= bits - 1) {
                const int64_t cell = (number * 64) + std::countr_zero(bits);
                written[cells_per_element == 1 ? cell : cell / cells_per_element] = true;
            }
        }
        return written;
    }

private:
    std::map<const Buffer*, std::vector<reference::TouchedWord>> words_;
};

class Surveyor {
public:
    Surveyor(const Device& device, const SurveyOptions& options) : device_(device), options_(options) {}

    void visit(const tile::Kernel& kernel) {
        const int64_t blocks = reference::Grid(kernel, device_.scalars).blocks();
        const int64_t probes = blocks < fewest_probed_blocks
                                   ? 0
                                   : std::clamp<int64_t>(blocks / blocks_per_probe, 1, most_probes);
        const int64_t count = options_.estimates ? probes : blocks;
        const auto finished = [&](int64_t block, const reference::Tally& tally) {
            const auto add = [&](int64_t& total, int64_t work) {
                total = saturating_add(total, saturating_multiply(work, blocks / count));
            };
            add(survey_.work, saturating_add(tally.work, tally.spared_work));
            add(survey_.arithmetic, tally.spared_work);
            note(block, tally);
        };
        reference::run_blocks(device_, kernel,
                              {.count = count,
                               .block_at =
                                   [&](int64_t position) {
                                       return options_.estimates ? spread(position, count, blocks) : position;
                                   },
                               .finished = finished,
                               .failed = [&](int64_t block) { survey_.faulty_block = block; },
                               .threads = options_.estimates ? 1 : options_.threads,
                               .activity = say("Following the addresses of every block")});
    }

    Survey& survey() { return survey_; }

    void conclude(const tile::Program& program, const std::vector<Tensor>& tensors) {
        for (const auto& [cells, block] : first_block_by_cells_) {
            if (block != 0 && survey_.ragged_blocks.size() < most_ragged_blocks) {
                survey_.ragged_blocks.push_back(block);
            }
        }
        survey_.written.resize(tensors.size());
        for (size_t index = 0; index < tensors.size() && !options_.estimates; ++index) {
            const Buffer* tensor = program.tensors[index].get();
            const reference::Usage& usage = device_.usages.at(tensor);
            if (usage.written && !device_.tensors.at(tensor)->lost()) {
                survey_.written[index] = claims_.written(tensor, element_count(tensors[index].shape),
                                                         storage_bits(tensor->dtype) / usage.narrowest_bits);
            }
        }
    }

private:
    // The golden ratio keeps the probes from falling into one column of the grid.
    static int64_t spread(int64_t position, int64_t count, int64_t blocks) {
        const double within = std::fmod(static_cast<double>(position + 1) * std::numbers::phi, 1);
        const int64_t stretch = blocks / count;
        return (position * stretch) + static_cast<int64_t>(within * static_cast<double>(stretch));
    }

    void note(int64_t block, const reference::Tally& tally) {
        survey_.flops += tally.flops;
        reference::add_wraps(tally, survey_.deciding_wraps);
        if (options_.estimates) {
            return;
        }
        if (const Buffer* contested = claims_.claim(tally.touches);
            contested != nullptr && !survey_.dependence) {
            survey_.dependence =
                say("more than one block touches the same element of `{0}`", contested->name);
        }
        int64_t cells = 0;
        for (const auto& [tensor, words] : tally.touches) {
            for (const auto& [number, word] : words) {
                cells += std::popcount(word.touched);
            }
        }
        int64_t& first = first_block_by_cells_.try_emplace(cells, block).first->second;
        first = std::min(first, block);
    }

    const Device& device_;
    const SurveyOptions& options_;
    Survey survey_;
    Claims claims_;
    std::map<int64_t, int64_t> first_block_by_cells_;
};

}  // namespace

std::optional<Survey> survey(const tile::Program& program, const ScalarValues& scalars,
                             const std::vector<Tensor>& tensors, const SurveyOptions& options) {
    Device device{.arch = options.arch,
                  .scalars = scalars,
                  .usages = reference::find_usages(program),
                  .progress = {.cancelled = options.progress.cancelled,
                               .advanced = options.estimates ? nullptr : options.progress.advanced}};
    const reference::Outline outline(program, device.usages);
    if (outline.needs_results()) {
        return std::nullopt;
    }
    device.outline = &outline;
    for (size_t index = 0; index < tensors.size(); ++index) {
        device.tensors[program.tensors[index].get()] =
            std::make_unique<reference::Storage>(std::span(tensors[index].bytes));
    }
    Surveyor surveyor(device, options);
    try {
        for (const tile::Kernel& kernel : program.kernels) {
            surveyor.visit(kernel);
        }
        surveyor.conclude(program, tensors);
    } catch (const UserError& error) {
        surveyor.survey().fault = error.diagnostic();
    }
    return std::move(surveyor.survey());
}

}  // namespace warpglass
