// What the client and the worker say to each other.
//
// The worker begins with a line of `greeting` and its version. Then each request gets any number of `working`
// replies, one a second, and after them `done` with the answer or `failed` with a Diagnostic.
//
//     request   sends                                 answer
//     machine                                         Machine
//     build     BuildRequest                          Build
//     run       Job, tensors                          GpuRun, tensors
//     time      Job, tensors, optional PlainGemm      GpuTiming, tensors
//     simulate  bytes of core/report/remote_run.cpp   bytes of the same
#pragma once

#include <string_view>

#include "core/device/build.h"
#include "core/device/job.h"
#include "core/device/machine.h"
#include "core/device/wire.h"
#include "core/types/tensor.h"

namespace warpglass::wire {

// Raise it with any change to this file or to remote_run.cpp, or to the order of an enum that they send.
inline constexpr int version = 2;
inline constexpr std::string_view greeting = "warpglass-worker protocol ";

enum class Request : uint8_t { machine = 1, build, run, time, simulate };
enum class Reply : uint8_t { working = 1, done, failed };

template <>
struct Fields<Span> {
    static auto of(auto& it) { return std::tie(it.line, it.column, it.end_line, it.end_column); }
};

template <>
struct Fields<Message> {
    static auto of(auto& it) { return std::tie(it.id, it.arguments, it.verbatim); }
};

template <>
struct Fields<TextEdit> {
    static auto of(auto& it) { return std::tie(it.span, it.text); }
};

template <>
struct Fields<Fix> {
    static auto of(auto& it) { return std::tie(it.title, it.set, it.edits); }
};

template <>
struct Fields<Diagnostic> {
    static auto of(auto& it) { return std::tie(it.severity, it.code, it.span, it.message, it.fixes); }
};

template <>
struct Fields<Tensor> {
    static auto of(auto& it) { return std::tie(it.dtype, it.shape, it.bytes); }
};

template <>
struct Fields<Gpu> {
    static auto of(auto& it) {
        return std::tie(it.name, it.compute_capability, it.multiprocessors, it.block_shared_bytes,
                        it.memory_bytes, it.cache_bytes, it.clock_hertz, it.peak_bytes_per_second);
    }
};

template <>
struct Fields<Tool> {
    static auto of(auto& it) { return std::tie(it.version, it.path, it.missing); }
};

template <>
struct Fields<Machine> {
    static auto of(auto& it) { return std::tie(it.gpu, it.driver, it.nvrtc, it.cublas, it.nvdisasm); }
};

template <>
struct Fields<BuildRequest> {
    static auto of(auto& it) { return std::tie(it.cuda, it.arch, it.cubin, it.line_info, it.use_cache); }
};

template <>
struct Fields<Build> {
    static auto of(auto& it) { return std::tie(it.code, it.log, it.compiler, it.seconds, it.cached); }
};

template <>
struct Fields<thread::WatchSite> {
    static auto of(auto& it) { return std::tie(it.span, it.barrier); }
};

template <>
struct Fields<TensorMapArgument> {
    static auto of(auto& it) {
        return std::tie(it.tensor, it.element_bytes, it.shape, it.box, it.swizzle_bytes);
    }
};

template <>
struct Fields<KernelCall> {
    static auto of(auto& it) {
        return std::tie(it.name, it.span, it.grid, it.threads, it.shared_bytes, it.tensors, it.scalars,
                        it.tensor_maps, it.watch_sites);
    }
};

template <>
struct Fields<Job> {
    static auto of(auto& it) {
        return std::tie(it.cuda, it.arch, it.calls, it.tensor_names, it.runs, it.limit_seconds);
    }
};

template <>
struct Fields<GpuRun> {
    static auto of(auto& it) { return std::tie(it.differing_runs); }
};

template <>
struct Fields<PlainGemm> {
    static auto of(auto& it) {
        return std::tie(it.a, it.b, it.c, it.m, it.n, it.k, it.transpose_a, it.transpose_b, it.same_result);
    }
};

template <>
struct Fields<GpuTiming> {
    static auto of(auto& it) {
        return std::tie(it.seconds, it.spread, it.samples, it.baseline, it.baseline_seconds,
                        it.baseline_note);
    }
};

}  // namespace warpglass::wire
