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
    RuleName{"split-k", &Rules::split_k,
             [] { return say("Shares a long sum among blocks where the grid is small."); }},
    RuleName{"even-tiles", &Rules::even_tiles,
             [] { return say("Deals out tiles whose number comes from data to all multiprocessors."); }},
    RuleName{"loads-ahead", &Rules::loads_ahead,
             [] { return say("Loads scales and other small values with the stages of a pipeline."); }},
    RuleName{"packed-pairs", &Rules::packed_pairs,
             [] { return say("Converts and computes two narrow values in one instruction."); }},
    RuleName{"transposed-operands", &Rules::transposed_operands,
             [] { return say("Transposes an 8-bit operand on chip, so that wgmma can read it."); }},
    RuleName{"tensor-reduce", &Rules::tensor_reduce, [] { return say("Adds a tile to a tensor by TMA."); }},
    RuleName{"realigned-loads", &Rules::realigned_loads,
             [] { return say("Loads a row that starts off a boundary in aligned pieces."); }},
    RuleName{"bank-order", &Rules::bank_order,
             [] { return say("Orders a transposing loop so that lanes use different banks."); }},
    RuleName{"register-selects", &Rules::register_selects,
             [] { return say("Keeps in registers a small array whose row is picked at run time."); }},
    RuleName{"prefetch", &Rules::prefetch, [] { return say("Asks L2 for a serial loop's next values."); }},
    RuleName{
        "register-operands", &Rules::register_operands,
        [] { return say("Keeps in registers a shared tile that only passes from one gemm to the next."); }},
};

}  // namespace warpglass
