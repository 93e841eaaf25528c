// Which values and branches are the same for all the threads that run them. Barriers and collective
// statements may only stand where control flow is uniform.
#pragma once

#include <set>

#include "core/ir/tile.h"

namespace warpglass {

class Uniformity {
public:
    Uniformity() = default;
    explicit Uniformity(const tile::Kernel& kernel);

    bool is_uniform(const Expr& expr) const;

    // For an If or a loop: whether threads may take different ways through it.
    bool diverges(const tile::Statement& statement) const;

private:
    void scan(const tile::Block& block, bool divergent);
    bool breaks_apart(const tile::Block& loop_body, bool divergent) const;

    std::set<const void*> varying_;  // variables and local buffers
};

}  // namespace warpglass
