#include "core/device/service/loaded_job.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

#include "core/device/service/nvrtc.h"
#include "core/device/stopwatch.h"
#include "core/ir/thread_launch.h"

namespace warpglass {
namespace {

using cuda::check;
using cuda::driver;

// Machine code for the GPU's own target; for an older one, PTX that the driver compiles.
cuda::Handle load_module(const Job& job) {
    const Machine machine{.gpu = cuda::gpu()};
    if (const std::optional<Message> reason = why_cannot_run(machine, job.arch)) {
        refuse(Code::missing_tool, {}, *reason);
    }
    if (job.is_ptx) {
        cuda::stream();
        cuda::Handle module = nullptr;
        if (const cuda::Result result = driver().load_module(&module, job.cuda.c_str());
            result != cuda::success) {
            refuse(Code::device_fault, {},
                   say("The driver cannot load this PTX ({0}). Check it with `ptxas`, and that the driver is "
                       "as new as its `.version`.",
                       cuda::describe(result)));
        }
        return module;
    }
    const bool own_target = target_of(job.arch).compute_capability == cuda::gpu().compute_capability;
    const Build build = build_with_nvrtc({.cuda = job.cuda, .arch = job.arch, .cubin = own_target});
    cuda::stream();
    cuda::Handle module = nullptr;
    check(driver().load_module(&module, build.code.c_str()), "cuModuleLoadData");
    return module;
}

cuda::Handle load_function(cuda::Handle module, const KernelCall& call) {
    const Gpu& gpu = cuda::gpu();
    if (call.shared_bytes > gpu.block_shared_bytes) {
        refuse(Code::resources, call.span,
               say("The kernel needs {0} bytes of shared memory, but the {1} gives a block at most {2}. Use "
                   "smaller tiles or fewer stages.",
                   call.shared_bytes, gpu.name, gpu.block_shared_bytes));
    }
    cuda::Handle function = nullptr;
    check(driver().function(&function, module, call.name.c_str()), "cuModuleGetFunction");
    check(driver().set_function_attribute(function, cuda::max_dynamic_shared_bytes,
                                          static_cast<int>(call.shared_bytes)),
          "cuFuncSetAttribute");
    return function;
}

// How many of the kernel's blocks the GPU holds at once, in whole clusters.
int64_t resident_blocks(cuda::Handle function, const KernelCall& call, const cuda::LaunchConfig& config) {
    int count = 0;
    if (call.cluster_size > 1) {
        check(driver().resident_clusters(&count, function, &config), "cuOccupancyMaxActiveClusters");
        return int64_t{std::max(count, 1)} * call.cluster_size;
    }
    check(driver().resident_blocks(&count, function, call.threads, config.shared_bytes),
          "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    return std::max<int64_t>(int64_t{count} * cuda::gpu().multiprocessors, 1);
}

cuda::LaunchConfig configure(cuda::Handle function, const KernelCall& call) {
    static constexpr cuda::LaunchAttribute overlap{.id = cuda::programmatic_serialization, .value = {1}};
    const auto blocks = [&](size_t axis) { return static_cast<unsigned>(call.grid.at(axis)); };
    cuda::LaunchConfig config{.grid = {blocks(0), blocks(1), blocks(2)},
                              .block = {static_cast<unsigned>(call.threads), 1, 1},
                              .shared_bytes = static_cast<unsigned>(call.shared_bytes),
                              .stream = cuda::stream()};
    if (call.block) {
        std::ranges::copy(*call.block, config.block.begin());
    }
    if (call.persistent) {
        config.grid[0] =
            static_cast<unsigned>(std::min(call.grid[0], resident_blocks(function, call, config)));
    }
    if (call.overlaps_earlier) {
        config.attributes = &overlap;
        config.attribute_count = 1;
    }
    return config;
}

// An empty tensor has no map: the kernel gets zeros, and never uses them.
cuda::TensorMap encode(const TensorMapArgument& map, cuda::DevicePointer address) {
    cuda::TensorMap encoded;
    if (element_count(map.shape) == 0) {
        return encoded;
    }
    // The driver counts axes from the innermost, and leaves that one's stride out.
    const std::vector<uint64_t> extents(map.shape.rbegin(), map.shape.rend());
    const std::vector<uint32_t> box(map.box.rbegin(), map.box.rend());
    std::vector<uint32_t> steps(box.size(), 1);
    std::ranges::reverse_copy(map.steps, steps.begin());
    std::vector<uint64_t> stride_bytes;
    auto bytes = static_cast<uint64_t>(map.element_bytes);
    for (const uint64_t extent : extents) {
        bytes *= extent;
        stride_bytes.push_back(bytes);
    }
    std::copy(map.stride_bytes.rbegin(), map.stride_bytes.rend(), stride_bytes.begin());
    const auto log2 = [](int value) { return std::countr_zero(static_cast<unsigned>(std::max(value, 1))); };
    check(driver().encode_tensor_map(
              &encoded, map.data_type.value_or(cuda::element_types.at(log2(map.element_bytes))),
              static_cast<uint32_t>(extents.size()), address, extents.data(), stride_bytes.data(), box.data(),
              steps.data(), cuda::no_interleave,
              map.has_wide_atoms ? cuda::swizzle_of_wide_atoms
                                 : cuda::swizzles.at(log2(map.swizzle_bytes / 16)),
              cuda::promote_128_bytes, map.fills_with_nan ? cuda::fill_with_nan : cuda::fill_with_zeros),
          "cuTensorMapEncodeTiled");
    // Drivers up to CUDA 13.1 set a bit that makes Blackwell fault on a small tensor. CUTLASS clears it too.
    if (cuda::gpu().compute_capability >= 100 && cuda::version_number() <= 13010 && bytes < (128 << 10)) {
        encoded.opaque[1] &= ~(uint64_t{1} << 21);
    }
    return encoded;
}

// The driver copies the parameters, but wants a map aligned even so.
using Parameter = std::vector<cuda::TensorMap>;

std::vector<Parameter> in_own_order(const KernelCall& call, const std::vector<void*>& by_kind) {
    std::array<size_t, 3> next{0, call.tensors.size(), call.tensors.size() + call.scalars.size()};
    std::vector<Parameter> parameters;
    for (const int64_t bytes : call.parameter_bytes) {
        parameters.emplace_back((bytes / sizeof(cuda::TensorMap)) + 1);
    }
    for (const ArgumentPlace& place : call.order) {
        ensure(place.at >= 0 && place.at + place.bytes <= call.parameter_bytes.at(place.parameter),
               "an argument is outside its parameter");
        void* first = parameters[place.parameter].data();
        std::memcpy(static_cast<char*>(first) + place.at,
                    by_kind.at(next.at(static_cast<size_t>(place.kind))++), place.bytes);
    }
    return parameters;
}

}  // namespace

LoadedJob::LoadedJob(const Job& job) : job_(job) {
    cuda::Handle module = load_module(job);
    releases_.push_back(on_release([module] { driver().unload_module(module); }));
    for (const KernelCall& call : job.calls) {
        functions_.push_back(load_function(module, call));
        configs_.push_back(configure(functions_.back(), call));
        if (call.prints && !printed_) {
            printed_.emplace();
        }
    }
    for (const int64_t bytes : job.workspace_bytes) {
        workspaces_.emplace_back(static_cast<size_t>(bytes));
    }
    void* memory = nullptr;
    check(driver().allocate_on_host(&memory, sizeof(WatchRecord) * job.calls.size(), cuda::map_to_device),
          "cuMemHostAlloc");
    releases_.push_back(on_release([memory] { driver().release_on_host(memory); }));
    check(driver().mapped_address(&records_on_device_, memory, 0), "cuMemHostGetDevicePointer");
    records_ = static_cast<WatchRecord*>(memory);
    std::fill_n(records_, job.calls.size(), WatchRecord{});
}

void LoadedJob::launch(size_t call, const DeviceTensors& tensors) const {
    const KernelCall& kernel = job_.calls[call];
    const auto buffer = [&](size_t tensor) -> const DeviceBuffer& {
        return tensor < tensors.size() ? tensors[tensor] : workspaces_.at(tensor - tensors.size());
    };
    std::vector<uint64_t> words;
    for (const size_t tensor : kernel.tensors) {
        const int64_t pitch =
            words.size() < kernel.pointee_bytes.size() ? kernel.pointee_bytes[words.size()] : 0;
        words.push_back(pitch != 0 ? buffer(tensor).pointers(pitch) : buffer(tensor).address());
    }
    words.insert(words.end(), kernel.scalars.begin(), kernel.scalars.end());
    std::vector<cuda::TensorMap> maps;
    for (const TensorMapArgument& map : kernel.tensor_maps) {
        maps.push_back(encode(map, buffer(map.tensor).address()));
    }
    cuda::DevicePointer record = records_on_device_ + (call * sizeof(WatchRecord));

    std::vector<void*> arguments;
    for (uint64_t& word : words) {
        arguments.push_back(&word);
    }
    for (cuda::TensorMap& map : maps) {
        arguments.push_back(&map);
    }
    std::vector<Parameter> parameters = in_own_order(kernel, arguments);
    if (!parameters.empty()) {
        arguments.resize(parameters.size());
        std::ranges::transform(parameters, arguments.begin(), [](Parameter& bytes) { return bytes.data(); });
    }
    if (!kernel.watch_sites.empty()) {
        arguments.push_back(&record);
    }
    cuda::LaunchConfig config = configs_[call];
    cuda::LaunchAttribute cluster{.id = cuda::cluster_dimension};
    if (kernel.cluster) {
        std::ranges::copy(*kernel.cluster, cluster.value.begin());
        config.attributes = &cluster;
        config.attribute_count = 1;
    }
    const cuda::Result result = driver().launch(&config, functions_[call], arguments.data(), nullptr);
    if (result == cuda::launch_out_of_resources) {
        refuse(
            Code::resources, kernel.span,
            say("The GPU has too few registers for {0} threads of this kernel. Use fewer threads or smaller "
                "tiles.",
                kernel.threads));
    }
    check(result, "cuLaunchKernelEx");
}

void LoadedJob::report_expired_watch() const {
    for (size_t call = 0; call < job_.calls.size(); ++call) {
        const WatchRecord record = records_[call];
        const std::vector<thread::WatchSite>& sites = job_.calls[call].watch_sites;
        if (record.site_plus_one <= 0 || static_cast<size_t>(record.site_plus_one) > sites.size()) {
            continue;
        }
        const thread::WatchSite& site = sites[static_cast<size_t>(record.site_plus_one) - 1];
        if (site.assertion) {
            refuse(Code::assertion, site.span,
                   thread::failed_assertion(say("thread {0}", record.thread), *site.assertion));
        }
        if (site.barrier.empty()) {
            refuse(
                Code::timeout, site.span,
                say("Thread {0} does not leave this loop, so the checked run ended itself. Check the loop's "
                    "condition.",
                    record.thread));
        }
        refuse(Code::deadlock, site.span,
               say("Thread {0} waits here for phase {1} of barrier `{2}`[{3}], which never completes, so the "
                   "checked run ended itself. Run on the simulator to see which arrivals are missing.",
                   record.thread, record.parity, site.barrier, record.barrier));
    }
}

void LoadedJob::wait_for(size_t call, double limit_seconds) const {
    const Stopwatch waited;
    cuda::Result result = driver().query_stream(cuda::stream());
    while (result == cuda::not_ready && waited.seconds() < limit_seconds) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
        result = driver().query_stream(cuda::stream());
    }
    report_expired_watch();
    const Span span = job_.calls.at(call).span;
    if (result == cuda::not_ready) {
        refuse(Code::timeout, span,
               say("The kernel did not end within {0} s, and was stopped. Run it on the simulator with small "
                   "sizes to find where it hangs.",
                   limit_seconds));
    }
    if (result != cuda::success) {
        refuse(Code::device_fault, span,
               say("The GPU stopped this kernel ({0}). Run it on the simulator to find the line.",
                   cuda::describe(result)));
    }
}

void LoadedJob::enqueue(const DeviceTensors& tensors) const {
    for (const KernelCall& kernel : job_.calls) {
        // Its table would be uploaded within the graph that is timed.
        if (std::ranges::any_of(kernel.pointee_bytes, std::identity{})) {
            refuse(Code::unsupported, kernel.span,
                   say("A kernel that takes a tensor of pointers can be run, but not timed."));
        }
    }
    for (size_t call = 0; call < job_.calls.size(); ++call) {
        launch(call, tensors);
    }
}

void LoadedJob::wait(int runs) const {
    wait_for(0, job_.limit_seconds * runs);
}

void LoadedJob::run(const DeviceTensors& tensors) const {
    for (size_t call = 0; call < job_.calls.size(); ++call) {
        try {
            launch(call, tensors);
        } catch (const std::exception&) {
            wait_for(call - (call > 0 ? 1 : 0), job_.limit_seconds);  // the one before may have faulted
            throw;
        }
        // A launch that may overlap this one does so here too, so that it is judged as it will run.
        if (call + 1 < job_.calls.size() && job_.calls[call + 1].overlaps_earlier) {
            continue;
        }
        wait_for(call, job_.limit_seconds);
        for (size_t tensor = 0; tensor < tensors.size(); ++tensor) {
            if (!tensors[tensor].guards_intact()) {
                const bool named = tensor < job_.tensor_names.size();
                refuse(
                    Code::out_of_bounds, job_.calls[call].span,
                    say("The kernel wrote just outside the tensor `{0}`. Run it on the simulator to find the "
                        "line.",
                        named ? job_.tensor_names[tensor] : std::to_string(tensor)));
            }
        }
    }
}

std::vector<std::string> LoadedJob::take_printed() const {
    if (!printed_) {
        return {};
    }
    // The driver empties its buffer at a blocking wait.
    check(driver().synchronize_stream(cuda::stream()), "cuStreamSynchronize");
    return printed_->take();
}

GpuRun run_job(const Job& job, std::vector<Tensor>& tensors) {
    GpuRun outcome;
    if (job.calls.empty()) {
        return outcome;
    }
    const LoadedJob loaded(job);
    const DeviceTensors buffers = allocate_like(tensors);
    const std::vector<Tensor> initial = job.runs > 1 ? tensors : std::vector<Tensor>{};
    upload(buffers, tensors);
    loaded.run(buffers);
    outcome.printed = loaded.take_printed();
    download(buffers, tensors);

    std::vector<Tensor> again = initial;
    for (int run = 1; run < job.runs; ++run) {
        upload(buffers, initial);
        loaded.run(buffers);
        download(buffers, again);
        outcome.differing_runs += same_bytes(again, tensors) ? 0 : 1;
    }
    return outcome;
}

}  // namespace warpglass
