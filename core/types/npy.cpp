#include "core/types/npy.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t header_alignment = 64;
constexpr size_t most_axes = 64;  // as in NumPy 2

struct NumpyType {
    std::string_view code;
    DType dtype;
};

constexpr auto numpy_types = std::to_array<NumpyType>({
    {"b1", DType::boolean},
    {"i1", DType::int8},
    {"u1", DType::uint8},
    {"i2", DType::int16},
    {"u2", DType::uint16},
    {"i4", DType::int32},
    {"u4", DType::uint32},
    {"i8", DType::int64},
    {"u8", DType::uint64},
    {"f2", DType::float16},
    {"f4", DType::float32},
    {"f8", DType::float64},
});

std::string_view code_of(DType dtype) {
    const auto* found = std::ranges::find(numpy_types, dtype, &NumpyType::dtype);
    return found == numpy_types.end() ? std::string_view() : found->code;
}

[[noreturn]] void damaged(std::string_view name) {
    refuse(Code::usage, {},
           say("The header of `{0}` is damaged. Save the array again with numpy.save.", name));
}

std::string_view skip(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// The header is a Python dict; this is the text from a key's value on.
std::string_view value_text(std::string_view header, std::string_view key, std::string_view name) {
    const size_t start = header.find(key);
    const size_t colon = header.find(':', start);
    if (colon == std::string_view::npos) {
        damaged(name);
    }
    return skip(header.substr(colon + 1), " ");
}

Shape parse_shape(std::string_view text, std::string_view name) {
    if (!text.starts_with('(')) {
        damaged(name);
    }
    Shape shape;
    for (text = skip(text, "( "); !text.starts_with(')'); text = skip(text, "L, ")) {
        int64_t extent = 0;
        const auto [end, error] = std::from_chars(text.begin(), text.end(), extent);
        if (error != std::errc() || extent < 0 || shape.size() == most_axes) {
            damaged(name);
        }
        shape.push_back(extent);
        text = std::string_view(end, text.end());
    }
    return shape;
}

// The header's text for the type, such as "<f4".
std::string_view parse_description(std::string_view text, std::string_view name) {
    if (text.starts_with('[')) {
        refuse(Code::usage, {},
               say("`{0}` holds records with named fields. Save one field as an array.", name));
    }
    text = skip(text, "'\"");
    text = text.substr(0, text.find_first_of("'\""));
    if (text.size() > 32 ||
        std::ranges::any_of(text, [](char letter) { return letter < ' ' || letter > '~'; })) {
        damaged(name);
    }
    return text;
}

bool parse_truth(std::string_view text, std::string_view name) {
    if (!text.starts_with("True") && !text.starts_with("False")) {
        damaged(name);
    }
    return text.starts_with("True");
}

DType parse_dtype(std::string_view description, std::string_view name) {
    const auto* found = std::ranges::find(numpy_types, skip(description, "<>|="), &NumpyType::code);
    if (found == numpy_types.end()) {
        refuse(Code::usage, {},
               say("`{0}` holds values of type `{1}`. Save booleans, integers or real floats of at most 64 "
                   "bits.",
                   name, description));
    }
    return found->dtype;
}

// Removes the header from the front of `content`.
std::string_view take_header(std::string_view& content, std::string_view name) {
    if (content.starts_with("PK")) {
        refuse(Code::usage, {},
               say("`{0}` is not a .npy file but an archive, as numpy.savez and torch.save write. Save one "
                   "array with numpy.save.",
                   name));
    }
    if (!content.starts_with(magic) || content.size() < magic.size() + 6) {
        refuse(Code::usage, {}, say("`{0}` is not a .npy file. Save one array with numpy.save.", name));
    }
    const int version = static_cast<uint8_t>(content[magic.size()]);
    if (version < 1 || version > 3) {
        refuse(Code::usage, {},
               say("`{0}` has .npy format version {1}. Save it in version 1, 2 or 3.", name, version));
    }
    const size_t length_bytes = version == 1 ? 2 : 4;
    uint32_t length = 0;
    std::memcpy(&length, &content[magic.size() + 2], length_bytes);
    content.remove_prefix(magic.size() + 2 + length_bytes);
    if (length > content.size()) {
        damaged(name);
    }
    const std::string_view header = content.substr(0, length);
    content.remove_prefix(length);
    return header;
}

Tensor from_fortran_order(const Tensor& stored) {
    Tensor tensor = zeros(stored.dtype, stored.shape);
    const int64_t count = element_count(tensor.shape);
    for (int64_t position = 0; position < count; ++position) {
        int64_t rest = position;
        int64_t index = 0;
        for (const int64_t extent : tensor.shape) {
            index = (index * extent) + (rest % extent);
            rest /= extent;
        }
        store_element(tensor.bytes.data(), tensor.dtype, index, element_of(stored, position));
    }
    return tensor;
}

struct FileCloser {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace

Tensor parse_npy(std::string_view content, std::string_view name) {
    const std::string_view header = take_header(content, name);
    const std::string_view description = parse_description(value_text(header, "descr", name), name);
    const DType dtype = parse_dtype(description, name);
    const Shape shape = parse_shape(value_text(header, "shape", name), name);
    const int64_t width = storage_bits(dtype) / 8;
    const int64_t size = saturating_multiply(element_count(shape), width);
    if (size > static_cast<int64_t>(content.size())) {
        refuse(Code::usage, {},
               say("`{0}` is cut short: its shape needs {1} bytes of values, and it has {2}. Save it again.",
                   name, size, content.size()));
    }
    Tensor tensor = zeros(dtype, shape);
    std::copy_n(content.begin(), size, tensor.bytes.begin());
    for (int64_t start = 0; description.starts_with('>') && start < size; start += width) {
        std::reverse(tensor.bytes.begin() + start, tensor.bytes.begin() + start + width);
    }
    if (parse_truth(value_text(header, "fortran_order", name), name)) {
        return from_fortran_order(tensor);
    }
    return tensor;
}

Tensor read_npy(const std::string& path) {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string content;
    std::string chunk(size_t{1} << 20, '\0');
    while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        content.append(chunk, 0, std::fread(chunk.data(), 1, chunk.size(), file.get()));
        if (!content.starts_with(magic)) {
            break;
        }
    }
    if (!file || std::ferror(file.get()) != 0) {
        refuse(Code::usage, {}, say("Cannot read `{0}`: {1}.", path, last_system_error()));
    }
    return parse_npy(content, path);
}

DType numpy_dtype(DType dtype) {
    if (!code_of(dtype).empty()) {
        return dtype;
    }
    if (is_float(dtype)) {
        return DType::float32;
    }
    return info(dtype).kind == NumberKind::signed_integer ? DType::int8 : DType::uint8;
}

std::string format_npy(const Tensor& tensor) {
    const Tensor stored = converted(tensor, numpy_dtype(tensor.dtype));
    const int64_t width = storage_bits(stored.dtype) / 8;
    std::vector<std::string> extents;
    for (const int64_t extent : stored.shape) {
        extents.push_back(std::to_string(extent));
    }
    std::string header = width == 1 ? "{'descr': '|" : "{'descr': '<";
    header += code_of(stored.dtype);
    header +=
        "', 'fortran_order': False, 'shape': (" + join(extents) + (extents.size() == 1 ? ",), }" : "), }");
    header.append(header_alignment - 1 - ((magic.size() + 4 + header.size()) % header_alignment), ' ');
    header += '\n';

    std::string content(magic);
    content += {'\1', '\0', static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
    content += header;
    content.append(stored.bytes.begin(), stored.bytes.begin() + (element_count(stored.shape) * width));
    return content;
}

void write_npy(const std::string& path, const Tensor& tensor) {
    const std::string content = format_npy(tensor);
    const std::string partial = path + ".partial";
    const File file(std::fopen(partial.c_str(), "wb"));
    if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
        std::fflush(file.get()) != 0 || std::rename(partial.c_str(), path.c_str()) != 0) {
        const std::string reason = last_system_error();
        static_cast<void>(std::remove(partial.c_str()));
        refuse(Code::usage, {}, say("Cannot write `{0}`: {1}.", path, reason));
    }
}

}  // namespace warpglass
