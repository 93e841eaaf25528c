// The host code that is the same in every exported .cu file.

// @part includes
// ---- Host code ----

#include <cuda.h>
#include <cuda_runtime.h>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

namespace {
namespace warpglass_host {

// @part launching
#pragma nv_diag_suppress 177  // a launcher uses few of these
inline long long trunc_divide(long long a, long long b) { return b == 0 ? 0 : a / b; }
inline long long trunc_modulo(long long a, long long b) { return b == 0 ? 0 : a % b; }
inline long long floor_divide(long long a, long long b) {
    return trunc_divide(a, b) - (trunc_modulo(a, b) != 0 && (a < 0) != (b < 0));
}
inline long long floor_modulo(long long a, long long b) { return b == 0 ? 0 : a - floor_divide(a, b) * b; }
inline long long wrap(long long value, long long low, long long high) {
    return floor_modulo(value - low, high - low + 1) + low;
}
template <typename A, typename B> auto least(A a, B b) { return a < b ? a : b; }
template <typename A, typename B> auto most(A a, B b) { return a < b ? b : a; }

// A kernel's parameter takes as many of the low bytes as it is wide.
template <typename Value> std::uint64_t word(Value value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
}

struct Kernel {
    const void* function;
    unsigned threads;
    int shared_bytes;
    unsigned cluster;
    bool persistent;    // as many blocks as the GPU holds at once share the grid's work
    bool starts_early;  // it may start before the kernel before it ends
    std::atomic<int> resident_blocks[64] = {};  // by device; 0 until it is set up there
};

// One call of the launcher. After the first error it does nothing more.
class Call {
public:
    explicit Call(cudaStream_t stream) : stream_(stream) {}

    bool note(cudaError_t status) {
        status_ = ok() ? status : status_;
        return ok();
    }
    bool ok() const { return status_ == cudaSuccess; }
    bool require(bool holds) { return note(holds ? cudaSuccess : cudaErrorInvalidValue); }

    void take(const void* tensor, long long bytes) {
        require(bytes == 0 || (tensor != nullptr && word(tensor) % 16 == 0));
    }

    void* scratch(long long bytes) {
        void* memory = nullptr;
        if (ok() && bytes > 0 && note(cudaMallocAsync(&memory, (bytes + 15) / 16 * 16, stream_))) {
            scratch_.push_back(memory);
        }
        return memory;
    }

    void clear(void* tensor, long long bytes) {
        if (ok() && bytes > 0) note(cudaMemsetAsync(tensor, 0, bytes, stream_));
    }

    // An empty grid is a success that does nothing.
    bool has_blocks(long long x, long long y, long long z) {
        return require(x >= 0 && x <= 2147483647 && y >= 0 && y <= 65535 && z >= 0 && z <= 65535) && x * y * z > 0;
    }

    template <typename... Arguments>
    void launch(Kernel& kernel, long long x, long long y, long long z, Arguments&&... arguments) {
        cudaLaunchAttribute attributes[2] = {};
        cudaLaunchConfig_t config = {dim3(x, y, z), dim3(kernel.threads), size_t(kernel.shared_bytes), stream_,
                                     attributes, 0};
        if (kernel.cluster > 1) {
            attributes[0].id = cudaLaunchAttributeClusterDimension;
            attributes[config.numAttrs++].val.clusterDim = {kernel.cluster, 1, 1};
        }
        const int resident = set_up(kernel, config);
        if (kernel.persistent) config.gridDim.x = least(x, resident);
        if (kernel.starts_early) {
            attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
            attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
        }
        void* pointers[] = {&arguments..., nullptr};
        if (ok()) note(cudaLaunchKernelExC(&config, kernel.function, pointers));
    }

    cudaError_t finish() {
        for (void* memory : scratch_) note(cudaFreeAsync(memory, stream_));
        return status_;
    }

private:
    // Gives how many blocks the current device holds at once.
    int set_up(Kernel& kernel, const cudaLaunchConfig_t& config) {
        int device = 0, count = 1, each = kernel.cluster;
        if (!ok() || !note(cudaGetDevice(&device))) return 0;
        if (device < 64 && kernel.resident_blocks[device] > 0) return kernel.resident_blocks[device];
        note(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.shared_bytes));
        if (kernel.persistent && kernel.cluster > 1) {
            note(cudaOccupancyMaxActiveClusters(&count, kernel.function, &config));
        } else if (kernel.persistent) {
            note(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel.function, kernel.threads,
                                                               kernel.shared_bytes));
            note(cudaDeviceGetAttribute(&each, cudaDevAttrMultiProcessorCount, device));
        }
        if (ok() && device < 64) kernel.resident_blocks[device] = most(count, 1) * each;
        return most(count, 1) * each;
    }

    cudaStream_t stream_;
    cudaError_t status_ = cudaSuccess;
    std::vector<void*> scratch_;
};
#pragma nv_diag_default 177

// @part tensor_maps
// The runtime finds the driver's function, so that nothing links the driver.
inline auto find_encoder() {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault);
#endif
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// The innermost axis is first, and has no stride.
using Axes = std::initializer_list<long long>;
inline CUtensorMap tensor_map(Call& call, const void* tensor, int element_bytes, const Axes& extents,
                              const Axes& stride_bytes, const Axes& box, int swizzle_bytes) {
    static const auto encode = find_encoder();
    CUtensorMap map = {};
    cuuint64_t sizes[5] = {}, strides[5] = {}, bytes = element_bytes;
    cuuint32_t boxes[5] = {}, steps[5] = {1, 1, 1, 1, 1};
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        bytes *= sizes[axis] = extents.begin()[axis];
        boxes[axis] = box.begin()[axis];
        if (axis > 0) strides[axis - 1] = stride_bytes.begin()[axis - 1];
    }
    // The kernel never uses an empty tensor's map. The driver needs this thread to have its context.
    int device = 0, driver = 0;
    if (bytes == 0 || !call.note(encode ? cudaGetDevice(&device) : cudaErrorInsufficientDriver) ||
        !call.note(cudaSetDevice(device))) {
        return map;
    }
    // Only an addition cares what the bytes mean.
    const auto type = element_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CUtensorMapDataType(element_bytes / 2);
    const auto swizzle = swizzle_bytes == 128 ? CU_TENSOR_MAP_SWIZZLE_128B : CUtensorMapSwizzle(swizzle_bytes / 32);
    call.require(encode(&map, type, extents.size(), const_cast<void*>(tensor), sizes, strides, boxes, steps,
                        CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS);
    // Drivers up to CUDA 13.1 set a bit that makes Blackwell fault on a small tensor.
    int major = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    if (major >= 10 && bytes < (128 << 10) && cudaDriverGetVersion(&driver) == cudaSuccess && driver <= 13010) {
        map.opaque[1] &= ~(1ULL << 21);
    }
    return map;
}

// @part end
}  // namespace warpglass_host
}  // namespace
