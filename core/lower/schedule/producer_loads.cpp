#include "core/lower/schedule/producer_loads.h"

#include <algorithm>

#include "core/lower/schedule/transposer.h"
#include "core/lower/select/copy_selection.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

// The loads of one block that the same statements use. All are positions in that block.
struct LoadGroup {
    int ring = 0;
    std::vector<size_t> loads;
    std::vector<size_t> users;
};

bool uses(const tile::Statement& statement, const BufferRef& buffer) {
    return tile::holds(statement, [&](const tile::Statement& inner) {
        return std::ranges::count(tile::own_accesses(inner), buffer, &tile::Access::buffer) > 0;
    });
}

// Backwards, so that a named value is kept only if a load needs it.
void drop_unused_names(tile::Block& block) {
    for (size_t at = block.size(); at-- > 0;) {
        const auto* let = std::get_if<tile::Let>(&block[at].node);
        const auto place = block.begin() + static_cast<ptrdiff_t>(at);
        if (let != nullptr && std::none_of(place + 1, block.end(), [&](const tile::Statement& later) {
                return tile::mentions(later, let->variable);
            })) {
            block.erase(place);
        }
    }
}

class Split {
public:
    explicit Split(tile::Kernel& kernel)
        : kernel_(kernel),
          accesses_(tile::all_accesses(kernel.body)),
          written_(tile::written_tensors(kernel)),
          late_{kernel.thread_index} {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            if (const auto* loop = std::get_if<tile::For>(&statement.node);
                loop != nullptr && loop->is_independent) {
                for (const tile::Access& access : tile::own_accesses(statement)) {
                    counters_.insert(access.buffer);
                }
            }
        });
    }

    bool feeds_a_pipelined_loop() const { return feeds_a_pipelined_loop_; }

    // Leaves the consumer's part in the block, and returns the producer's.
    tile::Block split(tile::Block& block, bool is_pipelined) {
        std::vector<LoadGroup> groups;
        std::vector<tile::Block> produced(block.size());
        for (size_t at = 0; at < block.size(); ++at) {
            tile::Statement& statement = block[at];
            const bool is_known = is_known_ahead(statement);
            if (const Var bound = tile::variable_bound_by(statement);
                bound && !(is_known && is_one_of<tile::For, tile::Let>(statement))) {
                late_.insert(bound);
            }
            if (is_known && is_load(kernel_, statement)) {
                consider(block, at, groups);
            } else if (is_known) {
                produced[at] = producer_part(statement);
            }
        }
        feeds_a_pipelined_loop_ = feeds_a_pipelined_loop_ || (is_pipelined && !groups.empty());
        for (const LoadGroup& group : groups) {
            produced[group.loads.back()] = filling(block, group);
        }
        block = consuming(std::move(block), groups);
        tile::Block producer;
        for (tile::Block& part : produced) {
            append(producer, std::move(part));
        }
        drop_unused_names(producer);
        return producer;
    }

