#include "core/lower/footprint.h"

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
        if (std::find(touches.begin(), touches.end(), touch) == touches.end()) {
            touches.push_back(touch);
        }
    }
}

Footprints::Footprints(const Lowering& lowering)
    : kernel_(lowering.kernel),
      written_tensors_(lowering.written_tensors),
      self_ordered_(lowering.self_ordered) {
    for (const BufferRef& buffer : lowering.source.buffers) {
        if (buffer->scope == Scope::barrier) {
            user_barriers_.insert(lowering.storage.at(buffer).lowered);
        }
    }
    for (const Feed& feed : lowering.feeds) {
        for (const tile::Statement* copy : feed.copies) {
            async_proxy_buffers_.insert(lowering.storage.at(copy_of(copy).target.buffer).lowered);
        }
    }
    thread::for_each_statement(kernel_.body, [&](const thread::Statement& statement) {
        for (const thread::Access& access : thread::own_accesses(statement)) {
            const BufferRef& buffer = access.address.buffer;

            if (access.async_proxy) {
                async_proxy_buffers_.insert(buffer);
            }
            if (access.async_proxy && std::holds_alternative<thread::Multiply>(statement.node)) {
                add_all(wgmma_touches_, {{buffer}});
            }
        }
        if (const auto* copy = std::get_if<thread::AsyncCopy>(&statement.node)) {
            add_all(cp_async_touches_, {{copy->source.buffer}, {copy->target.buffer, true}});
        }
    });
}

bool Footprints::overlap(const BufferRef& left, const BufferRef& right) const {
    const auto is_apart = [](Scope scope) { return scope == Scope::global || scope == Scope::tensor_memory; };
    if (left == right || is_apart(left->scope) || is_apart(right->scope)) {
        return left == right;
    }
    const auto allocation_of = [&](const BufferRef& buffer) {
        return std::find_if(kernel_.shared.begin(), kernel_.shared.end(),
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
    const bool is_atomic = std::holds_alternative<thread::Atomic>(node);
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
        const Touches touch{{buffer, access.writes, is_atomic && access.writes, threads}};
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
        for (const thread::Access& access : thread::own_accesses(statement)) {
            found = found || user_barriers_.contains(access.address.buffer);
        }
    });
    return found;
}

Footprint Footprints::of(const thread::Step& step, ThreadRange threads) const {
    Footprint footprint;
    bool fences_itself = false;
    thread::for_each_statement(step.body, [&](const thread::Statement& statement) {
        add(statement, threads, footprint);
        const auto* copy = std::get_if<thread::TensorCopy>(&statement.node);
        fences_itself = fences_itself || (copy != nullptr && !copy->barrier);
    });
    const auto* wait = step.body.size() == 1 ? std::get_if<thread::Wait>(&step.body.front().node) : nullptr;
    if (wait != nullptr && wait->queue == thread::Queue::wgmma) {
        add_all(footprint.ended, by_threads(wgmma_touches_, threads));
    }
    footprint.needs_proxy_fence =
        !fences_itself &&
        std::any_of(footprint.ended.begin(), footprint.ended.end(), [&](const Touch& touch) {
            return touch.writes &&
                   std::any_of(async_proxy_buffers_.begin(), async_proxy_buffers_.end(),
                               [&](const BufferRef& other) { return overlap(touch.buffer, other); });
        });
    return footprint;
}

}  // namespace warpglass
