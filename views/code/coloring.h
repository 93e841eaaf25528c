// Syntax colours from warpglass-highlighter, as the theme's tokens.
#pragma once

#include <vector>

#include "views/code/helper_program.h"
#include "views/code/listing.h"
#include "views/theme/theme.h"

namespace warpglass::views {

struct StyleRun {
    int column = 0;
    int length = 0;
    Token token = Token::Text;
    bool strong = false;

    bool operator==(const StyleRun&) const = default;
};

using RowStyles = std::vector<StyleRun>;

struct Coloring {
    std::vector<RowStyles> rows;  // one for each of the listing's
    QString problem;
};

// Blocks: call it off the UI thread.
Coloring colorListing(const Listing& listing, const HelperProgram& highlighter,
                      const Progress& progress = {});

}  // namespace warpglass::views
