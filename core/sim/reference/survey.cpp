#include "core/sim/reference/survey.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/ir/tile_walk.h"
#include "core/sim/reference/control_flow.h"
#include "core/sim/reference/grid.h"
#include "core/support/diagnostic.h"

namespace warpglass::reference {
namespace {

constexpr size_t most_ragged_blocks = 4;

// Keeps the gemms, turns every access to a written tensor into a store of zero, and keeps whatever the
// addresses of those stores, and the way to either, depend on.
class Slicer {
public:
    explicit Slicer(const Device& device) : device_(device) {}

    // Nothing if the addresses depend on the kernel's own results.
    std::optional<tile::Block> slice_fully(const tile::Block& body) {
        tile::Block sliced;
        size_t known = 0;
        do {
            known = needed_.size();
            sliced = slice(body);
        } while (needed_.size() != known);
        return needs_results_ ? std::nullopt : std::optional(std::move(sliced));
    }

private:
    bool is_output(const BufferRef& buffer) const {
        return buffer->scope == Scope::global && device_.usages.at(storage_of(buffer).get()).written;
    }

    void need(const BufferRef& buffer) {
        needed_.insert(storage_of(buffer).get());
        needs_results_ = needs_results_ || is_output(buffer);
        needs_barriers_ = needs_barriers_ || buffer->scope == Scope::shared;
    }

    void need(const Expr& expr) {
        for_each_node(expr, [&](const Expr& node) {
            if (node->kind == ExprKind::variable) {
                needed_.insert(node->variable.get());
            } else if (node->kind == ExprKind::load) {
                need(node->buffer);
            }
        });
    }

    bool gives_what_is_needed(const tile::Statement& statement) const {
        if (std::holds_alternative<tile::BarrierArrive>(statement.node) ||
            std::holds_alternative<tile::BarrierWait>(statement.node) ||
            std::holds_alternative<tile::NamedBarrier>(statement.node)) {
            return needs_barriers_;
        }
        return needed_.contains(variable_bound_by(statement).get()) ||
               std::ranges::any_of(tile::own_accesses(statement), [&](const tile::Access& access) {
                   return access.writes && needed_.contains(storage_of(access.buffer).get());
               });
    }

    bool matters(const tile::Statement& statement) const {
        const auto in_block = [&](const tile::Block* block) {
            return std::ranges::any_of(*block, [&](const tile::Statement& child) { return matters(child); });
        };
        return std::holds_alternative<tile::Gemm>(statement.node) || gives_what_is_needed(statement) ||
               std::ranges::any_of(tile::own_accesses(statement),
                                   [&](const tile::Access& access) { return is_output(access.buffer); }) ||
               std::ranges::any_of(tile::child_blocks(statement), in_block);
    }

    tile::Statement kept_whole(tile::Statement statement) {
        needs_results_ = needs_results_ || std::holds_alternative<tile::Gemm>(statement.node);
        tile::for_each_expr(std::as_const(statement), [&](const Expr& expr) { need(expr); });
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (access.reads) {
                need(access.buffer);
            }
        }
        for (tile::Block* child : tile::child_blocks(statement)) {
            *child = slice(*child);
        }
        return statement;
    }

    void add_touches(tile::Statement statement, tile::Block& sliced) {
        // The access at a region's origin, which `own_accesses` lists, lies within the region.
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (is_output(access.buffer)) {
                std::ranges::for_each(access.indices, [&](const Expr& index) { need(index); });
                sliced.push_back(
                    {tile::Store{access.buffer, access.indices, constant(0, access.buffer->dtype)},
                     statement.span});
            }
        }
        tile::for_each_region(statement, [&](const tile::Region& region) {
            if (is_output(region.buffer)) {
                sliced.push_back({tile::Fill{region, constant(0, region.buffer->dtype)}, statement.span});
            }
        });
        if (auto* gemm = std::get_if<tile::Gemm>(&statement.node)) {
            if (gemm->barrier && needs_barriers_) {
                need(gemm->barrier->index);
            } else {
                gemm->barrier.reset();
            }
            sliced.push_back(std::move(statement));
        }
    }

