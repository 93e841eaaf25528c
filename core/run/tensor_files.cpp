#include "core/run/tensor_files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/run/zip_archive.h"
#include "core/support/diagnostic.h"
#include "core/types/npy.h"

namespace warpglass {
namespace {

constexpr uint64_t most_header_bytes = 100'000'000;  // as safetensors itself has it
constexpr size_t most_listed_keys = 12;

constexpr auto safetensors_types = std::to_array<std::pair<std::string_view, DType>>({
    {"BOOL", DType::boolean},
    {"I8", DType::int8},
    {"U8", DType::uint8},
    {"I16", DType::int16},
    {"U16", DType::uint16},
    {"I32", DType::int32},
    {"U32", DType::uint32},
    {"I64", DType::int64},
    {"U64", DType::uint64},
    {"F4", DType::float4_e2m1},
    {"F8_E4M3", DType::float8_e4m3},
    {"F8_E5M2", DType::float8_e5m2},
    {"F8_E8M0", DType::float8_e8m0},
    {"F16", DType::float16},
    {"BF16", DType::bfloat16},
    {"F32", DType::float32},
    {"F64", DType::float64},
});

std::ifstream open_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        refuse(Code::usage, {}, say("Cannot read `{0}`: {1}.", path, std::generic_category().message(errno)));
    }
    return file;
}

// A length of 8 bytes, a JSON object of that length, and the values.
class Safetensors {
public:
    explicit Safetensors(const std::string& path) : path_(path), file_(open_file(path)) {
        uint64_t length = 0;
        file_.read(reinterpret_cast<char*>(&length), sizeof length);
        std::error_code unknown;
        if (!file_ || length > std::min(most_header_bytes, std::filesystem::file_size(path, unknown))) {
            damaged();
        }
        std::string text(length, '\0');
        file_.read(text.data(), std::ssize(text));
        header_ = nlohmann::json::parse(text, nullptr, false);
        if (!file_ || !header_.is_object()) {
            damaged();
        }
        header_.erase("__metadata__");
    }

    std::vector<std::string> keys() const {
        std::vector<std::string> keys;
        for (const auto& entry : header_.items()) {
            keys.push_back(entry.key());
        }
        return keys;
    }

    Tensor read(const std::string& key, const std::string& name) {
        std::string type;
        Shape shape;
        std::array<int64_t, 2> offsets{};
        try {
            header_.at(key).at("dtype").get_to(type);
            header_.at(key).at("shape").get_to(shape);
            header_.at(key).at("data_offsets").get_to(offsets);
        } catch (const nlohmann::json::exception&) {
            damaged();
        }
        const auto* row =
            std::ranges::find(safetensors_types, type, &std::pair<std::string_view, DType>::first);
        if (row == safetensors_types.end()) {
            refuse(Code::usage, {},
                   say("`{0}` holds values of type `{1}`. Save booleans, integers or real floats of at most "
                       "64 bits.",
                       name, type));
        }
        const int64_t size =
            ceil_div(saturating_multiply(element_count(shape), storage_bits(row->second)), 8);
        if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; }) || offsets[0] < 0 ||
            offsets[1] < offsets[0] || offsets[1] - offsets[0] != size) {
            damaged();
        }
        file_.seekg(offsets[0], std::ios::cur);
        return {row->second, shape, read_values(file_, size, name)};
    }

private:
    [[noreturn]] void damaged() const {
        refuse(Code::usage, {},
               say("`{0}` is damaged, or is not a .safetensors file. Save it again.", path_));
    }

    std::string path_;
    std::ifstream file_;
    nlohmann::json header_;
};

constexpr std::string_view npy_ending = ".npy";

std::vector<std::string> keys_in(const ZipArchive& archive) {
    std::vector<std::string> keys;
    for (const std::string& name : archive.names()) {
        if (name.ends_with(npy_ending)) {
            keys.push_back(name.substr(0, name.size() - npy_ending.size()));
        }
    }
    std::ranges::sort(keys);
    return keys;
}

bool is_npz(const std::string& path) {
    return path.ends_with(".npz");
}

bool is_safetensors(const std::string& path) {
    return path.ends_with(".safetensors");
}

std::string choose_key(const std::string& path, const std::optional<std::string>& key,
                       std::vector<std::string> keys) {
    if (key ? std::ranges::count(keys, *key) > 0 : keys.size() == 1) {
        return key.value_or(keys.front());
    }
    if (keys.empty()) {
        refuse(Code::usage, {}, say("`{0}` holds no array.", path));
    }
    if (keys.size() > most_listed_keys) {
        keys.resize(most_listed_keys);
        keys.emplace_back("...");
    }
    refuse(Code::usage, {},
           key ? say("`{0}` has no array `{1}`. Its keys are {2}.", path, *key, join(keys))
               : say("`{0}` holds several arrays. Name one, as in `{0}:{1}`. Its keys are {2}.", path,
                     keys.front(), join(keys)));
}

}  // namespace

// A folder's name and a key may both hold a colon.
std::string file_of_tensor(const std::string& source) {
    for (size_t colon = source.find(':'); colon != std::string::npos; colon = source.find(':', colon + 1)) {
        if (std::string before = source.substr(0, colon); is_npz(before) || is_safetensors(before)) {
            return before;
        }
    }
    return source;
}

Tensor read_tensor(const std::string& source, std::optional<DType> wanted) {
    const std::string path = file_of_tensor(source);
    const auto key = path != source ? std::optional(source.substr(path.size() + 1)) : std::nullopt;
    if (is_safetensors(path)) {
        Safetensors file(path);
        return file.read(choose_key(path, key, file.keys()), source);
    }
    if (!is_npz(path)) {
        return read_npy(path, wanted);
    }
    ZipArchive archive(open_file(path), path);
    Tensor tensor;
    archive.read(choose_key(path, key, keys_in(archive)) + std::string(npy_ending),
                 [&](std::istream& member) { tensor = read_npy(member, source, wanted); });
    return tensor;
}

std::optional<DType> dtype_of_tensor(const Report& report, const std::string& name) {
    for (size_t index = 0; report.program && index < report.program->tensors.size(); ++index) {
        if (report.program->tensors[index]->name == name) {
            return report.program->tensors[index]->dtype;
        }
    }
    return std::nullopt;
}

std::vector<std::string> tensor_keys(const std::string& path) {
    if (is_safetensors(path)) {
        return Safetensors(path).keys();
    }
    return is_npz(path) ? keys_in(ZipArchive(open_file(path), path)) : std::vector<std::string>();
}

}  // namespace warpglass
