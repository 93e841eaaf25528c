#include "core/formula/foreign_dither.h"

#include <cmath>
#include <numeric>

namespace warpglass::formula {
namespace {

constexpr int64_t sampled_blocks = 32;  // of a launch that ran on a GPU

}  // namespace

ForeignDithers::ForeignDithers(const ForeignKernel& kernel, const RunOptions& options,
                               const std::vector<Tensor>& first, const RunReport& run)
    : kernel_(kernel), options_(options), first_(first), run_(run) {}

ForeignDithers::Tensors ForeignDithers::simulated(std::optional<flat::Dither> dither) {
    if (options_.progress.advanced) {
        options_.progress.advanced(say("Measuring the kernel's roundings"), 0);
    }
    try {
        if (!module_) {
            module_ = parse_ptx_of(kernel_, ptx_of(kernel_, options_));
        }
        const auto translation = ptx::translate(*module_, ptx::find_kernel(*module_, kernel_.launch),
                                                kernel_.launch, std::move(dither));
        SimulatorOptions wanted{.progress = options_.progress};
        // A sum over blocks has the roundings of them all.
        is_sample_ =
            run_.on == Place::gpu && run_.blocks > sampled_blocks && !translation->layout.has_global_atomics;
        if (is_sample_) {
            wanted.blocks.emplace(sampled_blocks);
            std::iota(wanted.blocks->begin(), wanted.blocks->end(), 0);
        }
        std::vector<Tensor> tensors = first_;
        return has_errors(ptx::simulate(*translation, tensors, wanted).diagnostics) ? Tensors()
                                                                                    : std::move(tensors);
    } catch (const UserError&) {
        return std::nullopt;  // a GPU runs instructions that the simulator lacks
    }
}

const ForeignDithers::Tensors& ForeignDithers::plain() {
    if (!plain_) {
        plain_ = simulated(std::nullopt);
    }
    return *plain_;
}

Tensor ForeignDithers::moved(size_t tensor, uint64_t seed, double nudge) {
    const auto [found, is_new] = dithers_.try_emplace({seed, nudge});
    if (is_new) {
        flat::Dither dither{.seed = seed, .nudge = nudge, .cuts_sums = run_.on == Place::gpu};
        for (size_t index = 0; index < first_.size(); ++index) {
            if (storage_bits(first_[index].dtype) <= 8 && first_[index].bytes != run_.tensors[index].bytes) {
                dither.quantised.push_back(first_[index].dtype);
            }
        }
        found->second = simulated(std::move(dither));
    }
    const Tensors& dithered = found->second;
    Tensor result = run_.tensors[tensor];
    if (!dithered || run_.on != Place::gpu) {
        return dithered ? dithered->at(tensor) : result;
    }
    // The simulator is at both ends, or else whatever a GPU got wrong would count as noise.
    const Tensors& usual = plain();
    for (int64_t element = 0, count = element_count(result.shape); usual && element < count; ++element) {
        const double shift = value_of(dithered->at(tensor), element) - value_of(usual->at(tensor), element);
        if (shift != 0 && std::isfinite(shift)) {
            store_element(result.bytes.data(), result.dtype, element,
                          from_double(value_of(result, element) + shift, result.dtype));
        }
    }
    return result;
}

std::optional<std::vector<bool>> ForeignDithers::measured(size_t tensor) {
    if (!is_sample_) {
        return std::nullopt;
    }
    const Tensors& usual = plain();
    std::vector<bool> wrote(element_count(first_[tensor].shape));
    for (int64_t element = 0; usual && element < std::ssize(wrote); ++element) {
        wrote[element] = element_of(usual->at(tensor), element) != element_of(first_[tensor], element);
    }
    return wrote;
}

}  // namespace warpglass::formula
