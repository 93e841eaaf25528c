// The standard streams, and text for people: colour, widths, tables and a progress line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/progress.h"

namespace warpglass::cli {

enum class Ink : uint8_t { plain, bold, faint, red, green, yellow, cyan };

struct Painter {
    bool coloured = false;

    // Control characters in the text are replaced, so that a file cannot command the terminal.
    std::string operator()(std::string_view text, Ink ink = Ink::plain) const;
};

// Colour is for terminals. NO_COLOR turns it off, and CLICOLOR_FORCE on.
Painter output_painter();
Painter error_painter();
bool output_is_terminal();

// A reader that has gone is no error. Any other failure is a `usage` UserError.
void print_output(std::string_view text);
void print_error(std::string_view text);

// In a terminal's columns. Colour takes none.
size_t width_of(std::string_view text);

using Row = std::vector<std::string>;

// Pads each column to its widest cell; a row's last cell does not count. `right_aligned` has a bit for each.
std::string table(const std::vector<Row>& rows, uint32_t right_aligned = 0);

// "1 block", "2 blocks"
std::string counted(int64_t count, std::string_view noun);

// "12.3 us"
std::string duration_text(double seconds);

// Once work has taken a while, shows it on one line of standard error, if that is a terminal. Printing
// anything else clears the line.
Progress progress_line();

}  // namespace warpglass::cli
