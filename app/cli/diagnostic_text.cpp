#include "app/cli/diagnostic_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "app/cli/files.h"
#include "core/syntax/source.h"
#include "core/types/dtype.h"

namespace warpglass::cli {
namespace {

constexpr size_t longest_line_characters = 160;
constexpr std::array severity_inks{Ink::red, Ink::yellow, Ink::cyan};

size_t start_of_line(std::string_view source, int line) {
    size_t start = 0;
    for (int passed = 1; passed < line && start < source.size(); ++passed) {
        start = std::min(source.find('\n', start), source.size() - 1) + 1;
    }
    return start;
}

// Where a column, counted in code points from 1, starts; the end of the line if it has fewer.
size_t offset_of(std::string_view line, size_t column) {
    for (size_t at = 0; at < line.size(); ++at) {
        const bool continues = (static_cast<unsigned char>(line[at]) & 0xC0) == 0x80;
        if (!continues && column-- <= 1) {
            return at;
        }
    }
    return line.size();
}

std::string_view line_of(std::string_view source, int line) {
    const std::string_view rest = source.substr(start_of_line(source, line));
    return rest.substr(0, rest.find('\n'));
}

std::string without_tabs(std::string_view text) {
    std::string shown;
    for (const char letter : text) {
        shown += letter == '\t' ? std::string(4, ' ') : std::string(1, letter);
    }
    return shown;
}

std::string gutter(std::string_view label, const Painter& paint) {
    return paint(fmt::format("{:>5} | ", label), Ink::faint);
}

// A very long line is cut to the part around the span's start.
std::string excerpt(std::string_view source, const Span& span, const Painter& paint) {
    const std::string_view line = line_of(source, span.line);
    const auto column = static_cast<size_t>(std::max(span.column, 1));
    const size_t first_column = column > longest_line_characters - 20 ? column - 40 : 1;
    const size_t first = offset_of(line, first_column);
    const size_t last = offset_of(line, first_column + longest_line_characters);
    const size_t start = offset_of(line, column);
    const size_t span_end = span.end_line > span.line ? last : offset_of(line, std::max(span.end_column, 1));
    const size_t end = std::clamp(span_end, start, last);

    const std::string before =
        paint((first > 0 ? "..." : "") + without_tabs(line.substr(first, start - first)));
    const std::string marked = paint(without_tabs(line.substr(start, end - start)));
    const std::string after =
        paint(without_tabs(line.substr(end, last - end)) + (last < line.size() ? "..." : ""));
    const std::string caret = "^" + std::string(std::max<size_t>(width_of(marked), 1) - 1, '~');
    return gutter(std::to_string(span.line), paint) + before + marked + after + '\n' + gutter("", paint) +
           std::string(width_of(before), ' ') + paint(caret, Ink::green) + '\n';
}

size_t position_of(std::string_view source, int line, int column) {
    return start_of_line(source, line) + offset_of(line_of(source, line), column);
}

// The lines that these edits touch, as they would be after all of them. The edits are in the source's order.
std::string edit_preview(std::string_view source, std::span<const TextEdit> edits, const Painter& paint) {
    const int first_line = edits.front().span.line;
    size_t copied = start_of_line(source, first_line);
    std::string changed;
    for (const auto& [span, replacement] : edits) {
        const size_t start = std::max(copied, position_of(source, span.line, span.column));
        changed.append(source.substr(copied, start - copied)).append(replacement);
        copied = std::max(start, position_of(source, span.end_line, span.end_column));
    }
    changed += line_of(source.substr(copied), 1);
    std::string text;
    for (std::string_view rest = changed; !rest.empty();) {
        const std::string_view line = line_of(rest, 1);
        text += gutter(text.empty() ? std::to_string(first_line) : "+", paint) +
                paint(without_tabs(line.substr(0, offset_of(line, longest_line_characters))), Ink::cyan) +
                '\n';
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
    return text;
}

// As a shell needs it. A string of one word needs no quotes of Python's.
std::string set_option(const std::string& name, std::string value) {
    const auto is_plain = [](std::string_view word) {
        return !word.empty() && std::all_of(word.begin(), word.end(), [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '-';
        });
    };
    if (value.size() > 2 && find_dtype(value.substr(1, value.size() - 2))) {
        value = value.substr(1, value.size() - 2);
    }
    if (is_plain(value)) {
        return fmt::format("--set {}={}", name, value);
    }
    std::string quoted;
    for (const char letter : value) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return fmt::format("--set '{}={}'", name, quoted);
}

std::string fix_text(const Fix& fix, std::string_view source, const Painter& paint) {
    std::string text = "  " + paint("fix:", Ink::green) + " " + paint(render(fix.title));
    std::vector<std::string> options;
    for (const auto& [name, value] : fix.set) {
        options.push_back(set_option(name, value));
    }
    text += (options.empty() ? "" : "  " + paint("(" + join(options, " ") + ")", Ink::cyan)) + '\n';
    std::vector<TextEdit> edits = fix.edits;
    std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& one, const TextEdit& other) {
        return std::pair(one.span.line, one.span.column) < std::pair(other.span.line, other.span.column);
    });
    for (size_t first = 0, next = 1; next <= edits.size(); ++next) {
        if (next == edits.size() || edits[next].span.line > edits[next - 1].span.end_line) {
            text += edit_preview(source, std::span(edits).subspan(first, next - first), paint);
            first = next;
        }
    }
    return text;
}

std::string place_text(std::string_view file, const Span& span) {
    return span.line > 0 ? fmt::format("{}:{}:{}:", file, span.line, span.column) : fmt::format("{}:", file);
}

std::string text_of_module(const std::string& path) {
    try {
        return decode_source(read_source(path)).text;
    } catch (const UserError&) {
        return "";  // it has changed since it was compiled
    }
}

}  // namespace

