// NumPy's .npy files, format versions 1 to 3.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "core/types/tensor.h"

namespace warpglass {

// Takes booleans, integers and floats of any width, in either byte order and either axis order, and the
// arrays of ml_dtypes. Most of its one-byte types are saved without their name, and are taken to be `wanted`.
// Throws a `usage` UserError that calls the file `name`.
Tensor read_npy(std::istream& stream, std::string_view name, std::optional<DType> wanted = {});
Tensor read_npy(const std::string& path, std::optional<DType> wanted = {});

// So many bytes, padded as a tensor's are. Memory is taken as they arrive, so that a wrong count costs none.
std::vector<uint8_t> read_values(std::istream& stream, int64_t count, std::string_view name);

// The dtype itself, or where NumPy lacks it, float32, int8 or uint8.
DType numpy_dtype(DType dtype);

// In C order, little-endian, and in `numpy_dtype`. A failed write throws a `usage` UserError, and leaves any
// earlier file as it was.
std::string format_npy(const Tensor& tensor);
void write_npy(const std::string& path, const Tensor& tensor);

}  // namespace warpglass
