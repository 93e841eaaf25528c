// The names of the rules that can be switched off, as `--without` takes them.
#pragma once

#include <array>
#include <string_view>

#include "core/lower/decisions.h"

namespace warpglass {

struct RuleName {
    std::string_view name;
    bool Rules::* is_on;
    Message (*summary)() = nullptr;
    bool changes_only_speed = true;
};

inline constexpr std::array rule_names{
    RuleName{"byte-ownership", &Rules::byte_ownership,
             [] { return say("Gives each byte of narrow values one writer."); }, false},
    RuleName{"barriers", &Rules::barriers,
             [] { return say("Puts a barrier between accesses that conflict."); }, false},
    RuleName{"swizzle", &Rules::swizzle,
             [] { return say("Spreads the rows of a shared tile over the banks."); }},
    RuleName{"producer", &Rules::producer, [] { return say("Adds a warpgroup that only issues loads."); }},
    RuleName{"persistent", &Rules::persistent,
             [] { return say("Keeps blocks resident for one tile after another."); }},
    RuleName{"tile-order", &Rules::tile_order,
             [] { return say("Takes the tiles in an order that suits L2 and evens out the work."); }},
    RuleName{"multicast", &Rules::multicast, [] { return say("Loads a tile once for two blocks."); }},
    RuleName{"tensor-store", &Rules::tensor_store, [] { return say("Stores results by TMA."); }},
    RuleName{"overlap", &Rules::overlap,
             [] { return say("Keeps multiplies in flight while other work goes on."); }},
    RuleName{"mask-dropping", &Rules::mask_dropping,
             [] { return say("Skips a mask in tiles where it hides nothing."); }},
    RuleName{"quick-maths", &Rules::quick_maths,
             [] { return say("Fuses multiplies into sums, and computes exp2 in one instruction."); }},
    RuleName{"early-launch", &Rules::early_launch,
             [] { return say("Lets a kernel set itself up while the one before it ends (PDL)."); }},
};

}  // namespace warpglass
