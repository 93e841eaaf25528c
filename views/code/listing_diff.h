// The difference between two listings, as a listing.
#pragma once

#include "views/code/listing.h"

namespace warpglass::views {

// Every row of both, marked. Removed rows lose their lines, which refer to another compile.
Listing diffListings(const Listing& before, const Listing& after);

// Folds unchanged rows that are further than `context` from any change into gaps.
Listing foldUnchanged(const Listing& diff, int context = 3);

int countRows(const Listing& diff, Change change);

// "12 added, 3 removed"
QString changeSummary(const Listing& diff);

}  // namespace warpglass::views
