#include "core/layout/warp_values.h"

namespace warpglass {

LaneMask LaneValues::lanes_that_may_be(bool truth) const {
    LaneMask lanes = ~known;
    for (int lane = 0; lane < warp_size; ++lane) {
        lanes |= static_cast<LaneMask>((values[lane] != 0) == truth) << lane;
    }
    return lanes;
}

LaneValues uniform_values(std::optional<Bits> value) {
    LaneValues result{.known = value ? ~LaneMask{0} : 0};
    result.values.fill(static_cast<int64_t>(value.value_or(0)));
    return result;
}

LaneValues WarpValues::evaluate(const Expr& expr, LaneMask lanes) const {
    int lane = 0;
    bool varies = false;
    const VariableValues value_of = [&](const Variable& variable) -> std::optional<Bits> {
        const auto found = bound_.find(&variable);
        if (found == bound_.end()) {
            return std::nullopt;
        }
        varies = varies || found->second.varies;
        if (!has_lane(found->second.known, lane)) {
            return std::nullopt;
        }
        return static_cast<Bits>(found->second.values[lane]);
    };
    LaneValues result;
    for (; lane < warp_size; ++lane) {
        if (!has_lane(lanes, lane)) {
            continue;
        }
        const std::optional<Bits> value = warpglass::evaluate(expr, value_of);
        if (!varies) {
            return uniform_values(value);
        }
        result.values[lane] = static_cast<int64_t>(value.value_or(0));
        result.known |= static_cast<LaneMask>(value.has_value()) << lane;
    }
    result.varies = true;
    return result;
}

}  // namespace warpglass
