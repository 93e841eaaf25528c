#include "app/cli/parameter_comment.h"

#include <algorithm>

#include "core/eval/kernels/comment_entries.h"
#include "core/support/source_edits.h"
#include "core/syntax/parser.h"
#include "core/syntax/source.h"
#include "core/syntax/utf8.h"

namespace warpglass::cli {
namespace {

int width_in_code_points(std::string_view text) {
    return static_cast<int>(text.size()) -
           static_cast<int>(std::ranges::count_if(text, syntax::continues_character));
}

// `part` is a view into the comment's text.
Span span_of(const syntax::Comment& comment, std::string_view part) {
    const int column =
        comment.span.column +
        width_in_code_points(
            std::string_view(comment.text).substr(0, static_cast<size_t>(part.data() - comment.text.data())));
    return {comment.span.line, column, comment.span.line, column + width_in_code_points(part)};
}

// Blanks and commas end an entry, unless they are in brackets.
std::string as_entry_value(const std::string& value) {
    return eval::split_entries(value).size() > 1 ? "(" + value + ")" : value;
}

std::string entries_text(const Settings& settings) {
    std::string text;
    for (const auto& [name, value] : settings) {
        text += " " + name + "=" + as_entry_value(value);
    }
    return text;
}

// A first line that names the interpreter, or a second that names the encoding, must stay where it is.
TextEdit new_comment(const std::string& text, const syntax::Tree& tree, const Settings& settings) {
    int line = 1;
    for (const syntax::Comment& comment : tree.comments) {
        const bool stands_alone = comment.span.column == 1;
        line += stands_alone && comment.span.line == line ? 1 : 0;
        line = line == 1 && stands_alone && comment.span.line == 2 && text.starts_with('\n') ? 3 : line;
    }
    const std::vector<const syntax::Node*>& statements = tree.statements;
    if (statements.size() > 1 && statements[0]->kind == syntax::NodeKind::expression &&
        (*statements[0])[0].kind == syntax::NodeKind::string &&
        statements[1]->span.line > statements[0]->span.end_line) {
        line = statements[0]->span.end_line + 1;
    }
    return {{line, 1, line, 1}, "# warpglass:" + entries_text(settings) + "\n"};
}

std::vector<std::string_view> line_ends_of(std::string_view bytes) {
    std::vector<std::string_view> ends;
    for (size_t at = bytes.find_first_of("\r\n"); at != std::string_view::npos;
         at = bytes.find_first_of("\r\n", at + ends.back().size())) {
        ends.push_back(bytes.substr(at, bytes.substr(at).starts_with("\r\n") ? 2 : 1));
    }
    return ends;
}

}  // namespace

std::vector<TextEdit> comment_edits(const std::string& text, const Settings& settings) {
    const std::unique_ptr<syntax::Tree> tree = syntax::parse_file(text);
    std::vector<TextEdit> edits;
    Settings unplaced = settings;
    std::optional<Span> end_of_first;
    for (const syntax::Comment& comment : tree->comments) {
        const auto entries = eval::comment_entries(comment.text);
        if (!entries) {
            continue;
        }
        const std::string_view trimmed(comment.text.data(), comment.text.find_last_not_of(" \t") + 1);
        end_of_first = end_of_first.value_or(span_of(comment, trimmed.substr(trimmed.size())));
        for (const std::string_view entry : *entries) {
            const size_t sign = std::min(entry.find('='), entry.size() - 1);
            const auto found = unplaced.find(std::string(entry.substr(0, sign)));
            if (found != unplaced.end() && sign + 1 < entry.size()) {
                edits.push_back({span_of(comment, entry.substr(sign + 1)), as_entry_value(found->second)});
                unplaced.erase(found);
            }
        }
    }
    if (unplaced.empty()) {
        return edits;
    }
    if (!end_of_first) {
        return {new_comment(text, *tree, unplaced)};
    }
    edits.push_back({*end_of_first, entries_text(unplaced)});
    return edits;
}

std::vector<TextEdit> edits_of(const Fix& fix, const std::string& text) {
    std::vector<TextEdit> edits = fix.set.empty() ? std::vector<TextEdit>() : comment_edits(text, fix.set);
    edits.insert(edits.end(), fix.edits.begin(), fix.edits.end());
    return edits;
}

std::string with_commented(const std::string& bytes, const Settings& settings) {
    SourceText source = decode_source(bytes);
    const std::vector<TextEdit> edits = comment_edits(source.text, settings);
    std::vector<std::string_view> ends = line_ends_of(bytes);
    for (const TextEdit& edit : edits) {
        if (edit.text.ends_with('\n')) {
            const std::string_view usual = ends.empty() ? "\n" : ends[0];
            ends.insert(ends.begin() + std::min<ptrdiff_t>(edit.span.line - 1, std::ssize(ends)), usual);
        }
    }
    source.format.line_end = LineEnd::lf;
    std::string result;
    size_t line = 0;
    for (const char byte : encode_source(with_edits(source.text, edits), source.format)) {
        result += byte == '\n' && line < ends.size() ? ends[line++] : std::string_view(&byte, 1);
    }
    return result;
}

}  // namespace warpglass::cli
