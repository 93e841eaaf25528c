// The kernels that the stand-in knows. Any other does nothing for 0.1 ms.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "tests/fake_gpu/stream.h"

namespace fake_gpu {
namespace {

template <typename Value>
Value argument(void** arguments, int index) {
    return *static_cast<Value*>(arguments[index]);
}

// (int64* out, char* other, int32, int64, tensor map): writes down all that it was given.
Work echo(const Launch& launch, void** arguments) {
    const auto map = argument<CUtensorMap>(arguments, 4);
    std::vector<int64_t> seen{launch.function.from_ptx ? 1 : 0,
                              launch.grid[0],
                              launch.grid[1],
                              launch.grid[2],
                              launch.threads,
                              launch.shared_bytes,
                              argument<int32_t>(arguments, 2),
                              argument<int64_t>(arguments, 3),
                              map.opaque[0] == argument<CUdeviceptr>(arguments, 1) ? 1 : 0};
    seen.insert(seen.end(), &map.opaque[1], &map.opaque[12]);
    return [seen, out = argument<int64_t*>(arguments, 0)] { std::copy(seen.begin(), seen.end(), out); };
}

// (int32, int32* out), as only another compiler's kernel orders them.
Work scalar_first(const Launch& launch, void** arguments) {
    const std::array seen{argument<unsigned>(arguments, 0), launch.threads, launch.cluster_blocks};
    return [seen, out = argument<unsigned*>(arguments, 1)] { std::ranges::copy(seen, out); };
}

Work print_launch(const Launch& launch, void** /*arguments*/) {
    return
        [launch] { std::printf("%u blocks\n%s\n", launch.grid[0], launch.overlaps ? "early" : "in turn"); };
}

Work add_one(const Launch& /*launch*/, void** arguments) {
    return [counter = argument<int32_t*>(arguments, 0)] {
        // A counter that is an index would fault in the same way.
        stream().state = ++*counter > 2 ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
    };
}

Work differ_every_third_run(const Launch& /*launch*/, void** arguments) {
    static int runs = 0;
    return [out = argument<int32_t*>(arguments, 0)] { *out += ++runs % 3 == 0 ? 2 : 1; };
}

Work write_past_one_word(const Launch& /*launch*/, void** arguments) {
    return [out = argument<int32_t*>(arguments, 0)] { out[1] = 0; };
}

// (int32* tensor, int32 site, watch record)
Work expire(const Launch& /*launch*/, void** arguments) {
    const std::array<int32_t, 4> written{argument<int32_t>(arguments, 1) + 1, 2, 1, 130};
    return [written, record = argument<int32_t*>(arguments, 2)] {
        std::copy(written.begin(), written.end(), record);
        stream().state = CUDA_ERROR_LAUNCH_FAILED;
    };
}

// (int32* out): leaves zeros, and is fastest as 8 blocks of 256 threads. With 64 threads its result is wrong,
// and with 512 it faults. FAKE_GPU_LAUNCHES is the number of launches after which the process ends.
Work tunable(const Launch& launch, void** arguments) {
    static int launches = 0;
    if (const char* most = std::getenv("FAKE_GPU_LAUNCHES");
        most != nullptr && ++launches > std::stoi(most)) {
        std::_Exit(9);
    }
    const double handicap =
        std::abs(std::log2(launch.threads / 256.0)) + (1.5 * std::abs(std::log2(launch.grid[0] / 8.0)));
    return [handicap, threads = launch.threads, out = argument<int32_t*>(arguments, 0)] {
        *out = threads == 64 ? 7 : 0;
        stream().state = threads == 512 ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
        stream().milliseconds += 0.1 * handicap;
    };
}

}  // namespace

Work work_of(const Launch& launch, void** arguments) {
    static const std::map<std::string, Work (*)(const Launch&, void**)> with_arguments{
        {"echo", echo},
        {"print_launch", print_launch},
        {"scalar_first", scalar_first},
        {"add_one", add_one},
        {"flicker", differ_every_third_run},
        {"overrun", write_past_one_word},
        {"tunable_kernel", tunable},
        {"expire", expire}};
    static const std::map<std::string, Work> without_arguments{
        {"fault", [] { stream().state = CUDA_ERROR_MISALIGNED_ADDRESS; }},
        {"hang", [] { stream().state = CUDA_ERROR_NOT_READY; }},
        {"crash", [] { std::_Exit(9); }}};
    const std::string& name = launch.function.name;
    Work work = [] {};
    if (with_arguments.contains(name)) {
        work = with_arguments.at(name)(launch, arguments);
    } else if (without_arguments.contains(name)) {
        work = without_arguments.at(name);
    }
    return [work] {
        work();
        stream().milliseconds += 0.1;
    };
}

}  // namespace fake_gpu
