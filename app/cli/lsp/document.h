// An editor's text. The protocol counts lines from 0 and characters in UTF-16 units; the compiler counts
// both from 1, and in code points.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/driver/json.h"

namespace warpglass::cli::lsp {

class Document {
public:
    explicit Document(std::string text = {});

    const std::string& text() const { return text_; }

    // With a range, or the whole text without.
    void apply(const Json& change);

    // From 0, without its end; empty past the last.
    std::string_view line(int index) const;

    // A position past the end of its line means that end.
    size_t byte_in_line(const Json& position) const;
    Json position_of_byte(int line_index, size_t byte) const;

    // As the compiler counts: a line and a column.
    std::pair<int, int> place_of(const Json& position) const;

    // A span that is nowhere gives the start.
    Json range_of(const Span& span) const;
    Json edit_of(const TextEdit& edit) const;

private:
    void find_lines();
    size_t offset_of(const Json& position) const;
    Json position_of(int line, int column) const;

    std::string text_;
    std::vector<size_t> starts_;
};

}  // namespace warpglass::cli::lsp
