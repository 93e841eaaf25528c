// What the user has chosen to compile a file with. It belongs to the file, and is kept between starts.
#pragma once

#include <optional>
#include <string>

#include "core/isa/target.h"
#include "core/lower/decisions.h"

namespace warpglass::views {

struct Choices {
    std::string kernel;
    Settings settings;
    std::optional<Arch> arch;  // absent: this machine's GPU's, else the compiler's default
    Rules rules;
    std::string caller;  // the launcher that led here; it is not kept

    bool operator==(const Choices&) const = default;
};

}  // namespace warpglass::views
