// NumPy's .npy files, format versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "core/types/tensor.h"

namespace warpglass {

// Takes booleans, integers and floats of any width, in either byte order and either axis order. Throws a
// `usage` UserError that calls the file `name`.
Tensor parse_npy(std::string_view content, std::string_view name);
Tensor read_npy(const std::string& path);

// The dtype itself, or where NumPy lacks it, float32, int8 or uint8.
DType numpy_dtype(DType dtype);

// In C order, little-endian, and in `numpy_dtype`. A failed write throws a `usage` UserError, and leaves any
// earlier file as it was.
std::string format_npy(const Tensor& tensor);
void write_npy(const std::string& path, const Tensor& tensor);

}  // namespace warpglass
