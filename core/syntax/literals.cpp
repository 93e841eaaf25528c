#include "core/syntax/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "core/support/diagnostic.h"
#include "core/syntax/utf8.h"

namespace warpglass::syntax {
namespace {

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

char letter_at(std::string_view text, size_t at) {
    return at < text.size() ? lower(text[at]) : '\0';
}

bool is_digit_of(char letter, size_t base) {
    return std::string_view("0123456789abcdef").find(letter) < base;
}

size_t base_of(std::string_view number) {
    const size_t mark = std::string_view("box").find(letter_at(number, 1));
    return number.starts_with('0') && mark < 3 ? std::to_array<size_t>({2, 8, 16}).at(mark) : 10;
}

// Single underscores may stand between digits.
size_t end_of_digits(std::string_view text, size_t at, size_t base) {
    while (is_digit_of(letter_at(text, at), base)) {
        ++at;
        if (letter_at(text, at) == '_' && is_digit_of(letter_at(text, at + 1), base)) {
            ++at;
        }
    }
    return at;
}

std::string without_underscores(std::string_view text) {
    std::string digits(text);
    std::erase(digits, '_');
    return digits;
}

// Resolves the escape whose letter is at the start of `rest`, and gives its length.
size_t append_escape(std::string& text, std::string_view rest, bool is_bytes, Span span) {
    constexpr std::string_view letters = "\\'\"abfnrtv";
    constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
    const char kind = rest[0];
    if (const size_t known = letters.find(kind); known != std::string_view::npos) {
        text += meanings[known];
        return 1;
    }
    uint32_t code = 0;
    if (is_digit_of(kind, 8)) {
        const std::string_view octal = rest.substr(0, 3);
        const char* end = std::from_chars(octal.data(), octal.data() + octal.size(), code, 8).ptr;
        append_character(text, code);
        return static_cast<size_t>(end - rest.data());
    }
    const size_t width = std::string_view(is_bytes ? "x" : "xuU").find(kind);
    if (width == std::string_view::npos) {
        text += kind == '\n' ? "" : std::string{'\\', kind};
        return 1;
    }
    const size_t count = size_t{2} << width;
    const std::string_view digits = rest.substr(1, count);
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    if (static_cast<size_t>(end - digits.data()) != count || code > 0x10FFFF) {
        refuse(Code::syntax, span,
               say("The escape `\\{0}` needs {1} hexadecimal digits. Double the backslash to mean one.",
                   rest.substr(0, 1), count));
    }
    append_character(text, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
    return count + 1;
}

}  // namespace

size_t number_length(std::string_view text) {
    if (const size_t base = base_of(text); base != 10) {
        const size_t first = letter_at(text, 2) == '_' ? 3 : 2;
        const size_t end = end_of_digits(text, first, base);
        return end == first ? 0 : end;
    }
    const size_t whole = end_of_digits(text, 0, 10);
    size_t end = letter_at(text, whole) == '.' ? end_of_digits(text, whole + 1, 10) : whole;
    if (letter_at(text, end) == 'e') {
        const size_t first =
            end + (letter_at(text, end + 1) == '+' || letter_at(text, end + 1) == '-' ? 2 : 1);
        const size_t last = end_of_digits(text, first, 10);
        end = last > first ? last : end;
    }
    end += letter_at(text, end) == 'j' ? 1 : 0;
    const bool old_octal = end == whole && text.starts_with('0') && text.find_first_not_of("0_") < whole;
    return old_octal ? 0 : end;
}

bool is_integer_literal(std::string_view number) {
    return base_of(number) != 10 || number.find_first_of(".eEjJ") == std::string_view::npos;
}

std::optional<uint64_t> unsigned_value(std::string_view literal) {
    const size_t base = base_of(literal);
    const std::string digits = without_underscores(literal.substr(base == 10 ? 0 : 2));
    uint64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data(), end, value, static_cast<int>(base));
    return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> integer_value(std::string_view literal) {
    const bool is_negative = literal.starts_with('-');
    const std::optional<uint64_t> magnitude = unsigned_value(literal.substr(is_negative ? 1 : 0));
    if (!magnitude || *magnitude > std::numeric_limits<int64_t>::max()) {
        return std::nullopt;
    }
    return static_cast<int64_t>(*magnitude) * (is_negative ? -1 : 1);
}

std::optional<double> real_value(std::string_view literal) {
    const std::string digits = without_underscores(literal.substr(literal.starts_with('+') ? 1 : 0));
    double value = 0;
    const char* end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data(), end, value);
    if (read.ec == std::errc::result_out_of_range) {
        const bool tiny = digits.find('-', 1) != std::string::npos;
        return (digits.starts_with('-') ? -1 : 1) * (tiny ? 0 : std::numeric_limits<double>::infinity());
    }
    return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

bool is_string_prefix(std::string_view word) {
    constexpr auto prefixes = std::to_array<std::string_view>({"r", "u", "b", "f", "rb", "br", "rf", "fr"});
    std::string lowered(word);
    std::transform(lowered.begin(), lowered.end(), lowered.begin(), lower);
    return std::find(prefixes.begin(), prefixes.end(), lowered) != prefixes.end();
}

bool has_prefix(std::string_view prefix, char lower_case_letter) {
    return letter_at(prefix, 0) == lower_case_letter || letter_at(prefix, 1) == lower_case_letter;
}

std::string unescape(std::string_view body, std::string_view prefix, Span span) {
    const bool raw = has_prefix(prefix, 'r');
    const bool formatted = has_prefix(prefix, 'f');
    const bool is_bytes = has_prefix(prefix, 'b');
    std::string text;
    for (size_t at = 0; at < body.size(); ++at) {
        const char letter = body[at];
        if (is_bytes && continues_character(letter)) {
            refuse(Code::syntax, span,
                   say("A bytes literal holds only ASCII characters. Use escapes for the others."));
        }
        const char next = at + 1 < body.size() ? body[at + 1] : '{';
        if (letter == '\\' && !raw && next != '{' && next != '}') {
            at += append_escape(text, body.substr(at + 1), is_bytes, span);
        } else {
            text += letter;
            at += formatted && (letter == '{' || letter == '}') && next == letter ? 1 : 0;
        }
    }
    return text;
}

std::string describe_character(uint32_t code) {
    if (code <= ' ' || (code >= 0x7F && code <= 0xA0)) {
        return fmt::format("U+{:04X}", code);
    }
    std::string character;
    append_character(character, code);
    return fmt::format("`{}` (U+{:04X})", character, code);
}

}  // namespace warpglass::syntax
