// Whether a kernel gets a producer warpgroup, and which loads it issues. The producer runs ahead of the
// author's threads, so it can take only a load whose place, and whose every enclosing loop and branch, follow
// from the block's indices and from tensors that the kernel does not write.
#include <algorithm>
#include <utility>

#include "core/ir/tile_walk.h"
#include "core/lower/addressing.h"
#include "core/lower/load_selection.h"
#include "core/lower/occupancy.h"

namespace warpglass {
namespace {

template <typename... Nodes>
bool holds_any(const tile::Block& block) {
    bool found = false;
    tile::for_each_statement(block, [&](const tile::Statement& statement) {
        found = found || (std::holds_alternative<Nodes>(statement.node) || ...);
    });
    return found;
}

bool touches(const tile::Statement& statement, const BufferRef& buffer) {
    const std::vector<tile::Access> own = tile::own_accesses(statement);
    const std::vector<const tile::Block*> children = tile::child_blocks(statement);
    return std::ranges::any_of(own, [&](const tile::Access& access) { return access.buffer == buffer; }) ||
           std::ranges::any_of(children,
                               [&](const tile::Block* child) { return tile::reads(*child, buffer); });
}

class FeedFinder {
public:
    explicit FeedFinder(const Lowering& lowering)
        : lowering_(lowering),
          accesses_(tile::all_accesses(lowering.source.body)),
          late_{lowering.source.thread_index} {}

    std::vector<Feed> find() && {
        walk(lowering_.source.body);
        return std::move(feeds_);
    }

private:
    bool is_known_ahead(const tile::Statement& statement) const {
        bool known = true;
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                const bool may_change =
                    node->buffer && (node->buffer->scope != Scope::global ||
                                     lowering_.written_tensors.contains(storage_of(node->buffer)));
                known = known && !late_.contains(node->variable) && !may_change;
            });
        });
        return known;
    }

    void walk(const tile::Block& block) {
        for (const tile::Statement& statement : block) {
            const auto& node = statement.node;
            const auto* loop = std::get_if<tile::For>(&node);
            const bool is_known = is_known_ahead(statement);
            if (const Var bound = tile::variable_bound_by(statement);
                bound && !(is_known && (loop != nullptr || std::holds_alternative<tile::Let>(node)))) {
                late_.insert(bound);
            }
            if (!is_known) {
                continue;
            }
            if (is_load(lowering_, statement)) {
                consider(statement, block);
            } else if (std::holds_alternative<tile::If>(node) ||
                       (loop != nullptr && !holds_any<tile::Break>(loop->body))) {
                for (const tile::Block* child : tile::child_blocks(statement)) {
                    walk(*child);
                }
            }
        }
    }

    // In every warp, since it is the wait for a wgmma that brings the lanes together.
    bool only_wgmma_reads(const tile::Block& block, const BufferRef& buffer) const {
        bool only = true;
        tile::for_each_statement(block, [&](const tile::Statement& statement) {
            const auto* gemm = std::get_if<tile::Gemm>(&statement.node);
            const bool is_operand = gemm != nullptr && lowering_.gemms.at(&statement).uses_wgmma() &&
                                    lowering_.gemms.at(&statement).threads == lowering_.whole_block() &&
                                    (gemm->a.buffer == buffer || gemm->b.buffer == buffer);
            for (const tile::Access& access : tile::own_accesses(statement)) {
                only = only && (access.buffer != buffer || !access.reads || is_operand);
            }
        });
        return only;
    }

    void consider(const tile::Statement& statement, const tile::Block& block) {
        const tile::Copy& copy = copy_of(&statement);
        const BufferRef& buffer = copy.target.buffer;
        const tile::Block after(&statement + 1, block.data() + block.size());
        const auto is_of_buffer = [&](const tile::Access& access) { return access.buffer == buffer; };
        const bool is_its_only_source = !tile::writes(after, buffer) &&
                                        std::ranges::count_if(tile::all_accesses(after), is_of_buffer) + 1 ==
                                            std::ranges::count_if(accesses_, is_of_buffer);
        if (copy.barrier || copy.deferred || !is_whole(copy.target) || is_viewed(lowering_, buffer) ||
            !is_its_only_source || plan_load(lowering_, statement).engine != LoadEngine::tma) {
            return;
        }
        Feed feed{.copies = {&statement},
                  .stages = lowering_.storage.at(buffer).stages,
                  .only_wgmma_reads = only_wgmma_reads(block, buffer)};
        for (const tile::Statement* later = &statement + 1; later != block.data() + block.size(); ++later) {
            if (touches(*later, buffer)) {
                feed.first_use = feed.first_use != nullptr ? feed.first_use : later;
                feed.last_use = later;
            }
        }
        if (feed.first_use != nullptr) {
            add(std::move(feed));
        }
    }

    // Only neighbours share barriers, so that the producer never waits for a stage in the middle of a feed.
    void add(Feed feed) {
        Feed* last = feeds_.empty() ? nullptr : &feeds_.back();
        if (last != nullptr && last->first_use == feed.first_use && last->last_use == feed.last_use &&
            last->stages == feed.stages) {
            last->copies.push_back(feed.copies.front());
            last->only_wgmma_reads = last->only_wgmma_reads && feed.only_wgmma_reads;
        } else {
            feeds_.push_back(std::move(feed));
        }
    }

    const Lowering& lowering_;
    std::vector<tile::Access> accesses_;
    std::set<Var> late_;
    std::vector<Feed> feeds_;
};

