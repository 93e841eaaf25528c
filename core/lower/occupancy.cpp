#include "core/lower/occupancy.h"

#include <algorithm>

#include "core/lower/addressing.h"

namespace warpglass {
namespace {

// PTX manual, "setmaxnreg".
constexpr int register_unit = 8;
constexpr int fewest_registers = 24;

constexpr int ample_producer_registers = 40;
constexpr int address_registers = 32;
constexpr int most_resident_blocks = 4;

int in_whole_units(int registers) {
    return registers / register_unit * register_unit;
}

// ptxas holds a single instruction's operands against the count at launch.
int widest_accumulator(const Lowering& lowering) {
    int widest = 0;
    for (const auto& [statement, plan] : lowering.gemms) {
        widest = std::max(widest, register_bytes(plan.leading_row().c) / 4);
    }
    return widest;
}

}  // namespace

int registers_needed(const Lowering& lowering) {
    int64_t bits = 0;
    for (const BufferRef& buffer : lowering.source.buffers) {
        const Buffer& lowered = *lowering.storage.at(buffer).lowered;
        if (lowered.scope == Scope::local && !buffer->alias_of) {
            bits += element_count(static_shape(lowered)) * storage_bits(lowered.dtype);
        }
    }
    return static_cast<int>(std::min<int64_t>(ceil_div(bits, 32), multiprocessor_registers)) +
           address_registers;
}

RegisterSplit split_registers(const Lowering& lowering, int resident_blocks) {
    const int consumers = lowering.source.threads / warpgroup_size;
    const int at_launch = register_budget((consumers + 1) * warpgroup_size * resident_blocks);
    if (at_launch == max_thread_registers) {
        return {at_launch, at_launch, at_launch};
    }
    const auto leaving = [&](int producer) {
        const int consumer =
            std::min((at_launch * (consumers + 1) - producer) / consumers, max_thread_registers);
        return RegisterSplit{at_launch, producer, in_whole_units(consumer)};
    };
    const RegisterSplit ample = leaving(ample_producer_registers);
    const RegisterSplit lean = leaving(fewest_registers);
    const bool has_room =
        ample.consumer >= std::min(lean.consumer, registers_needed(lowering) + address_registers);
    const RegisterSplit& split = has_room ? ample : lean;
    return split.consumer > at_launch ? split : RegisterSplit{at_launch, at_launch, at_launch};
}

bool has_registers_for(const Lowering& lowering, int resident_blocks) {
    const RegisterSplit split = split_registers(lowering, resident_blocks);
    // The estimate runs high, so it may pass the budget a little where the producer costs almost nothing.
    const bool loses_little = resident_blocks == 1 &&
                              register_budget(lowering.source.threads) - split.consumer < 2 * register_unit &&
                              registers_needed(lowering) <= split.consumer * 5 / 4;
    return widest_accumulator(lowering) + address_registers <= split.at_launch &&
           (loses_little || registers_needed(lowering) <= split.consumer);
}

int64_t tensor_core_cycles(const GemmPlan& plan) {
    constexpr int64_t product_bits_a_cycle = 32768;  // 2048 products of 16-bit values
    const Instruction& row = plan.leading_row();
    return plan.tiling.m * plan.tiling.n * plan.tiling.k * storage_bits(row.a.dtype) /
           (row.metadata ? 2 : 1) / product_bits_a_cycle;
}

int resident_blocks_alone(const Lowering& lowering, int64_t shared_bytes) {
    const int threads = lowering.source.threads;
    int blocks = lowering.target->multiprocessor_threads / threads;
    while (blocks > 0 && (shared_bytes > shared_bytes_for(*lowering.target, blocks) ||
                          registers_needed(lowering) > register_budget(threads * blocks))) {
        --blocks;
    }
    return blocks;
}

int64_t shared_bytes_for(const Target& target, int resident_blocks) {
    const int reserved = target.multiprocessor_shared_bytes - target.block_shared_bytes;
    return target.multiprocessor_shared_bytes / resident_blocks - reserved;
}

int resident_blocks(const Lowering& lowering, int64_t shared_bytes) {
    const Target& target = *lowering.target;
    int blocks = std::min(most_resident_blocks,
                          target.multiprocessor_threads / (lowering.source.threads + warpgroup_size));
    while (blocks > 0 &&
           (shared_bytes > shared_bytes_for(target, blocks) || !has_registers_for(lowering, blocks))) {
        --blocks;
    }
    return blocks;
}

}  // namespace warpglass
