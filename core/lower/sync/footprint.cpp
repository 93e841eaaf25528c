#include "core/lower/sync/footprint.h"

#include <algorithm>

#include "core/ir/thread_walk.h"

namespace warpglass {
namespace {

Touches by_threads(Touches touches, ThreadRange threads) {
    for (Touch& touch : touches) {
        touch.threads = threads;
    }
    return touches;
}

}  // namespace

void add_all(Touches& touches, const Touches& more) {
    for (const Touch& touch : more) {
        add_once(touches, touch);
    }
}

Footprints::Footprints(const thread::Kernel& kernel) {
    for (const thread::SharedAllocation& allocation : kernel.shared) {
        if (allocation.orders_itself) {
            self_ordered_.insert(allocation.buffer);
        } else if (allocation.buffer->scope == Scope::barrier && !allocation.buffer->is_ours) {
            user_barriers_.insert(allocation.buffer);
        }
    }
    thread::for_each_statement(kernel.body, [&](const thread::Statement& statement) {
        for (const thread::Access& access : thread::own_accesses(statement)) {
            const BufferRef& buffer = access.address.buffer;
            if (access.writes && buffer->scope == Scope::global) {
                written_tensors_.insert(buffer);
            }
            if (access.async_proxy && is_one_of<thread::Multiply>(statement)) {
                add_all(wgmma_touches_, {{buffer}});
            }
        }
        if (const auto* copy = std::get_if<thread::AsyncCopy>(&statement.node)) {
            add_all(cp_async_touches_, {{copy->source.buffer}, {copy->target.buffer, true}});
        }
    });
}

bool overlap(const thread::Kernel& kernel, const BufferRef& left, const BufferRef& right) {
    const auto is_apart = [](Scope scope) { return scope == Scope::global || scope == Scope::tensor_memory; };
    if (left == right || is_apart(left->scope) || is_apart(right->scope)) {
        return left == right;
    }
    const auto allocation_of = [&](const BufferRef& buffer) {
        return std::ranges::find_if(kernel.shared,
                                    [&](const auto& allocation) { return allocation.buffer == buffer; });
    };
    const auto first = allocation_of(left);
    const auto second = allocation_of(right);
    return first->byte_offset < second->byte_offset + second->bytes &&
           second->byte_offset < first->byte_offset + first->bytes;
}

// Our own mbarriers count as memory: arming one is a write that must follow every wait on its last phase.
void Footprints::add(const thread::Statement& statement, ThreadRange threads, Footprint& footprint) const {
    const auto& node = statement.node;
    const auto* atomic = std::get_if<thread::Atomic>(&node);
    const bool is_async = std::holds_alternative<thread::AsyncCopy>(node) ||
                          std::holds_alternative<thread::TensorCopy>(node) ||
                          std::holds_alternative<thread::MbarrierArrive>(node);
    for (const thread::Access& access : thread::own_accesses(statement)) {
        const BufferRef& buffer = access.address.buffer;
        if (buffer->scope == Scope::local || user_barriers_.contains(buffer) ||
            self_ordered_.contains(buffer) ||
            (buffer->scope == Scope::global && !written_tensors_.contains(buffer))) {
            continue;
        }
        const bool is_atomic = atomic != nullptr && access.address.buffer == atomic->target.buffer &&
                               access.address.index == atomic->target.index;
        const Touches touch{{buffer, access.writes, is_atomic, threads}};
        if (!std::holds_alternative<thread::MbarrierWait>(node) || buffer->scope != Scope::barrier) {
            add_all(footprint.begun, touch);
        }
        if (!is_async || !access.writes) {
            add_all(footprint.ended, touch);
        }
    }
    if (const auto* wait = std::get_if<thread::Wait>(&node);
        wait != nullptr && wait->queue == thread::Queue::cp_async) {
        add_all(footprint.ended, by_threads(cp_async_touches_, threads));
    }
}

bool Footprints::uses_user_barriers(const thread::Step& step) const {
    bool found = false;
    thread::for_each_statement(step.body, [&](const thread::Statement& statement) {
        const auto* atomic = std::get_if<thread::Atomic>(&statement.node);
        found = found || is_one_of<thread::NamedBarrier, thread::ClusterBarrier>(statement) ||
                (atomic != nullptr && atomic->order != MemoryOrder::relaxed);
        for (const thread::Access& access : thread::own_accesses(statement)) {
            found = found || user_barriers_.contains(access.address.buffer);
        }
    });
    return found;
}

Footprint Footprints::of(const thread::Block& step, ThreadRange threads) const {
    Footprint footprint;
    thread::for_each_statement(
        step, [&](const thread::Statement& statement) { add(statement, threads, footprint); });
    const auto* wait = step.size() == 1 ? std::get_if<thread::Wait>(&step.front().node) : nullptr;
    if (wait != nullptr && wait->queue == thread::Queue::wgmma) {
        add_all(footprint.ended, by_threads(wgmma_touches_, threads));
    }
    return footprint;
}

}  // namespace warpglass