std::string diagnostic_text(const Diagnostic& diagnostic, std::string_view file, std::string_view source,
                            const Painter& paint) {
    const Span& span = diagnostic.span;
    const std::optional<FileSpan> imported = imported_place(span);
    const std::string place = imported ? place_text(imported->path, imported->span) : place_text(file, span);
    const Ink ink = severity_inks.at(static_cast<size_t>(diagnostic.severity));
    std::string message = render(diagnostic.message);
    // What follows the first line is a log or a listing.
    const size_t first_end = std::min(message.find('\n'), message.size());
    std::string text = fmt::format("{} {} {} {}{}\n", paint(place, Ink::bold),
                                   paint(fmt::format("{}:", name_of(diagnostic.severity)), ink),
                                   paint(message.substr(0, first_end), Ink::bold),
                                   paint(fmt::format("[{}]", name_of(diagnostic.code)), Ink::faint),
                                   paint(message.substr(first_end)));
    if (imported) {
        text += excerpt(text_of_module(imported->path), imported->span, paint);
        text += fmt::format("{} {} {}\n", paint(place_text(file, span), Ink::bold), paint("note:", Ink::cyan),
                            paint(render(reached_from_here())));
    }
    if (span.line > 0 && !source.empty()) {
        text += excerpt(source, span, paint);
    }
    // The others of a deadlock have notes of their own.
    for (const auto& [other, what] :
         diagnostic.code == Code::deadlock ? std::vector<Related>() : diagnostic.related) {
        text += fmt::format("{} {} {}\n", paint(place_text(file, other), Ink::bold),
                            paint("note:", Ink::cyan), paint(render(what)));
    }
    for (const Fix& fix : diagnostic.fixes) {
        text += fix_text(fix, source, paint);
    }
    return text;
}

std::string tally_text(const std::vector<Diagnostic>& diagnostics) {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::error, Severity::warning}) {
        const auto count = std::count_if(diagnostics.begin(), diagnostics.end(),
                                         [&](const Diagnostic& found) { return found.severity == severity; });
        if (count > 0) {
            parts.push_back(counted(count, name_of(severity)));
        }
    }
    return join(parts);
}

}  // namespace warpglass::cli
