// TMA and wgmma reach shared memory through the async proxy, which no barrier orders after a thread's own
// loads and stores (PTX manual, "Async proxy"). Reads count too: on Hopper an mbarrier arrival overtakes the
// ld.shared before it. So a thread that has used such memory fences before it next signals anyone.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/ir/enum_facts.h"
#include "core/lower/sync/footprint.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

// After it, this thread or another may start an asynchronous access.
bool signals(const thread::Statement& statement) {
    if (const auto* atomic = std::get_if<thread::Atomic>(&statement.node)) {
        return releases(atomic->order);
    }
    return is_one_of<thread::Barrier, thread::NamedBarrier, thread::ClusterBarrier, SyncWarp,
                     thread::MbarrierArrive, thread::TensorCopy>(statement);
}

bool holds_signal(const thread::Statement& statement) {
    return signals(statement) ||
           std::ranges::any_of(thread::child_blocks(statement), [](const thread::Block* block) {
               return std::ranges::any_of(*block, holds_signal);
           });
}

class FencePlacement {
public:
    explicit FencePlacement(const thread::Kernel& kernel) {
        std::set<BufferRef> copied_into;
        thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
            for (const thread::Access& access : thread::own_accesses(statement)) {
                if (access.async_proxy) {
                    note_async_access(kernel, access);
                }
            }
            if (const auto* copy = std::get_if<thread::AsyncCopy>(&statement.node)) {
                copied_into.insert(copy->target.buffer);
            }
        });
        cp_async_needs_fence_ = std::ranges::any_of(
            copied_into, [&](const BufferRef& buffer) { return async_writes_.contains(buffer); });
    }

    bool is_needed() const { return !async_writes_.empty(); }

    // `unfenced` says that the thread may have an access that no fence has followed. Returns the same for the
    // block's end. The fences are added only if `adds`.
    bool place(thread::Block& block, bool unfenced, bool adds) {
        for (auto statement = block.begin(); statement != block.end(); ++statement) {
            const bool is_loop = is_one_of<thread::For, thread::While, thread::ForEachTile>(*statement);
            const bool comes_round =
                is_loop && ends_unfenced(*thread::child_blocks(*statement).front(), false, false);
            // A fence before the statement does not follow its own accesses, such as those of a condition.
            const bool accesses = needs_fence(*statement);
            unfenced = unfenced || (accesses && signals(*statement));
            if (unfenced && !comes_round && !is_one_of<thread::Step>(*statement) &&
                holds_signal(*statement)) {
                if (adds) {
                    statement = std::next(block.insert(statement, {thread::ProxyFence{}, statement->span}));
                }
                unfenced = false;
            }
            unfenced = unfenced || accesses;
            unfenced = is_loop ? after_loop(*statement, unfenced || comes_round, adds)
                               : after(*statement, unfenced, adds);
        }
        return unfenced;
    }

private:
    void note_async_access(const thread::Kernel& kernel, const thread::Access& access) {
        if (!seen_.emplace(access.address.buffer, access.writes).second) {
            return;
        }
        for (const thread::SharedAllocation& allocation : kernel.shared) {
            if (allocation.buffer->scope == Scope::shared &&
                overlap(kernel, allocation.buffer, access.address.buffer)) {
                async_writes_[allocation.buffer] |= access.writes;
            }
        }
    }

    // A cp.async has written once it is waited for.
    bool needs_fence(const thread::Statement& statement) const {
        if (const auto* wait = std::get_if<thread::Wait>(&statement.node)) {
            return wait->queue == thread::Queue::cp_async && cp_async_needs_fence_;
        }
        return !is_one_of<thread::AsyncCopy>(statement) &&
               std::ranges::any_of(thread::own_accesses(statement), [&](const thread::Access& access) {
                   const auto found = async_writes_.find(access.address.buffer);
                   return !access.async_proxy && found != async_writes_.end() &&
                          (access.writes || found->second);
               });
    }

    // At the end of an iteration, or at a break.
    bool ends_unfenced(thread::Block& body, bool unfenced, bool adds) {
        const bool outer = std::exchange(breaks_unfenced_, false);
        const bool at_end = place(body, unfenced, adds);
        return std::exchange(breaks_unfenced_, outer) || at_end;
    }

    bool after_loop(thread::Statement& loop, bool unfenced, bool adds) {
        if (adds) {
            ends_unfenced(*thread::child_blocks(loop).front(), unfenced, true);
        }
        return unfenced;
    }

    bool after(thread::Statement& statement, bool unfenced, bool adds) {
        breaks_unfenced_ = breaks_unfenced_ || (unfenced && is_one_of<thread::Break>(statement));
        const std::vector<thread::Block*> blocks = thread::child_blocks(statement);
        bool result = blocks.empty() && unfenced && !is_one_of<thread::ProxyFence>(statement);
        for (thread::Block* block : blocks) {
            result = place(*block, unfenced, adds) || result;
        }
        return result;
    }

    std::set<std::pair<BufferRef, bool>> seen_;
    std::map<BufferRef, bool>
        async_writes_;  // each buffer whose memory the proxy uses, and whether it writes
    bool cp_async_needs_fence_ = false;
    bool breaks_unfenced_ = false;
};

}  // namespace

thread::Kernel place_proxy_fences(thread::Kernel kernel, const Context& context) {
    if (FencePlacement placement(kernel); context.rules.barriers && placement.is_needed()) {
        placement.place(kernel.body, false, true);
    }
    return kernel;
}

}  // namespace warpglass
