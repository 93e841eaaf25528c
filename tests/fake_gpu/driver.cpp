// The driver's entry points, under the names and with the constants that cuda.h gives them.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "tests/fake_gpu/stream.h"

// The first version is the one that every CUDA 12 driver has.
#undef cuEventElapsedTime

using fake_gpu::stream;

namespace {

using Graph = std::vector<fake_gpu::Work>;

struct Module {
    bool from_ptx = false;
    std::map<std::string, fake_gpu::Function> functions;
};

bool has_context = false;

CUresult valid_if(bool condition) {
    return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

template <typename Value>
CUresult give(Value* out, Value value) {
    *out = value;
    return CUDA_SUCCESS;
}

template <typename Object, typename Handle>
CUresult make(Handle* out, Object object) {
    return has_context ? give(out, reinterpret_cast<Handle>(new Object(std::move(object))))
                       : CUDA_ERROR_INVALID_CONTEXT;
}

template <typename Object>
CUresult destroy(void* handle) {
    delete static_cast<Object*>(handle);
    return CUDA_SUCCESS;
}

void* on_host(CUdeviceptr address) {
    return reinterpret_cast<void*>(address);
}

CUresult copy_now(void* target, const void* source, size_t bytes) {
    std::memcpy(target, source, bytes);
    return stream().captured != nullptr ? CUDA_ERROR_STREAM_CAPTURE_IMPLICIT : stream().state;
}

}  // namespace

fake_gpu::Stream& fake_gpu::stream() {
    static Stream one;
    return one;
}

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

CUresult cuInit(unsigned flags) {
    // A library that prints must not break the protocol.
    std::puts("noise from the driver");
    std::fflush(stdout);
    return valid_if(flags == 0);
}

CUresult cuDriverGetVersion(int* version) {
    return give(version, 13000);
}

CUresult cuGetErrorName(CUresult error, const char** name) {
    return give(name,
                error == CUDA_ERROR_MISALIGNED_ADDRESS ? "CUDA_ERROR_MISALIGNED_ADDRESS" : "CUDA_ERROR");
}

CUresult cuGetErrorString(CUresult /*error*/, const char** text) {
    return give(text, "staged");
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    return give(device, ordinal);
}

CUresult cuDeviceGetName(char* name, int length, CUdevice /*device*/) {
    return valid_if(std::snprintf(name, length, "Stand-in GPU") < length);
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice /*device*/) {
    return give(bytes, size_t{80} << 30);
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
    const char* chosen = std::getenv("FAKE_GPU_CAPABILITY");
    const int capability = chosen != nullptr ? std::stoi(chosen) : 90;
    const std::map<CUdevice_attribute, int> values{
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability % 10},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 100},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 2000000},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2500000},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 5120},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 512},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 232448}};
    return values.contains(attribute) ? give(value, values.at(attribute)) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
    return give(context, reinterpret_cast<CUcontext>(&has_context));
}

CUresult cuCtxSetCurrent(CUcontext context) {
    has_context = context != nullptr;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    void* memory = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
    *address = reinterpret_cast<CUdeviceptr>(memory);
    return valid_if(has_context && bytes > 0);
}

CUresult cuMemFree(CUdeviceptr address) {
    return cuMemFreeHost(on_host(address));
}

CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned flags) {
    *memory = std::memset(std::malloc(bytes), 1, bytes);
    return valid_if(has_context && bytes > 0 && flags == CU_MEMHOSTALLOC_DEVICEMAP);
}

CUresult cuMemFreeHost(void* memory) {
    // The real call would never return.
    if (stream().state == CUDA_ERROR_NOT_READY) {
        std::_Exit(8);
    }
    std::free(memory);
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned /*flags*/) {
    return give(address, reinterpret_cast<CUdeviceptr>(memory));
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void* source, size_t bytes) {
    return copy_now(on_host(target), source, bytes);
}

