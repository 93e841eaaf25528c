// The variant that a statement holds. Copying and destroying one of so many kinds is a lot of code, so
// node.cpp compiles it once for every file.
#pragma once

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

}  // namespace warpglass
