#include <algorithm>

#include "core/lower/storage.h"
#include "core/lower/sync/passes.h"
#include "core/support/source_edits.h"

namespace warpglass {
namespace {

std::vector<Fix> fewer_stages(const tile::Kernel& kernel, int64_t excess) {
    std::vector<Fix> fixes;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        if (loop == nullptr || loop->stages <= 1) {
            return;
        }
        int64_t stage_bytes = 0;
        for (const tile::Statement& inner : loop->body) {
            const tile::Ring& ring = is_one_of<tile::Acquire, tile::WaitForLoads>(inner)
                                         ? kernel.rings[tile::ring_of(inner).value()]
                                         : tile::Ring{};
            for (const BufferRef& buffer : ring.buffers) {
                stage_bytes += ring.stages > 1 ? size_bytes(*kernel.storage.at(buffer).memory) : 0;
            }
        }
        if (const int64_t stages = stage_bytes == 0 ? 0 : loop->stages - ceil_div(excess, stage_bytes);
            stages >= 1) {
            append(fixes, setting_fix(loop->stages_origin, verbatim("num_stages"), stages));
        }
    });
    return fixes;
}

}  // namespace

void check_shared_size(const tile::Kernel& kernel, const Context& context) {
    constexpr size_t most_named = 4;
    const Target& target = context.target;
    const int64_t bytes = shared_bytes_used(kernel);
    if (bytes <= target.block_shared_bytes) {
        return;
    }
    std::vector<BufferRef> largest = shared_buffers(kernel);
    std::erase_if(
        largest, [](const BufferRef& buffer) { return buffer->alias_of || buffer->scope == Scope::barrier; });
    std::ranges::stable_sort(largest, std::greater{},
                             [&](const BufferRef& buffer) { return allocated_bytes(kernel, buffer); });
    largest.resize(std::min(largest.size(), most_named));
    std::vector<std::string> parts;
    for (const BufferRef& buffer : largest) {
        const Storage& storage = kernel.storage.at(buffer);
        parts.push_back("`" + buffer->name + "` " +
                        (storage.stages > 1 ? std::to_string(storage.stages) + " x " : "") +
                        std::to_string(size_bytes(*storage.memory)));
    }
    Message message = say("This kernel needs {0} bytes of shared memory ({1}), and a block on {2} has {3}.",
                          bytes, join(parts), target.name, target.block_shared_bytes);
    if (!largest.empty() && largest.front()->is_ours) {
        message =
            say("{0} `{1}` is ours, for passing values between threads.", message, largest.front()->name);
    }
    const bool has_stages =
        std::ranges::any_of(kernel.rings, [](const tile::Ring& ring) { return ring.stages > 1; });
    refuse(Code::resources, kernel.span,
           has_stages ? say("{0} Use fewer stages or smaller tiles.", message)
                      : say("{0} Use smaller tiles.", message),
           fewer_stages(kernel, bytes - target.block_shared_bytes));
}

}  // namespace warpglass
