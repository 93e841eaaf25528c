#include "core/lower/schedule/tile_work.h"

#include <algorithm>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass {
namespace {

bool any_depends_on(const std::vector<Expr>& exprs, const Var& index) {
    return std::ranges::any_of(exprs, [&](const Expr& expr) { return depends_on(expr, index); });
}

}  // namespace

TileWork::TileWork(const tile::Kernel& kernel) : kernel_(kernel) {
    if (const tile::WarpRoles* roles = tile::roles_of(kernel)) {
        walk(roles->producer, integer(1));
    }
}

bool TileWork::is_common(const BufferRef& load, size_t axis) const {
    return repeated_.contains(load) && !any_depends_on(repeated_.at(load), kernel_.block_indices[axis]);
}

int64_t TileWork::common_bytes(std::optional<size_t> axis) const {
    int64_t bytes = 0;
    for (const auto& [load, offsets] : repeated_) {
        bytes += !axis || is_common(load, *axis) ? size_bytes(*kernel_.storage.at(load).memory) : 0;
    }
    return bytes;
}

bool TileWork::control_varies_with(size_t axis) const {
    return any_depends_on(controls_, kernel_.block_indices[axis]);
}

bool TileWork::is_equal_everywhere() const {
    return !loads_->reads_memory && std::ranges::none_of(kernel_.block_indices, [&](const Var& index) {
        return depends_on(loads_, index);
    });
}

std::vector<int64_t> TileWork::along_x() const {
    std::vector<int64_t> work;
    const int64_t tiles = as_integer(kernel_.grid[0]).value_or(0);
    for (int64_t x = 0; x < tiles && tiles <= most_weighed_tiles; ++x) {
        const std::optional<Bits> loads = evaluate(loads_, [&](const Variable& variable) {
            return &variable == kernel_.block_indices[0].get() ? std::optional<Bits>(x) : std::nullopt;
        });
        if (!loads) {
            return {};
        }
        work.push_back(static_cast<int64_t>(*loads));
    }
    return work;
}

Expr TileWork::written_out(const Expr& expr) const {
    return rewrite(expr, [&](const Expr& node) {
        const auto found = values_.find(node->variable);
        return found == values_.end() ? node : found->second;
    });
}

// A chain of names can double a value at each link. Past this size only what it depends on is kept.
Expr TileWork::abridged(const Expr& value) const {
    constexpr int largest = 256;
    if (value->size <= largest) {
        return value;
    }
    Expr sum = use(make_variable("unknown", DType::int64));
    for (const Var& index : kernel_.block_indices) {
        sum = value->reads_memory || depends_on(value, index) ? sum + use(index) : sum;
    }
    return cast(sum, value->dtype);
}

void TileWork::walk(const tile::Block& block, const Expr& times) {
    for (const tile::Statement& statement : block) {
        if (const auto* let = std::get_if<tile::Let>(&statement.node)) {
            values_[let->variable] = abridged(written_out(let->value));
        } else if (const auto* loop = std::get_if<tile::For>(&statement.node)) {
            const Expr start = written_out(loop->start);
            const Expr length = controls_.emplace_back(simplify(written_out(loop->stop) - start));
            values_[loop->variable] =
                cast(start + use(make_index("trip", max_dynamic_size)), loop->variable->dtype);
            const Expr trips =
                (length * (loop->step > 0 ? 1 : -1) + (std::abs(loop->step) - 1)) / std::abs(loop->step);
            walk(loop->body, times * binary(Op::maximum, trips, integer(0)));
        } else if (const auto* branch = std::get_if<tile::If>(&statement.node)) {
            const Expr taken = cast(controls_.emplace_back(written_out(branch->condition)), DType::int32);
            walk(branch->then_body, times * taken);
            walk(branch->else_body, times * (integer(1) - taken));
        } else if (const auto* load = std::get_if<tile::AsyncCopy>(&statement.node)) {
            loads_ = loads_ + times;
            for (const Expr& offset : is_constant(times, 1) ? std::vector<Expr>{} : load->source.offsets) {
                repeated_[load->target.buffer].push_back(written_out(offset));
            }
        }
    }
}

}  // namespace warpglass