bool is_in_a_pipelined_loop(const Lowering& lowering, const Feed& feed) {
    bool found = false;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        found = found || (loop != nullptr && loop->stages > 0 &&
                          std::ranges::any_of(loop->body, [&](const tile::Statement& inner) {
                              return &inner == feed.first_use;
                          }));
    });
    return found;
}

bool orders_its_own_work(const Lowering& lowering) {
    return holds_any<tile::Role, tile::BarrierArrive, tile::BarrierWait, tile::NamedBarrier, tile::Directive,
                     RegisterBudget, ForeignCall>(lowering.source.body) ||
           tile::any_statement(lowering.source.body, tile::orders_memory) || lowering.source.cluster_size > 1;
}

// Such a loop may be waiting for another block, and rely on the order in which the GPU starts them.
bool may_wait_for_other_blocks(const Lowering& lowering) {
    bool found = false;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        found = found || (std::holds_alternative<tile::While>(statement.node) &&
                          std::ranges::any_of(lowering.written_tensors, [&](const BufferRef& tensor) {
                              return tile::reads({statement}, tensor);
                          }));
    });
    return found;
}

std::optional<Message> obstacle(const Lowering& lowering, const std::vector<Feed>& feeds) {
    const int threads = lowering.source.threads;
    if (orders_its_own_work(lowering)) {
        return say("the kernel has roles, barriers, clusters or embedded C of its own");
    }
    if (std::ranges::none_of(feeds,
                             [&](const Feed& feed) { return is_in_a_pipelined_loop(lowering, feed); })) {
        return say("no pipelined loop has a TMA load that alone fills its buffer and that can run ahead");
    }
    if (may_wait_for_other_blocks(lowering)) {
        return say("a `while` loop reads a tensor that the kernel writes, so blocks may wait for each other");
    }
    if (threads % warpgroup_size != 0 || threads + warpgroup_size > max_block_threads) {
        return say("{0} threads leave no room for a whole warpgroup after them", threads);
    }
    if (!has_registers_for(lowering, 1)) {
        return say("the kernel's own {0} threads are already short of registers", threads);
    }
    return std::nullopt;
}

}  // namespace

void plan_producer(Lowering& lowering) {
    const bool has_wgmma =
        std::ranges::any_of(lowering.gemms, [](const auto& gemm) { return gemm.second.uses_wgmma(); });
    bool has_pipelined_loop = false;
    tile::for_each_statement(lowering.source.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        has_pipelined_loop = has_pipelined_loop || (loop != nullptr && loop->stages > 0);
    });
    // Without derived barriers, the stages' own would hide the race that the switch is there to show.
    if (!has_wgmma || !has_pipelined_loop || !lowering.rules.producer || !lowering.rules.barriers) {
        return;
    }
    std::vector<Feed> feeds = FeedFinder(lowering).find();
    if (const std::optional<Message> reason = obstacle(lowering, feeds)) {
        lowering.explain(say("No producer warpgroup is added: {0}.", *reason));
    } else {
        lowering.feeds = std::move(feeds);
    }
}

}  // namespace warpglass
