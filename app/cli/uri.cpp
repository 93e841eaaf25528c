#include "app/cli/uri.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace warpglass::cli {

std::string percent_encoded(std::string_view path) {
    std::string text;
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                           std::string_view("/-._~").find(letter) != std::string_view::npos;
        text += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return text;
}

std::string path_of_uri(std::string_view uri) {
    constexpr std::string_view scheme = "file:";
    if (!uri.starts_with(scheme)) {
        return "";
    }
    uri.remove_prefix(scheme.size());
    if (uri.starts_with("//")) {
        uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
    }
    std::string path;
    while (!uri.empty()) {
        unsigned byte = 0;
        const bool escaped = uri.size() >= 3 && uri[0] == '%' &&
                             std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3;
        path += escaped ? static_cast<char>(byte) : uri[0];
        uri.remove_prefix(escaped ? 3 : 1);
    }
    return path;
}

}  // namespace warpglass::cli
