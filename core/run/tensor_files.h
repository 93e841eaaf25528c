// A tensor's values from the user's file: FILE.npy, FILE.npz:KEY or FILE.safetensors:KEY.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/driver/compile.h"
#include "core/types/tensor.h"

namespace warpglass {

// An archive of one array needs no key. The values keep the file's dtype; `wanted` is the tensor's, which
// says what an array of one-byte values from ml_dtypes holds. Throws a `usage` UserError.
Tensor read_tensor(const std::string& source, std::optional<DType> wanted = {});

// Nothing if the report has no such tensor.
std::optional<DType> dtype_of_tensor(const Report& report, const std::string& name);

// The keys of an archive, sorted, and none for any other file. Throws likewise.
std::vector<std::string> tensor_keys(const std::string& path);

// Such a source without its key.
std::string file_of_tensor(const std::string& source);

}  // namespace warpglass
