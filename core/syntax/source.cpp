#include "core/syntax/source.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <utility>

#include "core/support/diagnostic.h"
#include "core/syntax/utf8.h"

namespace warpglass {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// PEP 263: "coding: name" in a comment on one of the first two lines.
std::optional<std::string> declared_encoding(std::string_view text) {
    for (int number = 0; number < 2 && !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(std::min<size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
        const size_t first = line.find_first_not_of(" \t\f");
        if (first != std::string_view::npos && line[first] != '#') {
            break;
        }
        const size_t key = std::min(line.find("coding:"), line.find("coding="));
        if (key == std::string_view::npos) {
            continue;
        }
        std::string name;
        for (size_t at = line.find_first_not_of(" \t", key + 7); at < line.size(); ++at) {
            if (std::isalnum(static_cast<unsigned char>(line[at])) == 0 && line[at] != '-' &&
                line[at] != '_') {
                break;
            }
            name += line[at];
        }
        if (!name.empty()) {
            return name;
        }
    }
    return std::nullopt;
}

// Python's names that iconv spells otherwise.
constexpr auto iconv_names = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"utf8", "utf-8"},
     {"u8", "utf-8"},
     {"latin", "latin1"},
     {"mac-roman", "macintosh"},
     {"macroman", "macintosh"},
     {"iso2022-jp", "iso-2022-jp"},
     {"iso2022-kr", "iso-2022-kr"},
     {"gb2312-80", "gb2312"},
     {"shift-jis", "cp932"},  // iconv's Shift JIS reads a backslash as a yen sign
     {"shiftjis", "cp932"},
     {"sjis", "cp932"}});

// As CPython's tokenizer has it, where Emacs's endings, such as "-unix", mean nothing.
std::string normal_name(std::string name) {
    for (char& letter : name) {
        letter = letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    const auto is = [&name](const std::string& stem) { return name == stem || name.starts_with(stem + '-'); };
    if (is("utf-8")) {
        return "utf-8";
    }
    return is("latin-1") || is("iso-8859-1") || is("iso-latin-1") ? "iso-8859-1" : name;
}

std::string iconv_name(const std::string& declared) {
    std::string name = normal_name(declared);
    for (const auto& [python, iconv] : iconv_names) {
        if (name == python) {
            return std::string(iconv);
        }
    }
    return name.starts_with("latin-") ? name.erase(5, 1) : name;
}

struct Converted {
    std::string text;
    size_t consumed = 0;  // all of the input, unless a character cannot be converted
};

Converted convert(std::string_view input, const std::string& encoding, bool to_utf8) {
    const std::string name = iconv_name(encoding);
    if (name == "utf-8") {
        size_t valid = 0;
        while (valid < input.size()) {
            const size_t bytes = syntax::character_at(input, valid).bytes;
            if (bytes == 0) {
                break;
            }
            valid += bytes;
        }
        return {std::string(input.substr(0, valid)), valid};
    }
    iconv_t converter = to_utf8 ? iconv_open("utf-8", name.c_str()) : iconv_open(name.c_str(), "utf-8");
    if (reinterpret_cast<intptr_t>(converter) == -1) {
        refuse(Code::syntax, {1, 1, 1, 2},
               say("The file declares the encoding `{0}`, which is not known here. Save it as UTF-8.",
                   encoding));
    }
    std::string bytes(input);
    std::string output((input.size() * 4) + 16, '\0');
    char* from = bytes.data();
    char* to = output.data();
    size_t unread = bytes.size();
    size_t room = output.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv(converter, nullptr, nullptr, &to, &room);
    iconv_close(converter);
    output.resize(output.size() - room);
    return {std::move(output), input.size() - unread};
}

LineEnd first_line_end(std::string_view text) {
    const size_t at = text.find_first_of("\r\n");
    if (at == std::string_view::npos || text[at] == '\n') {
        return LineEnd::lf;
    }
    return text.substr(at).starts_with("\r\n") ? LineEnd::crlf : LineEnd::cr;
}

std::string with_line_ends(std::string_view text, LineEnd line_end) {
    constexpr std::array<std::string_view, 3> spellings{"\n", "\r\n", "\r"};
    std::string result;
    result.reserve(text.size());
    while (true) {
        const size_t at = text.find_first_of("\r\n");
        result += text.substr(0, at);
        if (at == std::string_view::npos) {
            return result;
        }
        result += spellings.at(static_cast<size_t>(line_end));
        text.remove_prefix(at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
    }
}

}  // namespace

SourceText decode_source(std::string_view bytes) {
    if (bytes.size() > max_source_bytes) {
        refuse(Code::limit, {1, 1, 1, 2},
               say("The file is larger than the limit of {0} MiB. Move the kernel to a file of its own.",
                   max_source_bytes >> 20U));
    }
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        refuse(Code::syntax, {1, 1, 1, 2},
               say("The file is in UTF-16, which Python does not read. Save it as UTF-8."));
    }
    SourceFormat format;
    format.byte_order_mark = bytes.starts_with(utf8_mark);
    if (format.byte_order_mark) {
        bytes.remove_prefix(utf8_mark.size());
        if (const std::string declared = declared_encoding(bytes).value_or("utf-8");
            normal_name(declared) != "utf-8") {
            refuse(Code::syntax, {1, 1, 1, 2},
                   say("The file starts with a byte-order mark but declares `{0}`, which Python refuses. "
                       "Declare `utf-8`.",
                       declared));
        }
    } else {
        format.encoding = declared_encoding(bytes).value_or(format.encoding);
    }
    const Converted converted = convert(bytes, format.encoding, true);
    format.line_end = first_line_end(converted.text);
    std::string text = with_line_ends(converted.text, LineEnd::lf);
    if (converted.consumed < bytes.size()) {
        refuse(Code::syntax, syntax::span_at(text, text.size()),
               say("The bytes here are not {0}. Save the file as UTF-8, or declare its encoding on the first "
                   "line: `# coding: latin-1`.",
                   format.encoding));
    }
    return {std::move(text), std::move(format)};
}

std::string encode_source(std::string_view text, const SourceFormat& format) {
    const std::string encoding = declared_encoding(text).value_or("utf-8");
    const Converted checked = convert(text, encoding, false);
    if (checked.consumed < text.size()) {
        refuse(Code::syntax, syntax::span_at(text, checked.consumed),
               say("The encoding {0} has no character for this one. Declare UTF-8, or remove the character.",
                   encoding));
    }
    const bool marked = format.byte_order_mark && normal_name(encoding) == "utf-8";
    return std::string(marked ? utf8_mark : "") +
           convert(with_line_ends(text, format.line_end), encoding, false).text;
}

}  // namespace warpglass
