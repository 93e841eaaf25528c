#include "core/ir/node.h"

#include "core/ir/thread.h"

namespace warpglass {

template <typename Kinds>
NodeOf<Kinds>::NodeOf() = default;
template <typename Kinds>
NodeOf<Kinds>::NodeOf(const NodeOf& other) = default;
template <typename Kinds>
NodeOf<Kinds>::NodeOf(NodeOf&& other) noexcept = default;
template <typename Kinds>
NodeOf<Kinds>& NodeOf<Kinds>::operator=(const NodeOf& other) = default;
template <typename Kinds>
NodeOf<Kinds>& NodeOf<Kinds>::operator=(NodeOf&& other) noexcept = default;
template <typename Kinds>
NodeOf<Kinds>::~NodeOf() = default;

template struct NodeOf<tile::Kinds>;
template struct NodeOf<thread::Kinds>;

}  // namespace warpglass
