// The names of the rules that can be switched off, as `--without` takes them.
#pragma once

#include <array>
#include <string_view>

#include "core/lower/decisions.h"

namespace warpglass {

struct RuleName {
    std::string_view name;
    bool Rules::* is_on;
};

inline constexpr std::array rule_names{RuleName{"byte-ownership", &Rules::byte_ownership},
                                       RuleName{"barriers", &Rules::barriers},
                                       RuleName{"swizzle", &Rules::swizzle},
                                       RuleName{"producer", &Rules::producer},
                                       RuleName{"persistent", &Rules::persistent},
                                       RuleName{"tile-order", &Rules::tile_order},
                                       RuleName{"multicast", &Rules::multicast},
                                       RuleName{"tensor-store", &Rules::tensor_store},
                                       RuleName{"overlap", &Rules::overlap},
                                       RuleName{"mask-dropping", &Rules::mask_dropping},
                                       RuleName{"quick-exponents", &Rules::quick_exponents},
                                       RuleName{"early-launch", &Rules::early_launch}};

}  // namespace warpglass
