// What the client and the worker say to each other.
//
// The worker begins with a line of `greeting` and its `dialect`. Then each request gets any number of
// `working` replies, one a second, and after them `done` with the answer or `failed` with a Diagnostic.
//
//     request   sends                                 answer
//     machine                                         Machine
//     build     BuildRequest                          Build
//     run       Job, tensors                          GpuRun, tensors
//     time      Job, tensors, optional PlainGemm      GpuTiming, tensors
//     simulate  bytes of core/run/remote_run.cpp   bytes of the same
//     build_all Jobs                                  JobBuilds
//     trial     Trial, tensors                        TrialResult
#pragma once

#include <string>
#include <string_view>

#include "core/device/build.h"
#include "core/device/job.h"
#include "core/device/machine.h"
#include "core/device/trial.h"
#include "core/device/wire.h"
#include "core/types/tensor.h"

namespace warpglass::wire {

// Raise it when a field changes its meaning or an enum its order. New fields change `dialect` by themselves.
inline constexpr int version = 3;
inline constexpr std::string_view greeting = "warpglass-worker protocol ";

enum class Request : uint8_t { machine = 1, build, run, time, simulate, build_all, trial };
enum class Reply : uint8_t { working = 1, done, failed };

// The version and a digest of the messages' layouts, such as "3-5d41402a". Both ends must have the same.
std::string dialect();

template <auto Last>
struct SoundUpTo {
    static bool is(decltype(Last) value) { return value <= Last; }
};

template <>
struct Sound<Severity> : SoundUpTo<Severity::note> {};

template <>
struct Sound<Code> : SoundUpTo<Code::internal> {};

template <>
struct Sound<DType> {
    static bool is(DType dtype) { return static_cast<size_t>(dtype) < all_dtypes().size(); }
};

template <>
struct Sound<Arch> {
    static bool is(Arch arch) { return static_cast<size_t>(arch) < all_targets().size(); }
};

template <>
struct Sound<Tensor> {
    static bool is(const Tensor& tensor);
};

}  // namespace warpglass::wire
