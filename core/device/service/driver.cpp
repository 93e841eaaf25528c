#include "core/device/service/driver.h"

#include <limits>

#include "core/device/toolkit.h"
#include "core/support/diagnostic.h"

namespace warpglass::cuda {
namespace {

Library open_driver() {
    const std::string chosen = environment("WARPGLASS_DRIVER");
    // Containers and WSL mount the driver in folders that the loader may not know.
    const std::optional<Library> library =
        chosen.empty() ? Library::open({"libcuda.so.1", "/usr/local/nvidia/lib64/libcuda.so.1",
                                        "/usr/lib/wsl/lib/libcuda.so.1"})
                       : Library::open({chosen});
    if (!library) {
        refuse(
            Code::missing_tool, {},
            say("There is no NVIDIA driver here (libcuda.so.1). Install it, or reach a GPU elsewhere through "
                "a launcher such as `ssh box`."));
    }
    return *library;
}

int first_device() {
    int device = 0;
    Result result = driver().init(0);
    if (result == success) {
        result = driver().device(&device, 0);
    }
    if (result != success) {
        refuse(Code::missing_tool, {},
               say("The NVIDIA driver offers no GPU ({0}). Check `nvidia-smi` and CUDA_VISIBLE_DEVICES.",
                   describe(result)));
    }
    return device;
}

Gpu query_gpu() {
    const int device = first_device();
    // An attribute that the driver does not give stays 0, which stands for unknown.
    const auto attribute = [&](Attribute which) {
        int value = 0;
        driver().device_attribute(&value, which, device);
        return value;
    };
    std::array<char, 256> name{};
    size_t memory_bytes = 0;
    check(driver().device_name(name.data(), name.size() - 1, device), "cuDeviceGetName");
    check(driver().device_memory(&memory_bytes, device), "cuDeviceTotalMem");
    const double transfers_per_second = 2e3 * attribute(Attribute::memory_kilohertz);
    return {.name = name.data(),
            .compute_capability = (10 * attribute(Attribute::major)) + attribute(Attribute::minor),
            .multiprocessors = attribute(Attribute::multiprocessors),
            .block_shared_bytes = attribute(Attribute::block_shared_bytes),
            .memory_bytes = static_cast<int64_t>(memory_bytes),
            .cache_bytes = attribute(Attribute::cache_bytes),
            .clock_hertz = 1e3 * attribute(Attribute::clock_kilohertz),
            .peak_bytes_per_second = transfers_per_second * attribute(Attribute::memory_bus_bits) / 8};
}

Handle open_stream() {
    Handle context = nullptr;
    Handle made = nullptr;
    check(driver().retain_context(&context, first_device()), "cuDevicePrimaryCtxRetain");
    check(driver().set_context(context), "cuCtxSetCurrent");
    check(driver().make_stream(&made, 0), "cuStreamCreate");
    return made;
}

}  // namespace

int version_number() {
    int version = 0;
    check(driver().version(&version), "cuDriverGetVersion");
    return version;
}

const Driver& driver() {
    static const Driver loaded{open_driver()};
    return loaded;
}

Tool describe_driver() {
    const int version = version_number();
    return {.version = std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10),
            .path = driver().library.path()};
}

const Gpu& gpu() {
    static const Gpu found = query_gpu();
    return found;
}

Handle stream() {
    static Handle opened = open_stream();
    return opened;
}

int newest_major() {
    try {
        return version_number() / 1000;
    } catch (const UserError&) {
        return std::numeric_limits<int>::max();
    }
}

std::string describe(Result result) {
    const char* name = nullptr;
    const char* text = nullptr;
    if (driver().error_name(result, &name) != success || driver().error_text(result, &text) != success) {
        return "CUDA error " + std::to_string(result);
    }
    return std::string(name) + ": " + text;
}

void check(Result result, const char* call) {
    if (result == out_of_memory) {
        refuse(Code::limit, {},
               say("The GPU has too little free memory. Use smaller sizes, or stop what else runs on it."));
    }
    if (result == unsupported_ptx_version) {
        refuse(
            Code::missing_tool, {},
            say("The driver is older than NVRTC, and cannot read its PTX. Update the driver, or choose the "
                "GPU's own target."));
    }
    if (result != success) {
        refuse(Code::device_fault, {},
               say("The driver refused `{0}` ({1}).", std::string_view(call), describe(result)));
    }
}

}  // namespace warpglass::cuda
