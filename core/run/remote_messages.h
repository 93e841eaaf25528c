// How the options and the result of a remote simulation travel, beside what core/device/protocol.h sends.
#pragma once

#include <algorithm>

#include "core/device/protocol.h"
#include "core/run/run.h"

namespace warpglass {

// The answer to each request about a run.
struct RunUpdate {
    std::optional<Message> obstacle;  // how the worker's build differs from the client's, if it does
    Message activity;
    double fraction = 0;
    std::optional<RunReport> report;  // the run goes on unless there is one that is not provisional
};

}  // namespace warpglass

namespace warpglass::wire {

template <>
struct Fields<CompileOptions> {
    static auto of(auto& it) {
        return std::tie(it.folder, it.kernel, it.settings, it.arch, it.rules, it.unsaved_modules);
    }
};

// Never `via`: a worker starts no launcher.
template <>
struct Fields<RunOptions> {
    static auto of(auto& it) {
        return std::tie(it.on, it.inputs, it.seed, it.blocks, it.all_blocks, it.needs_results,
                        it.most_arithmetic, it.record_writers);
    }
};

template <>
struct Sound<Place> : SoundUpTo<Place::reference> {};

template <>
struct Sound<Verdict> : SoundUpTo<Verdict::mismatch> {};

template <>
struct Sound<RunReport> {
    static bool is(const RunReport& run) {
        const auto names_a_tensor = [&](const TensorJudgement& one) {
            return one.tensor < run.tensors.size() && one.expected.shape == run.tensors[one.tensor].shape &&
                   std::ssize(one.elements.packed) == ceil_div(element_count(one.expected.shape), 4);
        };
        return run.tensor_names.size() == run.tensors.size() &&
               std::ranges::all_of(run.judgement.tensors, names_a_tensor);
    }
};

}  // namespace warpglass::wire
