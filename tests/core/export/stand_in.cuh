// Put before an exported .cu file, this prints what would reach the CUDA runtime, as stand_in.py does.
#include <cuda.h>

#include <cstdio>
#include <map>

namespace stand_in {

struct Known {
    const char* name;
    int parameters;
};

inline std::map<const void*, Known> kernels;
inline unsigned long long tensors_made = 0;

inline void* tensor() {
    return reinterpret_cast<void*>(++tensors_made << 24);
}

template <typename Value, typename Given>
cudaError_t give(Value* out, Given value) {
    *out = (Value)value;
    return cudaSuccess;
}

inline CUresult encode(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                       const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box,
                       const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle swizzle,
                       CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
    std::printf("map %llu %d %d", (unsigned long long)address, type, swizzle);
    for (unsigned axis = 0; axis < rank; ++axis) std::printf(" %lu", extents[axis]);
    for (unsigned axis = 0; axis + 1 < rank; ++axis) std::printf(" %lu", strides[axis]);
    for (unsigned axis = 0; axis < rank; ++axis) std::printf(" %u", box[axis]);
    std::puts("");
    return CUDA_SUCCESS;
}

inline cudaError_t launch(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
    bool early = false;
    for (unsigned at = 0; at < config->numAttrs; ++at) {
        early |= config->attrs[at].id == cudaLaunchAttributeProgrammaticStreamSerialization;
    }
    std::printf("launch %s %u %u %u %u %zu %d\nwords", kernels.at(function).name, config->gridDim.x,
                config->gridDim.y, config->gridDim.z, config->blockDim.x, config->dynamicSmemBytes, early);
    for (int at = 0; at < kernels.at(function).parameters; ++at) {
        std::printf(" %llu", *static_cast<unsigned long long*>(arguments[at]));
    }
    std::puts("");
    return cudaSuccess;
}

}  // namespace stand_in

#define cudaLaunchKernelExC stand_in::launch
#define cudaGetDevice(device) stand_in::give(device, 0)
#define cudaSetDevice(...) cudaSuccess
#define cudaFuncSetAttribute(...) cudaSuccess
#define cudaFreeAsync(...) cudaSuccess
#define cudaMallocAsync(memory, ...) stand_in::give(memory, stand_in::tensor())
#define cudaDeviceGetAttribute(value, which, ...) \
    stand_in::give(value, (which) == cudaDevAttrMultiProcessorCount ? 10 : 9)
#define cudaOccupancyMaxActiveClusters(count, ...) stand_in::give(count, 3)
#define cudaOccupancyMaxActiveBlocksPerMultiprocessor(count, ...) stand_in::give(count, 1)
#define cudaGetDriverEntryPointByVersion(name, function, ...) stand_in::give(function, stand_in::encode)
#define cudaGetDriverEntryPoint(name, function, ...) stand_in::give(function, stand_in::encode)
