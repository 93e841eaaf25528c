// Paths in URIs (RFC 3986, section 2.1).
#pragma once

#include <string>
#include <string_view>

namespace warpglass::cli {

// Slashes stay.
std::string percent_encoded(std::string_view path);

inline std::string uri_of_path(std::string_view path) {
    return "file://" + percent_encoded(path);
}

// Empty unless it is a `file:` URI.
std::string path_of_uri(std::string_view uri);

}  // namespace warpglass::cli
