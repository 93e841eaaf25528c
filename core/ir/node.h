// The variant that a statement holds. Copying and destroying one of so many kinds is a lot of code, so
// node.cpp compiles it once for every file.
#pragma once

#include <algorithm>
#include <array>
#include <variant>

namespace warpglass {

template <typename Kinds>
struct NodeOf : Kinds {
    using Kinds::Kinds;

    NodeOf();
    NodeOf(const NodeOf& other);
    NodeOf(NodeOf&& other) noexcept;
    NodeOf& operator=(const NodeOf& other);
    NodeOf& operator=(NodeOf&& other) noexcept;
    ~NodeOf();
};

template <typename Kind, typename Kinds>
inline constexpr int index_of_kind = -1;

template <typename Kind, typename... Kinds>
inline constexpr int index_of_kind<Kind, std::variant<Kinds...>> = [] {
    constexpr std::array matches{std::is_same_v<Kind, Kinds>...};
    return static_cast<int>(std::ranges::find(matches, true) - matches.begin());
}();

}  // namespace warpglass
