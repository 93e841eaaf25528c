#include "core/ir/index.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/storage.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

using Control = thread::TensorMemoryControl;

// A barrier orders tcgen05 instructions only between these two fences.
void add_fenced(thread::Statement statement, thread::Block& result) {
    const Span span = statement.span;
    const auto* named = std::get_if<thread::NamedBarrier>(&statement.node);
    const bool waits =
        is_one_of<thread::Barrier, thread::MbarrierWait>(statement) || (named != nullptr && named->waits);
    if (is_one_of<thread::Barrier, thread::NamedBarrier, thread::MbarrierArrive>(statement)) {
        result.push_back({Control{Control::Kind::fence_before_sync}, span});
    }
    result.push_back(std::move(statement));
    if (waits) {
        result.push_back({Control{Control::Kind::fence_after_sync}, span});
    }
}

}  // namespace

// The first warp allocates before anything else happens, and releases when all the others are done.
thread::Kernel allocate_tensor_memory(thread::Kernel kernel, const Context& /*context*/) {
    if (kernel.tensor_memory.empty()) {
        return kernel;
    }
    const thread::Address base{make_buffer("tensor_memory", DType::uint32, Scope::shared, {1}), integer(0)};
    kernel.shared.push_back({.buffer = base.buffer,
                             .byte_offset = round_up(kernel.shared_bytes, tensor_memory_base_bytes),
                             .bytes = tensor_memory_base_bytes,
                             .shape = {1}});
    kernel.shared_bytes = kernel.shared.back().byte_offset + tensor_memory_base_bytes;
    const auto at = [&](auto node) { return thread::Statement{std::move(node), kernel.span}; };
    const auto on_first_warp = [&](Control::Kind kind) {
        return at(thread::If{less(use(kernel.thread_index), warp_size), {at(Control{kind, base})}});
    };
    const thread::Statement before = at(Control{Control::Kind::fence_before_sync});
    const thread::Statement meet = at(thread::Barrier{0, {0, kernel.threads}});
    rewrite_statements(kernel.body, add_fenced);
    kernel.body.insert(kernel.body.begin(), {on_first_warp(Control::Kind::allocate), before, meet,
                                             at(Control{Control::Kind::fence_after_sync, base})});
    append(kernel.body, {before, meet, at(Control{Control::Kind::fence_after_sync}),
                         on_first_warp(Control::Kind::release)});
    return kernel;
}

}  // namespace warpglass
