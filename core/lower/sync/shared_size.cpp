#include <algorithm>

#include "core/lower/source_edits.h"
#include "core/lower/storage.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

std::vector<Fix> fewer_stages(const tile::Kernel& kernel, int64_t excess) {
    std::vector<Fix> fixes;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        int64_t stage_bytes = 0;
        for (const BufferRef& buffer :
             loop != nullptr ? staged_buffers(kernel, *loop) : std::set<BufferRef>{}) {
            stage_bytes += size_bytes(*kernel.storage.at(buffer).memory);
        }
        if (stage_bytes == 0) {
            return;
        }
        const int64_t stages = loop->stages - ceil_div(excess, stage_bytes);
        Fix fix{.title = say("Set {0} to {1}", name_or(loop->stages_origin, verbatim("num_stages")), stages)};
        if (stages >= 1 && add_change(fix, loop->stages_origin, std::to_string(stages))) {
            fixes.push_back(std::move(fix));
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
