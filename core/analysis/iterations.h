// What the iterations of a loop touch, and what one leaves for the next.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/analysis/uniformity.h"
#include "core/ir/tile_walk.h"

namespace warpglass {

// Names, and the values that they stand for. A chain of names can double a value at each link, so a large one
// stays a name.
class Definitions {
public:
    // Anything but a Let is passed over.
    void add(const tile::Statement& statement);
    Expr written_out(const Expr& expr) const;

private:
    std::map<Var, Expr> values_;
};

bool depends_on_any(const Expr& expr, const std::vector<Var>& variables);
// All that the block binds, at any depth.
std::vector<Var> variables_bound_in(const tile::Block& block);
// Whether it reads only tensors that the kernel does not write.
bool reads_only_inputs(const Expr& expr, const std::set<BufferRef>& written_tensors);

// Whether the statement gives every element a value, whatever the buffer held.
bool overwrites(const tile::Statement& statement, const BufferRef& buffer);
// Whether the block may depend on what the buffer held before it.
bool needs_old_values(const tile::Block& block, const BufferRef& buffer);

// Those that the kernel writes, and those that may overlap one of them.
std::set<BufferRef> changing_tensors(const tile::Kernel& kernel);

// Implies that the condition is `wanted` in every iteration. Null unless it only rises or falls with each
// index.
Expr in_every_iteration(const tile::Parallel& loop, const Expr& condition, bool wanted);

// The box that a loop walks, where each of its variables steps along an axis of its own.
struct WalkedBox {
    tile::Region region;
    std::vector<int> order;  // the loop's variables, by their axes
};
std::optional<WalkedBox> box_of(const Uniformity& uniformity, const tile::Parallel& loop,
                                const tile::Access& access);

}  // namespace warpglass
