#include "core/types/npy.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>

#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t header_alignment = 64;
constexpr size_t most_axes = 64;  // as in NumPy 2
constexpr uint32_t most_header_bytes = 1 << 20;
constexpr int64_t chunk_elements = 1 << 16;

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
std::string_view entry_text(std::string_view header, std::string_view key, std::string_view name) {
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

// ml_dtypes saves bfloat16 as V2, float8_e5m2 as f1, and the others as V1, with one value in each byte.
DType parse_dtype(std::string_view description, std::string_view name, std::optional<DType> wanted) {
    const std::string_view code = skip(description, "<>|=");
    if (code == "V2" || code == "f1") {
        return code == "V2" ? DType::bfloat16 : DType::float8_e5m2;
    }
    if (code == "V1") {
        if (!wanted || storage_bits(*wanted) > 8 || !code_of(*wanted).empty() ||
            wanted == DType::float8_e5m2) {
            refuse(Code::usage, {},
                   say("`{0}` holds one-byte values from ml_dtypes, and does not say of which type. That is "
                       "not the tensor's, so save them as float32.",
                       name));
        }
        return *wanted;
    }
    const auto* found = std::ranges::find(numpy_types, code, &NumpyType::code);
    if (found == numpy_types.end()) {
        refuse(Code::usage, {},
               say("`{0}` holds values of type `{1}`. Save booleans, integers or real floats of at most 64 "
                   "bits.",
                   name, description));
    }
    return found->dtype;
}

// Fewer where the stream ends.
std::string take(std::istream& stream, size_t count) {
    std::string bytes(count, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(stream.gcount());
    return bytes;
}

std::string take_header(std::istream& stream, std::string_view name) {
    const std::string start = take(stream, magic.size() + 2);
    if (start.starts_with("PK")) {
        refuse(Code::usage, {},
               say("`{0}` is not a .npy file but an archive, as numpy.savez and torch.save write. Save one "
                   "array with numpy.save, or give it as FILE.npz:KEY.",
                   name));
    }
    if (!start.starts_with(magic) || start.size() < magic.size() + 2) {
        refuse(Code::usage, {}, say("`{0}` is not a .npy file. Save one array with numpy.save.", name));
    }
    const int version = static_cast<uint8_t>(start[magic.size()]);
    if (version < 1 || version > 3) {
        refuse(Code::usage, {},
               say("`{0}` has .npy format version {1}. Save it in version 1, 2 or 3.", name, version));
    }
    const std::string digits = take(stream, version == 1 ? 2 : 4);
    uint32_t length = 0;
    std::memcpy(&length, digits.data(), digits.size());
    std::string header = take(stream, std::min(length, most_header_bytes));
    if (header.size() < length) {
        damaged(name);
    }
    return header;
}

// From a byte for each value, of which a type of fewer bits leaves the rest clear.
Tensor packed(const std::vector<uint8_t>& bytes, DType dtype, const Shape& shape, std::string_view name) {
    Tensor tensor = zeros(dtype, shape);
    const int64_t count = element_count(shape);
    for (int64_t index = 0; index < count; ++index) {
        if (bytes[index] >> info(dtype).bits != 0) {
            refuse(Code::usage, {},
                   say("`{0}` holds values from ml_dtypes that are not of the tensor's dtype, {1}. Save them "
                       "as float32.",
                       name, name_of(dtype)));
        }
        store_element(tensor.bytes.data(), dtype, index, bytes[index]);
    }
    return tensor;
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

std::string last_system_error() {
    return std::generic_category().message(errno);
}

// A chunk at a time, since converting the whole tensor could take four times its memory.
void put_npy(std::ostream& stream, const Tensor& tensor) {
    const DType dtype = numpy_dtype(tensor.dtype);
    const int64_t width = storage_bits(dtype) / 8;
    std::vector<std::string> extents;
    for (const int64_t extent : tensor.shape) {
        extents.push_back(std::to_string(extent));
    }
    std::string header = width == 1 ? "{'descr': '|" : "{'descr': '<";
    header += code_of(dtype);
    header +=
        "', 'fortran_order': False, 'shape': (" + join(extents) + (extents.size() == 1 ? ",), }" : "), }");
    header.append(header_alignment - 1 - ((magic.size() + 4 + header.size()) % header_alignment), ' ');
    header += '\n';
    stream << magic << '\1' << '\0' << static_cast<char>(header.size() & 0xff)
           << static_cast<char>(header.size() >> 8) << header;

    const int64_t count = element_count(tensor.shape);
    for (int64_t first = 0; first < count; first += chunk_elements) {
        const int64_t size = std::min(chunk_elements, count - first);
        const auto start = tensor.bytes.begin() + padded_bytes(tensor.dtype, first);
        const Tensor chunk =
            converted({tensor.dtype, {size}, {start, start + padded_bytes(tensor.dtype, size)}}, dtype);
        stream.write(reinterpret_cast<const char*>(chunk.bytes.data()), size * width);
    }
}

}  // namespace

std::vector<uint8_t> read_values(std::istream& stream, int64_t count, std::string_view name) {
    std::vector<uint8_t> bytes;
    while (std::ssize(bytes) < count) {
        const int64_t before = std::ssize(bytes);
        const int64_t after = std::min(count, std::max(chunk_elements, before * 8));
        bytes.reserve(round_up(after, 4));
        bytes.resize(after);
        if (!stream.read(reinterpret_cast<char*>(&bytes[before]), after - before)) {
            refuse(
                Code::usage, {},
                say("`{0}` is cut short: its shape needs {1} bytes of values, and it has {2}. Save it again.",
                    name, count, before + stream.gcount()));
        }
    }
    bytes.resize(round_up(count, 4));
    return bytes;
}

Tensor read_npy(std::istream& stream, std::string_view name, std::optional<DType> wanted) {
    const std::string header = take_header(stream, name);
    const std::string_view description = parse_description(entry_text(header, "descr", name), name);
    const DType dtype = parse_dtype(description, name, wanted);
    const Shape shape = parse_shape(entry_text(header, "shape", name), name);
    const int64_t width = ceil_div(storage_bits(dtype), 8);
    const int64_t size = saturating_multiply(element_count(shape), width);
    Tensor tensor{dtype, shape, read_values(stream, size, name)};
    for (int64_t start = 0; description.starts_with('>') && start < size; start += width) {
        std::reverse(tensor.bytes.begin() + start, tensor.bytes.begin() + start + width);
    }
    if (info(dtype).bits < 8 && dtype != DType::boolean) {
        tensor = packed(tensor.bytes, dtype, shape, name);
    }
    if (parse_truth(entry_text(header, "fortran_order", name), name)) {
        return from_fortran_order(tensor);
    }
    return tensor;
}

Tensor read_npy(const std::string& path, std::optional<DType> wanted) {
    std::ifstream file(path, std::ios::binary);
    if (file.peek(); file.fail()) {
        refuse(Code::usage, {}, say("Cannot read `{0}`: {1}.", path, last_system_error()));
    }
    return read_npy(file, path, wanted);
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
    std::ostringstream stream;
    put_npy(stream, tensor);
    return std::move(stream).str();
}

void write_npy(const std::string& path, const Tensor& tensor) {
    const std::string partial = path + ".partial";
    std::ofstream file(partial, std::ios::binary);
    if (file) {
        put_npy(file, tensor);
        file.close();
    }
    if (!file || std::rename(partial.c_str(), path.c_str()) != 0) {
        const std::string reason = last_system_error();
        static_cast<void>(std::remove(partial.c_str()));
        refuse(Code::usage, {}, say("Cannot write `{0}`: {1}.", path, reason));
    }
}

}  // namespace warpglass
