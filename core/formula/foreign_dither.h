// Measures the noise of a PTX kernel's own roundings, by dithered runs on the simulator.
#pragma once

#include <map>
#include <optional>

#include "core/run/foreign_run.h"

namespace warpglass::formula {

class ForeignDithers {
public:
    // `first` are the tensors before the run.
    ForeignDithers(const ForeignKernel& kernel, const RunOptions& options, const std::vector<Tensor>& first,
                   const RunReport& run);

    // One of the run's tensors, moved by as much as a dither moves it. The run's own where the dither faults.
    Tensor moved(size_t tensor, uint64_t seed, double nudge);

    // Which of its elements a dither reaches. None for all.
    std::optional<std::vector<bool>> measured(size_t tensor);

private:
    using Tensors = std::optional<std::vector<Tensor>>;

    Tensors simulated(std::optional<flat::Dither> dither);
    const Tensors& plain();

    const ForeignKernel& kernel_;
    const RunOptions& options_;
    const std::vector<Tensor>& first_;
    const RunReport& run_;
    std::optional<ptx::Module> module_;
    bool is_sample_ = false;
    std::optional<Tensors> plain_;
    std::map<std::pair<uint64_t, double>, Tensors> dithers_;
};

}  // namespace warpglass::formula
