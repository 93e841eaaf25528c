#include "core/share/packing.h"

#include <zlib.h>

#include <cstdint>

#include "core/support/diagnostic.h"

namespace warpglass::share {
namespace {

std::string base64(const std::vector<Bytef>& bytes) {
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
        const unsigned pair = bytes[bit / 8] << 8U | (bit / 8 + 1 < bytes.size() ? bytes[(bit / 8) + 1] : 0U);
        text += letters[pair >> (10 - bit % 8) & 63U];
    }
    return text;
}

}  // namespace

std::string deflated(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::vector<Bytef> result(size);
    ensure(compress(result.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == Z_OK,
           "zlib has room for its output");
    result.resize(size);
    return base64(result);
}

std::string packed(const std::vector<int>& numbers) {
    std::string plain;
    plain.reserve(numbers.size() * 4);
    uint32_t last = 0;
    for (const uint32_t number : numbers) {
        for (const int shift : {0, 8, 16, 24}) {
            plain += static_cast<char>((number - last) >> shift & 0xFFU);
        }
        last = number;
    }
    return deflated(plain);
}

}  // namespace warpglass::share
