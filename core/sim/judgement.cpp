#include "core/sim/judgement.h"

#include <array>

namespace warpglass {

std::string_view name_of(Verdict verdict) {
    constexpr auto names = std::to_array<std::string_view>(
        {"exact", "within-tolerance", "order-dependent", "unjudged", "mismatch"});
    return names.at(static_cast<size_t>(verdict));
}

}  // namespace warpglass
