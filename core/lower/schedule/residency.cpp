#include "core/lower/schedule/residency.h"

#include <algorithm>

#include "core/analysis/occupancy.h"
#include "core/ir/index.h"
#include "core/isa/tensor_memory.h"
#include "core/lower/layouts/tensor_memory_layouts.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/sync/passes.h"

namespace warpglass {
namespace {

// PTX manual, "setmaxnreg".
constexpr int register_unit = 8;
constexpr int fewest_registers = 24;

constexpr int ample_producer_registers = 40;
constexpr int most_blocks_with_producers = 4;

// ptxas holds a single instruction's operands against the count at launch.
int widest_instruction(const tile::Kernel& kernel) {
    int widest = 0;
    tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
        const tile::Gemm* gemm = tile::gemm_of(statement);
        const auto* copy = std::get_if<tile::Copy>(&statement.node);
        if (gemm != nullptr && !in_tensor_memory(gemm->c)) {
            widest = std::max(widest, register_bytes(gemm->plan->leading_row().c) / 4);
        } else if (copy != nullptr && (in_tensor_memory(copy->source) || in_tensor_memory(copy->target))) {
            const tile::Region& columns = in_tensor_memory(copy->source) ? copy->source : copy->target;
            widest = std::max(widest,
                              count_of(plan_column_move(Family::tcgen05_load, columns, kernel.whole_block())
                                           .row->c.fragment.slots));
        }
    });
    return widest;
}

}  // namespace

RegisterSplit split_registers(const tile::Kernel& kernel, int resident_blocks) {
    const int consumers = kernel.threads / warpgroup_size;
    const int at_launch = register_budget((consumers + 1) * warpgroup_size * resident_blocks);
    if (at_launch == max_thread_registers) {
        return {at_launch, at_launch, at_launch};
    }
    const auto leaving = [&](int producer) {
        const int consumer =
            std::min((at_launch * (consumers + 1) - producer) / consumers, max_thread_registers);
        return RegisterSplit{at_launch, producer, consumer / register_unit * register_unit};
    };
    const RegisterSplit ample = leaving(ample_producer_registers);
    const bool transposes = tile::any_statement(kernel.body, is_one_of<tile::Transpose>);
    const RegisterSplit lean = leaving(fewest_registers + (transposes ? register_unit : 0));
    const bool has_room =
        ample.consumer >= std::min(lean.consumer, registers_needed(kernel) + address_registers);
    const RegisterSplit& split = has_room ? ample : lean;
    return split.consumer > at_launch ? split : RegisterSplit{at_launch, at_launch, at_launch};
}

bool has_registers_for(const tile::Kernel& kernel, int resident_blocks) {
    const RegisterSplit split = split_registers(kernel, resident_blocks);
    const int needed = registers_needed(kernel);
    // The estimate runs high, so it may pass the budget a little where the producer costs almost nothing.
    const bool loses_little = resident_blocks == 1 &&
                              register_budget(kernel.threads) - split.consumer < 2 * register_unit &&
                              needed <= split.consumer * 5 / 4;
    return widest_instruction(kernel) + address_registers <= split.at_launch &&
           (loses_little || needed <= split.consumer);
}

int64_t scheduled_shared_bytes(const tile::Kernel& kernel, const Context& context) {
    return shared_bytes_used(allocate_shared_memory(open_rings(kernel, context), context));
}

int resident_blocks(const tile::Kernel& kernel, const Context& context) {
    const bool has_producer = tile::roles_of(kernel) != nullptr;
    const int needed = registers_needed(kernel);
    int blocks = blocks_that_fit(context.target, {kernel.threads + (has_producer ? warpgroup_size : 0),
                                                  has_producer ? 0 : std::min(needed, max_thread_registers),
                                                  scheduled_shared_bytes(kernel, context)});
    if (const auto columns = static_cast<int>(packed_columns(kernel)); columns > 0) {
        blocks = std::min(blocks, tensor_memory_columns / allocated_columns(columns));
    }
    if (!has_producer) {
        return needed <= max_thread_registers * 5 / 4 ? blocks : 0;  // the estimate runs high
    }
    blocks = std::min(blocks, most_blocks_with_producers);
    while (blocks > 0 && !has_registers_for(kernel, blocks)) {
        --blocks;
    }
    return blocks;
}

Expr tile_count(const tile::Kernel& kernel) {
    return simplify(cast(kernel.grid[0], DType::int64) * kernel.grid[1] * kernel.grid[2]);
}

bool fits_at_once(const tile::Kernel& kernel, const Target& target) {
    return tile_count(kernel)->bounds.high <= int64_t{kernel.resident_blocks} * target.multiprocessors;
}

}  // namespace warpglass
