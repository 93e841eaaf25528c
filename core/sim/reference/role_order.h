// Roles run side by side, but one that touches what an earlier one writes, or writes what it touches, starts
// after it. Only two roles that both use the author's barriers are left to those.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass::reference {

class RoleOrder {
public:
    explicit RoleOrder(const tile::Kernel& kernel) { find_signalling(kernel.body, nullptr); }

    bool must_follow(const tile::Role& later, const tile::Role& earlier);

private:
    void find_signalling(const tile::Block& block, const tile::Role* role);
    bool signals(const tile::Role& role) const;

    std::vector<ThreadRange> signalling_;
    std::map<std::pair<const tile::Role*, const tile::Role*>, bool> answers_;
};

}  // namespace warpglass::reference
