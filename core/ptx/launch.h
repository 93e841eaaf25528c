// How a kernel of another compiler is started, as its JSON file says (docs/ptx.md).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ptx/module.h"
#include "core/support/integers.h"

namespace warpglass::ptx {

inline constexpr int64_t most_tensor_bytes = int64_t{1} << 32;  // of all together
inline constexpr int most_cluster_blocks = 16;

struct TensorSpec {
    std::string name;
    DType dtype = DType::float32;
    Shape shape;
    std::string values;  // the file that it starts from, relative to the launch; or empty
};

// What few tensor maps have. Each list is in the tensor's own axis order, or empty.
struct MapOptions {
    Shape shape;    // in place of the tensor's
    Shape strides;  // in elements
    Shape steps;
    Shape lower;  // im2col: what is added to the first and the last pixel of each spatial axis
    Shape upper;
    std::optional<uint8_t> format;  // an element type of flat::EncodedMap, in place of the tensor's
    bool fills_with_nan = false;
    bool has_wide_atoms = false;

    bool is_im2col() const { return !lower.empty(); }
};

// A scalar, a pointer to a tensor, a struct or, with a box, a tensor map. A null pointer is a uint64 of 0.
struct Argument {
    DType dtype = DType::uint64;
    Bits bits = 0;
    std::optional<size_t> tensor;
    Shape box;
    int swizzle_bytes = 0;
    MapOptions options;
    int64_t struct_bytes = 0;
    std::vector<Argument> fields;  // the other bytes are zeros
    int64_t at = 0;                // of a field

    bool is_struct() const { return struct_bytes > 0; }
    bool is_map() const { return !box.empty(); }
    int64_t bytes() const;
};

struct Launch {
    std::string kernel;  // may be empty if the file has only one
    Extents grid{1, 1, 1};
    Extents block{1, 1, 1};
    std::optional<Extents> cluster;
    int64_t shared_bytes = 0;  // dynamic
    std::vector<TensorSpec> tensors;
    std::vector<Argument> arguments;
};

// Throws a `usage` UserError.
Launch parse_launch(std::string_view json);

// The launch's kernel. Throws a `usage` UserError if there is none, or if it cannot be started so.
const Function& find_kernel(const Module& module, const Launch& launch);

// The launch's own, or else the kernel's.
Extents cluster_of(const Function& kernel, const Launch& launch);

inline int64_t volume_of(const Extents& extents) {
    return element_count({extents.begin(), extents.end()});
}

// A map's tensor and box as the hardware takes them: sub-byte elements count as bytes, unless it has a
// format.
struct MapShapes {
    int element_bytes = 0;
    Shape shape;
    Shape box;
    Shape stride_bytes;        // of all axes but the last
    uint8_t element_type = 0;  // as in flat::EncodedMap
};
MapShapes shapes_of(const Launch& launch, const Argument& map);

}  // namespace warpglass::ptx
