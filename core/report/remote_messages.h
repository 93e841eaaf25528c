// How the options and the result of a remote simulation travel, beside what core/device/protocol.h sends.
#pragma once

#include <algorithm>

#include "core/device/protocol.h"
#include "core/report/run.h"

namespace warpglass::wire {

template <>
struct Fields<CompileOptions> {
    static auto of(auto& it) { return std::tie(it.folder, it.kernel, it.settings, it.arch, it.rules); }
};

// Never `via`: a worker starts no launcher.
template <>
struct Fields<RunOptions> {
    static auto of(auto& it) {
        return std::tie(it.on, it.inputs, it.seed, it.blocks, it.all_blocks, it.record_writers);
    }
};

template <>
struct Sound<Place> : SoundUpTo<Place::reference> {};

template <>
struct Sound<Verdict> : SoundUpTo<Verdict::mismatch> {};

template <>
struct Sound<ElementVerdict> : SoundUpTo<ElementVerdict::wrong> {};

template <>
struct Sound<RunReport> {
    static bool is(const RunReport& run) {
        const auto names_a_tensor = [&](const TensorJudgement& one) {
            return one.tensor < run.tensors.size();
        };
        return run.tensor_names.size() == run.tensors.size() &&
               std::ranges::all_of(run.judgement.tensors, names_a_tensor);
    }
};

}  // namespace warpglass::wire
