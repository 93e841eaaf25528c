// A Python file's bytes as text, and back: the declared encoding, the byte-order mark and the line ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace warpglass {

inline constexpr size_t max_source_bytes = size_t{4} << 20;

enum class LineEnd : uint8_t { lf, crlf, cr };

struct SourceFormat {
    std::string encoding = "utf-8";  // as the file declares it
    bool byte_order_mark = false;
    LineEnd line_end = LineEnd::lf;  // of the first line

    bool operator==(const SourceFormat&) const = default;
};

struct SourceText {
    std::string text;  // UTF-8 with \n line ends
    SourceFormat format;
};

// Throws UserError: `limit` past max_source_bytes, `syntax` for bytes that are not in the file's encoding.
SourceText decode_source(std::string_view bytes);

// In the encoding that the text declares, else in UTF-8. Throws UserError, with the place, if the
// encoding lacks one of the text's characters.
std::string encode_source(std::string_view text, const SourceFormat& format);

}  // namespace warpglass
