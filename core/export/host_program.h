// What an exported launcher does, in no language yet: the call's signature and the launch plan, with sizes
// still symbolic. `make_job` does the same with numbers.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/device/cuda_version.h"
#include "core/driver/compile.h"

namespace warpglass::exporting {

enum class TensorRole : uint8_t { argument, result, scratch };

struct HostTensor {
    BufferRef buffer;
    TensorRole role = TensorRole::argument;
    bool written = false;
    bool zeroed = false;  // a result or scratch that its first kernel reads or adds to
    Expr bytes;           // from its first element to its last
};

// How a dynamic size follows from an extent or a stride of an argument, given the sizes before it.
struct SizeSource {
    size_t tensor = 0;
    size_t axis = 0;
    bool is_stride = false;
    Var measured;  // stands for that extent or stride
    Expr value;
};

struct HostSize {
    Var variable;
    std::optional<SizeSource> source;  // absent: the caller must give it
};

// The innermost axis is first, as the driver wants it. Sub-byte elements count as the bytes that hold them.
struct HostTensorMap {
    size_t tensor = 0;
    int element_bytes = 0;
    std::vector<Expr> extents;
    std::vector<Expr> stride_bytes;  // of all axes but the innermost
    std::vector<Expr> box;
    int swizzle_bytes = 0;
};

struct HostVariant {
    Expr guard;
    const thread::Kernel* kernel = nullptr;
    std::array<Expr, 3> grid;  // with a schedule, its work items along x
    bool persistent = false;
    bool uses_pdl = false;  // programmatic dependent launch
    std::vector<size_t> tensors;
    std::vector<HostTensorMap> maps;
};

struct HostLaunch {
    std::array<Expr, 3> blocks;  // the author's grid: nothing runs if it is empty
    std::vector<HostVariant> variants;
};

// It points into the report.
struct HostProgram {
    std::string name;
    Span span;
    Arch arch = Arch::sm_90a;
    std::string cuda;
    std::optional<CudaNeed> cuda_need;
    std::vector<std::string> settings;  // "M=1024": the parameters that are compiled in
    std::vector<HostTensor> tensors;
    std::vector<Var> scalars;
    std::vector<std::string> arguments;  // tensors and scalars by name, as the kernel declares them
    std::vector<size_t> results;
    std::vector<HostSize> sizes;  // the scalars that are no arguments
    std::vector<HostLaunch> launches;

    const HostTensor* find_tensor(const std::string& wanted) const;
    Var find_scalar(const std::string& wanted) const;
};

HostProgram host_program(const Report& report);

// For a scalar argument of a dtype that the host cannot round to.
[[noreturn]] void refuse_scalar(const Variable& scalar, Span span);

// "float16[M, 64]", in the user's own names.
std::string tensor_text(const Buffer& tensor);

}  // namespace warpglass::exporting
