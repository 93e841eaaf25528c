// Places in the user's file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpglass {

// A place in a module that the file imports.
struct ImportedSpan {
    uint32_t file = 0;  // from `number_of_file`; 0 is "none"
    int line = 0;
    int column = 0;
    int end_line = 0;
    int end_column = 0;

    bool operator==(const ImportedSpan&) const = default;
};

// Lines and columns count from 1, columns in code points; the end is exclusive. Line 0 is "nowhere".
struct Span {
    int line = 0;
    int column = 0;
    int end_line = 0;
    int end_column = 0;
    ImportedSpan imported;  // if there is one, the rest is the call in this file that leads there

    bool operator==(const Span&) const = default;
};

// The same in every process, so that a span can travel to a worker and back.
uint32_t number_of_file(const std::string& path);

struct FileSpan {
    std::string path;
    Span span;
};

std::optional<FileSpan> imported_place(const Span& span);

// Where a compile-time value came from, so that a message can name it and a fix can change it.
struct Origin {
    std::string parameter;        // a parameter that holds exactly this value, or empty
    std::optional<Span> literal;  // else the literal that spells it, if there is one
};

}  // namespace warpglass
