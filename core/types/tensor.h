// Dense row-major tensors of any dtype, stored as the GPU stores them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/support/integers.h"
#include "core/support/message.h"
#include "core/types/arithmetic.h"

namespace warpglass {

struct Tensor {
    DType dtype = DType::float32;
    Shape shape;
    std::vector<uint8_t> bytes;  // packed flat, and padded to whole 4-byte words
};

int64_t padded_bytes(DType dtype, int64_t elements);
Tensor zeros(DType dtype, Shape shape);

Bits load_element(const uint8_t* memory, DType dtype, int64_t index);
void store_element(uint8_t* memory, DType dtype, int64_t index, Bits value);

// The same for many elements. A negative index loads 0, and stores nothing.
void load_elements(const uint8_t* memory, DType dtype, std::span<const int64_t> indices, Bits* values);
void store_elements(uint8_t* memory, DType dtype, std::span<const int64_t> indices, const Bits* values);

inline Bits element_of(const Tensor& tensor, int64_t index) {
    return load_element(tensor.bytes.data(), tensor.dtype, index);
}
inline double value_of(const Tensor& tensor, int64_t index) {
    return to_double(element_of(tensor, index), tensor.dtype);
}

// "A[3, 5]", from a row-major number.
std::string element_text(const std::string& name, const Shape& shape, int64_t element);

Message value_argument(Bits bits, DType dtype);

// Element by element, as `convert` does.
Tensor converted(const Tensor& tensor, DType dtype);

}  // namespace warpglass