CUresult cuMemcpyDtoH(void* target, CUdeviceptr source, size_t bytes) {
    return copy_now(target, on_host(source), bytes);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream /*on*/) {
    stream().submit([=] {
        std::memcpy(on_host(target), on_host(source), bytes);
        stream().milliseconds += 1;
    });
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8(CUdeviceptr target, unsigned char value, size_t bytes) {
    std::memset(on_host(target), value, bytes);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    const auto* bytes = static_cast<const char*>(image);
    const bool is_cubin = std::memcmp(bytes, "\177ELF", 4) == 0;
    const bool is_ptx = !is_cubin && std::strstr(bytes, ".entry") != nullptr;
    return is_cubin || is_ptx ? make(module, Module{.from_ptx = is_ptx}) : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleUnload(CUmodule module) {
    return destroy<Module>(module);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name) {
    auto& module = *reinterpret_cast<Module*>(handle);
    module.functions[name] = {.name = name, .from_ptx = module.from_ptx};
    return give(function, reinterpret_cast<CUfunction>(&module.functions[name]));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    reinterpret_cast<fake_gpu::Function*>(function)->shared_limit_bytes = value;
    return valid_if(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction /*function*/, int threads,
                                                     size_t /*shared_bytes*/) {
    return give(blocks, 1024 / threads);
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction /*function*/, const CUlaunchConfig* config) {
    return give(clusters, 48 * 1024 / static_cast<int>(config->blockDimX));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction handle, void** arguments, void** extra) {
    const auto& function = *reinterpret_cast<fake_gpu::Function*>(handle);
    const bool overlaps = config->numAttrs == 1 &&
                          config->attrs->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
                          config->attrs->value.programmaticStreamSerializationAllowed == 1;
    const bool has_cluster =
        config->numAttrs == 1 && config->attrs->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    const auto cluster_blocks = [&] {
        const auto [x, y, z] = config->attrs->value.clusterDim;
        return x * y * z;
    };
    stream().submit(fake_gpu::work_of({function,
                                       {config->gridDimX, config->gridDimY, config->gridDimZ},
                                       config->blockDimX * config->blockDimY * config->blockDimZ,
                                       config->sharedMemBytes,
                                       overlaps,
                                       has_cluster ? cluster_blocks() : 1},
                                      arguments));
    return valid_if(config->hStream != nullptr && extra == nullptr &&
                    (config->numAttrs == 0 || overlaps || has_cluster) &&
                    static_cast<int>(config->sharedMemBytes) <= function.shared_limit_bytes);
}

// Checks what cuda.h asks of the arguments. The map holds them, for up to three axes, for `echo` to show.
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
    std::map<CUtensorMapDataType, unsigned> widths{{CU_TENSOR_MAP_DATA_TYPE_UINT8, 1},
                                                   {CU_TENSOR_MAP_DATA_TYPE_UINT16, 2},
                                                   {CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4},
                                                   {CU_TENSOR_MAP_DATA_TYPE_UINT64, 8}};
    std::map<CUtensorMapSwizzle, unsigned> spans{
        {CU_TENSOR_MAP_SWIZZLE_32B, 32}, {CU_TENSOR_MAP_SWIZZLE_64B, 64}, {CU_TENSOR_MAP_SWIZZLE_128B, 128}};
    *map = {{reinterpret_cast<cuuint64_t>(address), widths[type], spans[swizzle], rank}};
    const unsigned row_bytes = box[0] * widths[type];
    bool valid = reinterpret_cast<cuuint64_t>(map) % 64 == 0 && map->opaque[0] % 16 == 0 && rank <= 5 &&
                 row_bytes > 0 && row_bytes % 16 == 0 && (spans[swizzle] == 0 || row_bytes <= spans[swizzle]);
    for (unsigned axis = 0; axis < std::min(rank, 3U); ++axis) {
        map->opaque[4 + axis] = extents[axis];
        map->opaque[7 + axis] = box[axis];
        map->opaque[10 + axis] = axis + 1 < rank ? strides[axis] : 0;
        valid = valid && extents[axis] > 0 && box[axis] <= 256 && steps[axis] == 1 &&
                map->opaque[10 + axis] % 16 == 0;
    }
    return valid_if(valid && interleave == CU_TENSOR_MAP_INTERLEAVE_NONE &&
                    promotion == CU_TENSOR_MAP_L2_PROMOTION_L2_128B &&
                    fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

CUresult cuStreamCreate(CUstream* made, unsigned flags) {
    *made = reinterpret_cast<CUstream>(&stream());
    return valid_if(has_context && flags == CU_STREAM_DEFAULT);
}

CUresult cuStreamQuery(CUstream /*on*/) {
    return stream().captured != nullptr ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : stream().state;
}

CUresult cuStreamSynchronize(CUstream on) {
    return cuStreamQuery(on);
}

CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) {
    return make(event, 0.0);
}

CUresult cuEventDestroy(CUevent event) {
    return destroy<double>(event);
}

CUresult cuEventRecord(CUevent event, CUstream /*on*/) {
    return give(reinterpret_cast<double*>(event), stream().milliseconds);
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    return give(milliseconds,
                static_cast<float>(*reinterpret_cast<double*>(end) - *reinterpret_cast<double*>(start)));
}

CUresult cuStreamBeginCapture(CUstream /*on*/, CUstreamCaptureMode mode) {
    if (std::getenv("FAKE_GPU_NO_GRAPHS") != nullptr) {
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    stream().captured = new Graph;
    return valid_if(mode == CU_STREAM_CAPTURE_MODE_RELAXED);
}

CUresult cuStreamEndCapture(CUstream /*on*/, CUgraph* graph) {
    return give(graph, reinterpret_cast<CUgraph>(std::exchange(stream().captured, nullptr)));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* replay, CUgraph graph, unsigned long long /*flags*/) {
    return make(replay, *reinterpret_cast<Graph*>(graph));
}

CUresult cuGraphLaunch(CUgraphExec replay, CUstream /*on*/) {
    for (const fake_gpu::Work& work : *reinterpret_cast<Graph*>(replay)) {
        stream().submit(work);
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    return destroy<Graph>(graph);
}

CUresult cuGraphExecDestroy(CUgraphExec replay) {
    return destroy<Graph>(replay);
}
}
// NOLINTEND(readability-identifier-naming)
