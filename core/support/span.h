// Places in the user's file.
#pragma once

#include <optional>
#include <string>

namespace warpglass {

// Lines and columns count from 1, columns in code points; the end is exclusive. Line 0 is "nowhere".
struct Span {
    int line = 0;
    int column = 0;
    int end_line = 0;
    int end_column = 0;

    bool operator==(const Span&) const = default;
};

// Where a compile-time value came from, so that a message can name it and a fix can change it.
struct Origin {
    std::string parameter;        // a parameter that holds exactly this value, or empty
    std::optional<Span> literal;  // else the literal that spells it, if there is one
};

}  // namespace warpglass