private:
    bool is_known_ahead(const tile::Statement& statement) const {
        bool known = true;
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) {
                const bool may_change =
                    node->buffer && !counters_.contains(node->buffer) &&
                    (node->buffer->scope != Scope::global || written_.contains(storage_of(node->buffer)));
                known = known && !late_.contains(node->variable) && !may_change;
            });
        });
        return known;
    }

    tile::Block producer_part(tile::Statement& statement) {
        if (auto* branch = std::get_if<tile::If>(&statement.node)) {
            tile::If own{branch->condition, split(branch->then_body, false), split(branch->else_body, false)};
            return own.then_body.empty() && own.else_body.empty()
                       ? tile::Block{}
                       : tile::Block{{std::move(own), statement.span}};
        }
        if (auto* loop = std::get_if<tile::For>(&statement.node);
            loop != nullptr && !tile::any_statement(loop->body, is_one_of<tile::Break>)) {
            tile::For own{.variable = loop->variable,
                          .start = loop->start,
                          .stop = loop->stop,
                          .step = loop->step,
                          .body = split(loop->body, loop->stages > 0)};
            return own.body.empty() ? tile::Block{} : tile::Block{{std::move(own), statement.span}};
        }
        const auto* store = std::get_if<tile::Store>(&statement.node);
        return is_one_of<tile::Let>(statement) || (store != nullptr && counters_.contains(store->buffer))
                   ? tile::Block{statement}
                   : tile::Block{};
    }

    // In every warp, since it is the wait for a wgmma that brings the lanes together.
    bool only_wgmma_reads(const tile::Block& block, const BufferRef& buffer) const {
        return !tile::any_statement(block, [&](const tile::Statement& statement) {
            const tile::Gemm* gemm = tile::gemm_of(statement);
            const bool is_operand = gemm != nullptr && gemm->plan->uses_wgmma() &&
                                    gemm->plan->threads == kernel_.whole_block() &&
                                    (gemm->a.buffer == buffer || gemm->b.buffer == buffer);
            return !is_operand &&
                   std::ranges::count(tile::own_accesses(statement), buffer, &tile::Access::buffer) > 0;
        });
    }

    void consider(const tile::Block& block, size_t position, std::vector<LoadGroup>& groups) {
        const auto& copy = std::get<tile::Copy>(block[position].node);
        const BufferRef& buffer = copy.target.buffer;
        if (copy.plan.method != CopyMethod::tma || copy.barrier || !is_whole(copy.target) ||
            is_viewed(kernel_, buffer)) {
            return;
        }
        const tile::Block after(block.begin() + static_cast<ptrdiff_t>(position) + 1, block.end());
        std::vector<size_t> users;
        for (size_t at = position + 1; at < block.size(); ++at) {
            if (uses(block[at], buffer)) {
                users.push_back(at);
            }
        }
        if (users.empty() || tile::writes(after, buffer) ||
            tile::count_accesses(after, buffer) + 1 !=
                std::ranges::count(accesses_, buffer, &tile::Access::buffer)) {
            return;
        }
        const int stages = kernel_.storage.at(buffer).stages;
        auto group = std::ranges::find_if(groups, [&](const LoadGroup& known) {
            return known.users == users && kernel_.rings[known.ring].stages == stages;
        });
        if (group == groups.end()) {
            group = groups.insert(
                group, {.ring = static_cast<int>(kernel_.rings.size()), .users = std::move(users)});
            kernel_.rings.push_back({.stages = stages, .threads_an_arrival = warp_size});
        }
        group->loads.push_back(position);
        tile::Ring& ring = kernel_.rings[group->ring];
        ring.buffers.push_back(buffer);
        ++ring.tma_loads;
        ring.threads_an_arrival = only_wgmma_reads(after, buffer) ? ring.threads_an_arrival : 1;
    }

    static tile::Block filling(const tile::Block& block, const LoadGroup& group) {
        tile::Block code{{tile::Acquire{group.ring}, block[group.loads.back()].span}};
        for (const size_t at : group.loads) {
            const auto& copy = std::get<tile::Copy>(block[at].node);
            code.push_back(
                part_of(block[at], tile::AsyncCopy{copy.source, copy.target, copy.plan, group.ring}));
        }
        return code;
    }

    static tile::Block consuming(tile::Block block, const std::vector<LoadGroup>& groups) {
        tile::Block code;
        for (size_t at = 0; at < block.size(); ++at) {
            tile::Block releases;
            bool stays = true;
            for (const auto& [ring, loads, users] : groups) {
                stays = stays && std::ranges::count(loads, at) == 0;
                if (users.front() == at) {
                    code.push_back({tile::Acquire{ring}, block[loads.back()].span});
                }
                if (users.back() == at) {
                    releases.push_back({tile::Release{ring}, block[at].span});
                }
            }
            if (stays) {
                code.push_back(std::move(block[at]));
            }
            append(code, std::move(releases));
        }
        return code;
    }

    tile::Kernel& kernel_;
    std::vector<tile::Access> accesses_;
    std::set<BufferRef> written_;
    std::set<Var> late_;
    std::set<BufferRef> counters_;  // by which tiles are dealt out. The producer keeps its own
    bool feeds_a_pipelined_loop_ = false;
};

}  // namespace

std::optional<tile::Kernel> with_producer(tile::Kernel kernel, int transposed_stages) {
    Split split(kernel);
    tile::Block producer = split.split(kernel.body, false);
    if (!split.feeds_a_pipelined_loop()) {
        return std::nullopt;
    }
    tile::Block transposer =
        transposed_stages > 0 ? take_transposes(kernel, producer, transposed_stages) : tile::Block{};
    drop_unused_names(transposer);
    for (tile::Ring& ring : kernel.rings) {
        const std::string& name = ring.buffers.front()->name;
        const bool is_transposed =
            std::ranges::count(kernel.rings, &ring - kernel.rings.data(), &tile::Ring::transposes) > 0;
        const int fillers = ring.transposes ? tile::transposer_threads : ring.tma_loads;
        const int users = is_transposed ? tile::transposer_threads : kernel.threads / ring.threads_an_arrival;
        ring.full = new_barriers(kernel, name + "_full", std::vector(ring.stages, fillers), kernel.span);
        ring.empty = new_barriers(kernel, name + "_empty", std::vector(ring.stages, users), kernel.span);
    }
    tile::Statement roles{tile::WarpRoles{.producer = std::move(producer),
                                          .consumer = std::move(kernel.body),
                                          .transposer = std::move(transposer)},
                          kernel.span};
    kernel.body.clear();
    kernel.body.push_back(std::move(roles));
    return kernel;
}

}  // namespace warpglass
