// Each notation's two directions, and the tokens that CuTe's and Triton's texts are read as.
#pragma once

#include "core/inspect/layouts/notation.h"

namespace warpglass::layouts {

// A word, a number, or a symbol. CuTe's `_4` and `16b` are numbers.
struct Token {
    std::string text;
    std::optional<int64_t> number;
};

// Without `//` comments. The last is empty.
std::vector<Token> tokens_of(std::string_view text);

std::string cute_text(const BufferView& view);
std::string triton_text(const BufferView& view);
std::string tilelang_text(const BufferView& view);

BufferView parse_cute(std::string_view text, const Reading& reading);
BufferView parse_triton(std::string_view text, const Reading& reading);
BufferView parse_tilelang(std::string_view text, const Reading& reading);

bool is_triton(std::string_view text);

BufferEntry pasted_entry(const Shape& shape, DType dtype);
std::string numbers_text(const Shape& numbers, std::string_view separator = ", ");

// For a layout that `register_digits` or `memory_digits` cannot read.
[[noreturn]] void refuse_strides(std::string_view notation);

}  // namespace warpglass::layouts
