// Which threads' registers hold each fragment. One that registers cannot hold is kept in shared memory, with
// a note.
#include <algorithm>

#include "core/analysis/uniformity.h"
#include "core/ir/tile_walk.h"
#include "core/lower/select/passes.h"

namespace warpglass {
namespace {

// Up to this size, a fragment that is used element by element is held whole by every thread.
constexpr int64_t most_replicated_elements = 16;

struct Uses {
    std::vector<ThreadRange> ranges;
    bool by_single_elements = false;
    std::optional<std::pair<Span, Message>> obstacle;
};

bool contains(ThreadRange outer, ThreadRange inner) {
    return outer.first <= inner.first && inner.first + inner.count <= outer.first + outer.count;
}

class HolderSearch {
public:
    HolderSearch(tile::Kernel& kernel, const Context& context)
        : kernel_(kernel), context_(context), uniformity_(kernel) {}

    void scan(const tile::Block& block, ThreadRange threads, bool in_parallel, bool divergent) {
        for (const tile::Statement& statement : block) {
            for (const tile::Access& access : tile::own_accesses(statement)) {
                if (access.buffer->scope == Scope::fragment) {
                    note(statement, access, threads, in_parallel, divergent);
                }
            }
            const auto* role = std::get_if<tile::Role>(&statement.node);
            for (const tile::Block* child : tile::child_blocks(statement)) {
                scan(*child, role != nullptr ? role->threads : threads,
                     in_parallel || tile::is_collective(statement),
                     divergent || uniformity_.diverges(statement));
            }
        }
    }

    void settle(const BufferRef& fragment) {
        Uses& uses = uses_[storage_of(fragment)];
        uses.ranges.push_back(kernel_.whole_block());
        const ThreadRange holders =
            *std::min_element(uses.ranges.begin(), uses.ranges.end(),
                              [](ThreadRange left, ThreadRange right) { return left.count < right.count; });
        const bool is_shared_by_roles =
            std::ranges::any_of(uses.ranges, [&](ThreadRange range) { return !contains(range, holders); });
        if (is_shared_by_roles ||
            (uses.by_single_elements && !std::all_of(uses.ranges.begin(), uses.ranges.end() - 1,
                                                     [&](ThreadRange range) { return range == holders; }))) {
            uses.obstacle = {fragment->span, say("different groups of threads use it")};
        }
        if (uses.obstacle) {
            context_.remarks.report({Severity::note, Code::slow_path, uses.obstacle->first,
                                     say("`{0}` is kept in shared memory, not in registers: {1}.",
                                         storage_of(fragment)->name, uses.obstacle->second)});
            return;
        }
        Storage& storage = kernel_.storage[fragment];
        storage.holders = holders;
        if (uses.by_single_elements) {
            storage.registers = replicated_layout(static_shape(*fragment), holders);
        }
    }

private:
    // Loads in a region's offsets or a fill's value are made by each thread, like those of a plain statement.
    static bool is_single_element(const tile::Statement& statement, const tile::Access& access) {
        bool is_loaded = false;
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr,
                          [&](const Expr& node) { is_loaded = is_loaded || node->buffer == access.buffer; });
        });
        return is_loaded || !tile::is_collective(statement);
    }

    void note(const tile::Statement& statement, const tile::Access& access, ThreadRange threads,
              bool in_parallel, bool divergent) {
        Uses& uses = uses_[storage_of(access.buffer)];
        uses.ranges.push_back(threads);
        if (access.buffer->alias_of) {
            uses.obstacle = {statement.span, say("it is also viewed in another shape")};
        } else if (is_one_of<tile::Atomic>(statement) && access.writes) {
            uses.obstacle = {statement.span, say("it is updated by an atomic")};
        } else if (!in_parallel && is_single_element(statement, access)) {
            uses.by_single_elements = true;
            bool varies = divergent;
            tile::for_each_expr(statement,
                                [&](const Expr& expr) { varies = varies || !uniformity_.is_uniform(expr); });
            if (element_count(static_shape(*access.buffer)) > most_replicated_elements ||
                (access.writes && varies)) {
                uses.obstacle = {statement.span, say("single elements of it are used outside T.Parallel")};
            }
        }
    }

    tile::Kernel& kernel_;
    const Context& context_;
    Uniformity uniformity_;
    std::map<BufferRef, Uses> uses_;
};

}  // namespace

tile::Kernel choose_fragment_holders(tile::Kernel kernel, const Context& context) {
    HolderSearch search(kernel, context);
    search.scan(kernel.body, kernel.whole_block(), false, false);
    for (const BufferRef& buffer : kernel.buffers) {
        if (buffer->scope == Scope::fragment) {
            search.settle(buffer);
        }
    }
    return kernel;
}

}  // namespace warpglass
