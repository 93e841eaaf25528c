// A fragment that is in other threads than a statement needs passes through shared memory.
#include "core/lower/layouts/loop_partition.h"
#include "core/lower/layouts/passes.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

tile::Block through_shared_memory(tile::Kernel& kernel, const Context& context,
                                  const tile::Statement& statement, const BufferRef& fragment) {
    const BufferRef exchange = new_scratch(kernel, context.rules, fragment->name + "_exchange",
                                           fragment->dtype, static_shape(*fragment));
    const int64_t bytes = shared_bytes_of(kernel.storage.at(exchange));
    tile::Block own{statement};
    const bool is_written = tile::writes(own, fragment);
    context.remarks.note(
        statement.step, statement.span,
        is_written ? say("`{0}` is held by other threads than those that write it here, so it passes "
                         "through {1} bytes of shared memory and back, with two barriers.",
                         fragment->name, bytes)
                   : say("`{0}` is held by other threads than those that need it here, so it passes "
                         "through {1} bytes of shared memory, with a barrier.",
                         fragment->name, bytes));
    tile::replace_buffers(own, {{fragment, exchange}});
    tile::Block parts{part_of(statement, tile::Declare{exchange}),
                      part_of(statement, tile::ConvertLayout{tile::whole(fragment), tile::whole(exchange)})};
    append(parts, std::move(own));
    if (is_written) {
        parts.push_back(
            part_of(statement, tile::ConvertLayout{tile::whole(exchange), tile::whole(fragment)}));
    }
    return parts;
}

}  // namespace

tile::Statement distributed(tile::Kernel& kernel, const Context& context, const Uniformity& uniformity,
                            tile::Statement statement, ThreadRange threads) {
    const auto [loop, distribution] = iterations_of(statement);
    if (distribution == nullptr ||
        std::ranges::any_of(loop.extents, [](int64_t extent) { return extent <= 0; })) {
        return statement;
    }
    if (const int64_t iterations = element_count(loop.extents); iterations > max_dynamic_size) {
        refuse(Code::limit, statement.span,
               say("This parallel loop has {0} iterations in one block, and the limit is {1}. Split it over "
                   "the grid.",
                   iterations, max_dynamic_size));
    }
    LoopChoice choice = choose_distribution(kernel, context.rules, uniformity, loop, threads);
    if (choice.misplaced.empty()) {
        *distribution = std::move(choice.distribution);
        return statement;
    }
    tile::Block parts = through_shared_memory(kernel, context, statement, choice.misplaced.front());
    for (tile::Statement& part : parts) {
        part = distributed(kernel, context, uniformity, std::move(part), threads);
    }
    statement.node = tile::Sequence{std::move(parts)};
    return statement;
}

tile::Kernel distribute_loops(tile::Kernel kernel, const Context& context) {
    const Uniformity uniformity(kernel);
    tile::replace_each_collective(
        kernel.body, kernel.whole_block(), [&](tile::Statement statement, ThreadRange threads) {
            return distributed(kernel, context, uniformity, std::move(statement), threads);
        });
    return kernel;
}

}  // namespace warpglass
