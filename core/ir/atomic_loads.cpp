#include "core/ir/atomic_loads.h"

#include <utility>

#include "core/ir/thread_walk.h"

namespace warpglass::thread {
namespace {

std::unordered_set<const Buffer*> atomically_stored(const Block& block, Scope scope) {
    std::unordered_set<const Buffer*> buffers;
    for_each_statement(block, [&](const Statement& statement) {
        const auto* store = std::get_if<Store>(&statement.node);
        if (store != nullptr && store->atomic && store->target.buffer->scope == scope) {
            buffers.insert(storage_of(store->target.buffer).get());
        }
    });
    return buffers;
}

}  // namespace

AtomicLoads::AtomicLoads(const Kernel& kernel) : tensors_(atomically_stored(kernel.body, Scope::global)) {}

void AtomicLoads::within(const Step& step, const std::function<void()>& visit) {
    auto outer = std::exchange(shared_, atomically_stored(step.body, Scope::shared));
    visit();
    shared_ = std::move(outer);
}

bool AtomicLoads::covers(const BufferRef& buffer) const {
    const Buffer* storage = storage_of(buffer).get();
    return is_sub_byte(buffer->dtype) && (tensors_.contains(storage) || shared_.contains(storage));
}

}  // namespace warpglass::thread
