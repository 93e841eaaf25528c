// How the producer's work changes from one tile of the grid to the next.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/ir/tile.h"

namespace warpglass {

// A load is named by the buffer that it fills, and an axis is one of the grid's.
class TileWork {
public:
    explicit TileWork(const tile::Kernel& kernel);

    // Whether a loop repeats the load, and neighbours along the axis both need it.
    bool is_common(const BufferRef& load, size_t axis) const;

    // Of such loads; with no axis, of all that a loop repeats.
    int64_t common_bytes(std::optional<size_t> axis) const;

    bool control_varies_with(size_t axis) const;
    bool is_equal_everywhere() const;

    // The loads of each tile along the first axis. Empty unless they follow from that index alone.
    std::vector<int64_t> along_x() const;

    static constexpr int64_t most_weighed_tiles = 1 << 16;

private:
    Expr written_out(const Expr& expr) const;
    Expr abridged(const Expr& value) const;
    void walk(const tile::Block& block, const Expr& times);

    const tile::Kernel& kernel_;
    std::map<Var, Expr> values_;
    std::map<BufferRef, std::vector<Expr>> repeated_;  // with their offsets
    std::vector<Expr> controls_;  // the loops' lengths and the conditions around the loads
    Expr loads_ = integer(0);
};

}  // namespace warpglass
