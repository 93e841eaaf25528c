// The part of the CUDA driver's API that we call, declared as cuda.h declares it. The tests run it against a
// stand-in that is built from cuda.h itself.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/device/machine.h"
#include "core/device/service/library.h"
#include "core/isa/descriptors.h"

namespace warpglass::cuda {

using Result = int;
using Handle = void*;  // a context, module, function, stream, event or graph
using DevicePointer = uint64_t;

inline constexpr Result success = 0;
inline constexpr Result out_of_memory = 2;
inline constexpr Result unsupported_ptx_version = 222;
inline constexpr Result not_ready = 600;
inline constexpr Result launch_out_of_resources = 701;

enum class Attribute : int {  // NOLINT(performance-enum-size): the driver's width
    clock_kilohertz = 13,
    multiprocessors = 16,
    memory_kilohertz = 36,
    memory_bus_bits = 37,
    cache_bytes = 38,
    major = 75,
    minor = 76,
    block_shared_bytes = 97,
};

inline constexpr int max_dynamic_shared_bytes = 8;  // a function's attribute
inline constexpr unsigned map_to_device = 2;
inline constexpr int relaxed_capture = 2;

// Tensor maps. The lists are indexed by the base-2 logarithm of the element's bytes, and of the swizzle's
// / 16. The types are unsigned, but for float32: only an addition cares what the bytes mean.
inline constexpr std::array element_types{0, 1, 7, 4};
inline constexpr std::array swizzles{swizzle_mode(0).tensor_map_code, swizzle_mode(32).tensor_map_code,
                                     swizzle_mode(64).tensor_map_code, swizzle_mode(128).tensor_map_code};
inline constexpr int no_interleave = 0;
inline constexpr int promote_128_bytes = 2;
inline constexpr int fill_with_zeros = 0;
inline constexpr int fill_with_nan = 1;
inline constexpr int swizzle_of_wide_atoms = 4;

struct alignas(128) TensorMap {
    std::array<uint64_t, 16> opaque{};
};

inline constexpr int cluster_dimension = 4;
inline constexpr int programmatic_serialization = 6;  // a launch's attribute

struct LaunchAttribute {
    int id = 0;
    alignas(8) std::array<int, 16> value{};
};

struct LaunchConfig {
    std::array<unsigned, 3> grid{1, 1, 1};
    std::array<unsigned, 3> block{1, 1, 1};
    unsigned shared_bytes = 0;
    Handle stream = nullptr;
    const LaunchAttribute* attributes = nullptr;
    unsigned attribute_count = 0;
};

struct Driver {
    Library library;

    Result (*init)(unsigned) = library["cuInit"];
    Result (*version)(int*) = library["cuDriverGetVersion"];
    Result (*error_name)(Result, const char**) = library["cuGetErrorName"];
    Result (*error_text)(Result, const char**) = library["cuGetErrorString"];
    Result (*device)(int*, int) = library["cuDeviceGet"];
    Result (*device_name)(char*, int, int) = library["cuDeviceGetName"];
    Result (*device_memory)(size_t*, int) = library["cuDeviceTotalMem_v2"];
    Result (*device_attribute)(int*, Attribute, int) = library["cuDeviceGetAttribute"];
    Result (*retain_context)(Handle*, int) = library["cuDevicePrimaryCtxRetain"];
    Result (*set_context)(Handle) = library["cuCtxSetCurrent"];

    Result (*allocate)(DevicePointer*, size_t) = library["cuMemAlloc_v2"];
    Result (*release)(DevicePointer) = library["cuMemFree_v2"];
    Result (*allocate_on_host)(void**, size_t, unsigned) = library["cuMemHostAlloc"];
    Result (*release_on_host)(void*) = library["cuMemFreeHost"];
    Result (*mapped_address)(DevicePointer*, void*, unsigned) = library["cuMemHostGetDevicePointer_v2"];
    Result (*upload)(DevicePointer, const void*, size_t) = library["cuMemcpyHtoD_v2"];
    Result (*download)(void*, DevicePointer, size_t) = library["cuMemcpyDtoH_v2"];
    Result (*copy)(DevicePointer, DevicePointer, size_t, Handle) = library["cuMemcpyDtoDAsync_v2"];
    Result (*fill)(DevicePointer, unsigned char, size_t) = library["cuMemsetD8_v2"];

    Result (*load_module)(Handle*, const void*) = library["cuModuleLoadData"];
    Result (*unload_module)(Handle) = library["cuModuleUnload"];
    Result (*function)(Handle*, Handle, const char*) = library["cuModuleGetFunction"];
    Result (*set_function_attribute)(Handle, int, int) = library["cuFuncSetAttribute"];
    Result (*resident_blocks)(int*, Handle, int,
                              size_t) = library["cuOccupancyMaxActiveBlocksPerMultiprocessor"];
    Result (*resident_clusters)(int*, Handle, const LaunchConfig*) = library["cuOccupancyMaxActiveClusters"];
    Result (*launch)(const LaunchConfig*, Handle, void**, void**) = library["cuLaunchKernelEx"];
    Result (*encode_tensor_map)(TensorMap*, int, uint32_t, DevicePointer, const uint64_t*, const uint64_t*,
                                const uint32_t*, const uint32_t*, int, int, int,
                                int) = library["cuTensorMapEncodeTiled"];

    Result (*make_stream)(Handle*, unsigned) = library["cuStreamCreate"];
    Result (*query_stream)(Handle) = library["cuStreamQuery"];
    Result (*synchronize_stream)(Handle) = library["cuStreamSynchronize"];
    Result (*make_event)(Handle*, unsigned) = library["cuEventCreate"];
    Result (*destroy_event)(Handle) = library["cuEventDestroy_v2"];
    Result (*record_event)(Handle, Handle) = library["cuEventRecord"];
    Result (*milliseconds_between)(float*, Handle, Handle) = library["cuEventElapsedTime"];

    Result (*begin_capture)(Handle, int) = library["cuStreamBeginCapture_v2"];
    Result (*end_capture)(Handle, Handle*) = library["cuStreamEndCapture"];
    Result (*instantiate_graph)(Handle*, Handle, uint64_t) = library["cuGraphInstantiateWithFlags"];
    Result (*launch_graph)(Handle, Handle) = library["cuGraphLaunch"];
    Result (*destroy_graph)(Handle) = library["cuGraphDestroy"];
    Result (*destroy_graph_instance)(Handle) = library["cuGraphExecDestroy"];
};

// These throw UserError where there is no driver, or no GPU. The GPU is the first that the driver shows.
const Driver& driver();
Tool describe_driver();
int version_number();  // 13000 for 13.0
const Gpu& gpu();

// The one stream, made with its context on first use. Blocking copies wait for it, and it for them.
Handle stream();

// The newest major version of CUDA whose code runs here; any, where there is no driver.
int newest_major();

// "CUDA_ERROR_ILLEGAL_ADDRESS: an illegal memory access was encountered"
std::string describe(Result result);

// Throws UserError for anything but success.
void check(Result result, const char* call);

}  // namespace warpglass::cuda