    tile::Block slice(const tile::Block& block) {
        tile::Block sliced;
        for (const tile::Statement& statement : block) {
            const bool leaves = breaks_out(statement);
            if (!leaves && !matters(statement)) {
                continue;
            }
            if (leaves || gives_what_is_needed(statement) || !tile::child_blocks(statement).empty()) {
                sliced.push_back(kept_whole(statement));
            } else {
                add_touches(statement, sliced);
            }
        }
        return sliced;
    }

    const Device& device_;
    std::set<const void*> needed_;  // variables, and buffers that own memory
    bool needs_results_ = false;
    bool needs_barriers_ = false;
};

// A bit for each element that some block has touched.
class Claims {
public:
    explicit Claims(const Device& device) : device_(device) {}

    // Returns the tensor in which an earlier block touched one of the same elements, if there is one.
    const Buffer* claim(const std::vector<Touch>& touches) {
        const Buffer* contested = nullptr;
        for (const Touch& touch : touches) {
            for_each_word(touch, [&](uint64_t& word, uint64_t mask) {
                contested = (word & mask) != 0 ? touch.tensor : contested;
            });
        }
        for (const Touch& touch : touches) {
            for_each_word(touch, [](uint64_t& word, uint64_t mask) { word |= mask; });
        }
        return contested;
    }

private:
    template <typename Visit>
    void for_each_word(const Touch& touch, Visit visit) {
        const int cell_bits = device_.usages.at(touch.tensor).narrowest_bits;
        const int64_t end = (touch.first_bit + touch.bit_count) / cell_bits;
        std::vector<uint64_t>& words = words_[touch.tensor];
        words.resize(std::max<size_t>(words.size(), ceil_div(end, 64)));
        for (int64_t cell = touch.first_bit / cell_bits; cell < end; cell = round_up(cell + 1, 64)) {
            const int64_t count = std::min(end - cell, 64 - (cell % 64));
            visit(words[cell / 64], (~uint64_t{0} >> (64 - count)) << (cell % 64));
        }
    }

    const Device& device_;
    std::map<const Buffer*, std::vector<uint64_t>> words_;
};

Survey survey_slice(const Device& device, const tile::Kernel& sliced) {
    Survey result;
    Claims claims(device);
    std::map<int64_t, int64_t> first_block_by_bits;
    const auto finished = [&](int64_t block, const Tally& tally) {
        result.flops += tally.flops;
        if (const Buffer* contested = claims.claim(tally.touches);
            contested != nullptr && !result.dependence) {
            result.dependence = say("more than one block touches the same element of `{0}`", contested->name);
        }
        int64_t bits = 0;
        for (const Touch& touch : tally.touches) {
            bits += touch.bit_count;
        }
        int64_t& first = first_block_by_bits.try_emplace(bits, block).first->second;
        first = std::min(first, block);
    };
    run_blocks(device, sliced,
               {.count = Grid(sliced, device.scalars).blocks(),
                .block_at = std::identity(),
                .finished = finished,
                .in_parallel = true,
                .activity = say("Checking that the blocks are independent")});
    for (const auto& [bits, block] : first_block_by_bits) {
        if (block != 0 && result.ragged_blocks.size() < most_ragged_blocks) {
            result.ragged_blocks.push_back(block);
        }
    }
    return result;
}

}  // namespace

Survey survey(Device& device, const tile::Kernel& kernel) {
    std::optional<tile::Block> body = Slicer(device).slice_fully(kernel.body);
    if (!body) {
        return {.dependence = say("where a block writes depends on what the kernel computes")};
    }
    tile::Kernel sliced = kernel;
    sliced.body = std::move(*body);
    Survey result;
    device.surveying = true;
    try {
        result = survey_slice(device, sliced);
    } catch (const UserError&) {
        result = {.dependence = say("a block meets a fault")};
    }
    device.surveying = false;
    return result;
}

}  // namespace warpglass::reference
