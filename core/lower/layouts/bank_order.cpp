// Lanes that follow one another along a tensor's row go down a column of the shared tile, eight rows apart,
// where no swizzle parts them. So a warp takes short stretches of many rows instead.
#include <algorithm>

#include "core/analysis/iterations.h"
#include "core/ir/index.h"
#include "core/lower/layouts/passes.h"

namespace warpglass {
namespace {

// The loop's variable along which the tensor is contiguous, if the shared tile is along the other.
std::optional<std::pair<int, BufferRef>> transposed_axis(const Uniformity& uniformity,
                                                         const tile::Parallel& loop) {
    std::optional<std::pair<int, BufferRef>> in_tensor;
    std::optional<int> in_tile;
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        const std::optional<WalkedBox> box = box_of(uniformity, loop, access);
        if (access.buffer->scope == Scope::fragment) {
            return std::nullopt;
        }
        if (box && box->region.extents.back() > 1 && access.buffer->scope == Scope::global) {
            in_tensor = {box->order.back(), access.buffer};
        } else if (box && box->region.extents.back() > 1 && access.buffer->scope == Scope::shared) {
            in_tile = box->order.back();
        }
    }
    return in_tensor && in_tile && *in_tile != in_tensor->first ? in_tensor : std::nullopt;
}

}  // namespace

tile::Kernel order_for_banks(tile::Kernel kernel, const Context& context) {
    constexpr int stretch_bytes = 64;
    const Uniformity uniformity(kernel);
    tile::change_each_statement(kernel.body, [&](tile::Statement& statement) {
        auto* loop = std::get_if<tile::Parallel>(&statement.node);
        const auto found = context.rules.bank_order && loop != nullptr && loop->variables.size() == 2
                               ? transposed_axis(uniformity, *loop)
                               : std::nullopt;
        if (!found) {
            return;
        }
        const auto& [along, tensor] = *found;
        const int64_t stretch = stretch_bytes * 8 / storage_bits(tensor->dtype);
        const int64_t rows = loop->extents[1 - along];
        if (loop->extents[along] <= stretch || loop->extents[along] % stretch != 0) {
            return;
        }
        const Shape extents{rows * loop->extents[along] / stretch, stretch};
        const std::vector variables{make_index("stretch", extents[0]), make_index("within", stretch)};
        tile::substitute_in(loop->body, loop->variables[along],
                            use(variables[0]) / rows * stretch + use(variables[1]));
        tile::substitute_in(loop->body, loop->variables[1 - along], use(variables[0]) % rows);

        loop->variables = variables;
        loop->extents = extents;
        context.remarks.explain(statement.step,
                                say("It transposes, so a warp takes {0} bytes from each of several rows of "
                                    "`{1}`, which spreads its lanes over the banks.",
                                    stretch_bytes, tensor->name),
                                &Rules::bank_order);
    });
    return kernel;
}

}  // namespace warpglass
