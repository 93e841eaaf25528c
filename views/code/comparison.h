// What differs between a pinned compile and the current one.
#pragma once

#include <vector>

#include "views/code/listing.h"
#include "views/session/session.h"

namespace warpglass::views {

struct Side {
    Outcome outcome;
    MachineCodePtr cubin;  // null while it is being made
};

struct ComparedValue {
    QString title;
    QString pinned;  // empty where it is not known
    QString current;
};

// The target, the parameters that differ, the first kernel's resources, the verdict and the time.
std::vector<ComparedValue> compareValues(const Side& pinned, const Side& current);

// How the times compare, or what it would take to know.
QString compareTimes(const Outcome& pinned, const Outcome& current);

// A line for each written tensor. It reads all their values, so it is not for the UI thread.
QString compareResults(const Outcome& pinned, const Outcome& current);

// Each operation, with its instructions below it. It holds no line numbers, which any edit would shift.
Listing pathListing(const Report& report);

}  // namespace warpglass::views
