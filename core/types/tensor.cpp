#include "core/types/tensor.h"

#include <bit>
#include <cstring>
#include <utility>

namespace warpglass {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are stored as the GPU stores them");

template <typename Word>
uint64_t read_word(const uint8_t* memory, int64_t index) {
    Word word = 0;
    std::memcpy(&word, memory + (index * static_cast<int64_t>(sizeof(Word))), sizeof(Word));
    return word;
}

template <typename Word>
void write_word(uint8_t* memory, int64_t index, Bits value) {
    const auto word = static_cast<Word>(value);
    std::memcpy(memory + (index * static_cast<int64_t>(sizeof(Word))), &word, sizeof(Word));
}

// Calls `visit` with a zero of the word that holds one element, if its value fills that word.
template <typename Visit>
bool with_whole_word(DType dtype, Visit visit) {
    switch (info(dtype).bits) {
    case 8:
        visit(uint8_t{});
        return true;
    case 16:
        visit(uint16_t{});
        return true;
    case 32:
        visit(uint32_t{});
        return true;
    case 64:
        visit(uint64_t{});
        return true;
    default:
        return false;
    }
}

}  // namespace

int64_t padded_bytes(DType dtype, int64_t elements) {
    return ceil_div(saturating_multiply(elements, storage_bits(dtype)), 32) * 4;
}

Tensor zeros(DType dtype, Shape shape) {
    const auto size = static_cast<size_t>(padded_bytes(dtype, element_count(shape)));
    return {.dtype = dtype, .shape = std::move(shape), .bytes = std::vector<uint8_t>(size)};
}

Bits load_element(const uint8_t* memory, DType dtype, int64_t index) {
    const int bits = storage_bits(dtype);
    switch (bits) {
    case 64:
        return read_word<uint64_t>(memory, index);
    case 32:
        return from_storage(read_word<uint32_t>(memory, index), dtype);
    case 16:
        return from_storage(read_word<uint16_t>(memory, index), dtype);
    default:
        return from_storage(memory[index * bits / 8] >> (index * bits % 8), dtype);
    }
}

void store_element(uint8_t* memory, DType dtype, int64_t index, Bits value) {
    const int bits = storage_bits(dtype);
    if (bits == 64) {
        write_word<uint64_t>(memory, index, value);
    } else if (bits == 32) {
        write_word<uint32_t>(memory, index, value);
    } else if (bits == 16) {
        write_word<uint16_t>(memory, index, value);
    } else {
        const int64_t shift = index * bits % 8;
        const Bits mask = ((Bits{1} << bits) - 1) << shift;
        const int64_t byte = index * bits / 8;
        memory[byte] = static_cast<uint8_t>((memory[byte] & ~mask) | ((value << shift) & mask));
    }
}

void load_elements(const uint8_t* memory, DType dtype, std::span<const int64_t> indices, Bits* values) {
    const Bits sign = info(dtype).kind == NumberKind::signed_integer ? highest_of(dtype) + 1 : 0;
    const bool done = with_whole_word(dtype, [=]<typename Word>(Word) {
        for (size_t slot = 0; slot < indices.size(); ++slot) {
            values[slot] = indices[slot] < 0 ? 0 : (read_word<Word>(memory, indices[slot]) ^ sign) - sign;
        }
    });
    for (size_t slot = 0; !done && slot < indices.size(); ++slot) {
        values[slot] = indices[slot] < 0 ? 0 : load_element(memory, dtype, indices[slot]);
    }
}

void store_elements(uint8_t* memory, DType dtype, std::span<const int64_t> indices, const Bits* values) {
    const bool done = with_whole_word(dtype, [=]<typename Word>(Word) {
        for (size_t slot = 0; slot < indices.size(); ++slot) {
            if (indices[slot] >= 0) {
                write_word<Word>(memory, indices[slot], values[slot]);
            }
        }
    });
    for (size_t slot = 0; !done && slot < indices.size(); ++slot) {
        if (indices[slot] >= 0) {
            store_element(memory, dtype, indices[slot], values[slot]);
        }
    }
}

std::string element_text(const std::string& name, const Shape& shape, int64_t element) {
    std::vector<std::string> coordinates;
    for (const int64_t coordinate : unflatten(element, shape)) {
        coordinates.push_back(std::to_string(coordinate));
    }
    return name + "[" + join(coordinates) + "]";
}

Message value_argument(Bits bits, DType dtype) {
    if (is_float(dtype)) {
        return to_argument(to_double(bits, dtype));
    }
    return dtype == DType::uint64 ? to_argument(bits) : to_argument(static_cast<int64_t>(bits));
}

Tensor converted(const Tensor& tensor, DType dtype) {
    if (tensor.dtype == dtype) {
        return tensor;
    }
    Tensor result = zeros(dtype, tensor.shape);
    const int64_t count = element_count(tensor.shape);
    for (int64_t index = 0; index < count; ++index) {
        store_element(result.bytes.data(), dtype, index,
                      convert(element_of(tensor, index), tensor.dtype, dtype));
    }
    return result;
}

}  // namespace warpglass
