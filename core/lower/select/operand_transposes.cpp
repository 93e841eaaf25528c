#include "core/lower/select/operand_transposes.h"

#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/analysis/ranges.h"
#include "core/ir/tile_walk.h"
#include "core/lower/layouts/gemm_layouts.h"
#include "core/lower/select/gemm_rows.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

bool only_the_layout_is_wrong(const tile::Kernel& kernel, const Target& target,
                              const tile::Statement& statement) {
    const auto& gemm = std::get<tile::Gemm>(statement.node);
    if (gemm.metadata || gemm.scales || gemm.b.buffer->scope != Scope::shared ||
        info(gemm.a.buffer->dtype).bits != 8 || info(gemm.b.buffer->dtype).bits != 8) {
        return false;
    }
    const Rows rows = of_family(rows_for(gemm, target.arch, statement.span), Family::wgmma);
    return !rows.empty() && kernel.threads % warpgroup_size == 0 &&
           gemm.c.extents.end()[-2] % rows.front()->m == 0 && gemm.c.extents.back() % swizzle_rows == 0 &&
           gemm.b.extents[operand_b(gemm).k_axis()] % rows.front()->k == 0;
}

bool is_loaded_for_it(const tile::Kernel& kernel, const tile::Block& before, const tile::Region& operand) {
    const BufferRef& buffer = operand.buffer;
    const auto loads_it = [&](const tile::Statement& statement) {
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        return copy != nullptr && copy->target.buffer == buffer && is_whole(copy->target) &&
               copy->source.buffer->scope == Scope::global && !copy->barrier && !copy->deferred;
    };
    const tile::AuthoredLayout* given = authored_layout(kernel, buffer);
    return buffer->scope == Scope::shared && is_whole(operand) && operand.extents.size() == 2 &&
           operand.extents[1] % chunk_bytes == 0 && !is_viewed(kernel, buffer) &&
           (given == nullptr || !given->index) && std::ranges::any_of(before, loads_it) &&
           tile::count_accesses(kernel.body, buffer) == 2;
}

bool is_made_of_an_accumulator(const tile::Kernel& kernel, const BufferRef& fragment) {
    return tile::any_statement(kernel.body, [&](const tile::Statement& earlier) {
        const auto* gemm = std::get_if<tile::Gemm>(&earlier.node);
        return gemm != nullptr && tile::any_statement(kernel.body, [&](const tile::Statement& statement) {
                   return tile::is_collective(statement) && tile::writes({statement}, fragment) &&
                          tile::reads({statement}, gemm->c.buffer);
               });
    });
}

// Adds them to `before`, unless some operand cannot have one.
void add_transposes(tile::Kernel& kernel, const Context& context, tile::Statement& statement,
                    tile::Block& before) {
    auto& gemm = std::get<tile::Gemm>(statement.node);
    const bool a_is_held = kernel.in_registers(gemm.a.buffer);
    std::vector<std::pair<tile::Region*, bool*>> wrong;
    if (gemm.transpose_a && !a_is_held) {
        wrong.emplace_back(&gemm.a, &gemm.transpose_a);
    }
    if (!gemm.transpose_b) {
        wrong.emplace_back(&gemm.b, &gemm.transpose_b);
    }
    int64_t bytes = declared_shared_bytes(kernel);
    for (const auto& [operand, flag] : wrong) {
        bytes += declared_bytes(*operand->buffer);
        if (!is_loaded_for_it(kernel, before, *operand) || bytes > context.target.block_shared_bytes) {
            return;
        }
    }
    gemm.interleaved = !wrong.empty() && a_is_held && is_made_of_an_accumulator(kernel, gemm.a.buffer);
    for (const auto& [operand, flag] : wrong) {
        const Buffer& source = *operand->buffer;
        const tile::Region turned = tile::whole(kernel.buffers.emplace_back(
            make_buffer(source.name + "_transposed", source.dtype, Scope::shared,
                        {operand->extents[1], operand->extents[0]}, true, source.span)));
        context.remarks.explain(
            statement.step,
            say("`{0}` is not K-major, as wgmma needs of {1}, so it is transposed in shared memory.",
                source.name, name_of(source.dtype)),
            &Rules::transposed_operands);
        before.push_back(
            part_of(statement, tile::Transpose{std::exchange(*operand, turned), turned, gemm.interleaved}));
        *flag = !*flag;
    }
    if (gemm.interleaved) {
        context.remarks.explain(
            statement.step,
            say("K is reordered on the way, so that `{0}` stays in the threads that computed it.",
                gemm.a.buffer->name),
            &Rules::transposed_operands);
    }
}

}  // namespace

void transpose_operands(tile::Kernel& kernel, const Context& context) {
    if (!context.rules.transposed_operands || !context.target.has_wgmma) {
        return;
    }
    tile::change_each_block_statement(
        kernel.body, kernel.whole_block(), [&](tile::Statement& outer, ThreadRange threads) {
            auto* loop = std::get_if<tile::For>(&outer.node);
            if (loop == nullptr || loop->stages == 0 || threads != kernel.whole_block()) {
                return;
            }
            tile::Block body;
            for (tile::Statement statement : loop->body) {
                if (is_one_of<tile::Gemm>(statement) &&
                    only_the_layout_is_wrong(kernel, context.target, statement)) {
                    add_transposes(kernel, context, statement, body);
                }
                body.push_back(std::move(statement));
            }
            loop->body = std::move(body);
        });
}

}  // namespace warpglass
