// Whether a kernel gets a producer warpgroup. It comes after the author's threads, which keep their numbers.
#include <algorithm>

#include "core/ir/index.h"
#include "core/lower/schedule/passes.h"
#include "core/lower/schedule/producer_loads.h"
#include "core/lower/schedule/residency.h"

namespace warpglass {
namespace {

// One that is multiplied, one that is about to be, and one that is being written.
constexpr int ample_transposed_stages = 3;

// Beside mma.sync on a target that has wgmma, more resident blocks hide the loads as well.
bool is_candidate(const tile::Kernel& kernel, const Target& target) {
    const auto multiplies_at_full_rate = [&](const tile::Statement& statement) {
        const tile::Gemm* gemm = tile::gemm_of(statement);
        return gemm != nullptr && (gemm->plan->uses_wgmma() || !target.has_wgmma);
    };
    const auto is_pipelined = [](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        return loop != nullptr && loop->stages > 0;
    };
    return target.has_tma && tile::any_statement(kernel.body, multiplies_at_full_rate) &&
           tile::any_statement(kernel.body, is_pipelined);
}

bool orders_its_own_work(const tile::Kernel& kernel) {
    return kernel.cluster_size > 1 || tile::any_statement(kernel.body, [](const tile::Statement& statement) {
               return is_one_of<tile::Role, tile::Directive, RegisterBudget, ForeignCall>(statement) ||
                      tile::uses_barrier(statement) || tile::orders_memory(statement);
           });
}

// Such a loop may be waiting for another block, and rely on the order in which the GPU starts them.
bool may_wait_for_other_blocks(const tile::Kernel& kernel) {
    const std::set<BufferRef> written = tile::written_tensors(kernel);
    return tile::any_statement(kernel.body, [&](const tile::Statement& statement) {
        return is_one_of<tile::While>(statement) &&
               std::ranges::any_of(written,
                                   [&](const BufferRef& tensor) { return tile::reads({statement}, tensor); });
    });
}

std::optional<Message> obstacle(const tile::Kernel& kernel, bool has_loads) {
    if (orders_its_own_work(kernel)) {
        return say("the kernel has roles, barriers, clusters or embedded C of its own");
    }
    if (!has_loads) {
        return say("no pipelined loop has a TMA load that alone fills its buffer and that can run ahead");
    }
    if (may_wait_for_other_blocks(kernel)) {
        return say("a `while` loop reads a tensor that the kernel writes, so blocks may wait for each other");
    }
    if (kernel.threads % warpgroup_size != 0 || kernel.threads + warpgroup_size > max_block_threads) {
        return say("{0} threads leave no room for a whole warpgroup after them", kernel.threads);
    }
    if (!has_registers_for(kernel, 1)) {
        return say("the kernel's own {0} threads are already short of registers", kernel.threads);
    }
    return std::nullopt;
}

bool has_only_short_loops(const tile::Block& producer) {
    constexpr int64_t most_trips = 8;
    return !tile::any_statement(producer, [](const tile::Statement& statement) {
        const auto* loop = std::get_if<tile::For>(&statement.node);
        return loop != nullptr && simplify(loop->stop - loop->start)->bounds.high > most_trips * loop->step;
    });
}

bool gathers_a_tile(const tile::Statement& statement) {
    const auto fills_shared_memory = [](const tile::Statement& inner) {
        const auto* store = std::get_if<tile::Store>(&inner.node);
        return store != nullptr && store->buffer->scope == Scope::shared &&
               std::ranges::any_of(tile::own_accesses(inner), [](const tile::Access& access) {
                   return access.buffer->scope == Scope::global;
               });
    };
    const auto* loop = std::get_if<tile::For>(&statement.node);
    return loop != nullptr && loop->stages > 0 && tile::any_statement(loop->body, fills_shared_memory);
}

// Some waits a producer cannot hide, and other blocks can.
std::optional<Message> why_better_without(const tile::Kernel& plain, const tile::Kernel& specialised,
                                          const Context& context) {
    if (specialised.resident_blocks == 0) {
        return say("its stages would not fit in shared memory beside the other buffers");
    }
    if (fits_at_once(specialised, context.target)) {
        return std::nullopt;
    }
    const tile::WarpRoles& roles = *tile::roles_of(specialised);
    const bool threads_load_too = tile::any_statement(roles.consumer, [](const tile::Statement& statement) {
        return statement.lag < 0 || gathers_a_tile(statement);
    });
    const int plain_blocks = resident_blocks(plain, context);
    // A warpgroup that is alone on a multiprocessor has no other to work while it waits.
    const bool is_alone = specialised.resident_blocks * plain.threads <= warpgroup_size;
    const bool crowds_out = specialised.resident_blocks == 1 && plain_blocks > 1 &&
                            tile::any_statement(roles.consumer, is_one_of<tile::Reduce>);
    if ((!threads_load_too && !crowds_out &&
         (!has_only_short_loops(roles.producer) ||
          (!is_alone && would_be_persistent(specialised, context)))) ||
        plain_blocks <= specialised.resident_blocks) {
        return std::nullopt;
    }
    return say("{0}, and more blocks fit a multiprocessor without one",
               threads_load_too ? say("the threads issue loads too")
               : crowds_out     ? say("a block leaves the tensor cores idle while it reduces")
                                : say("the loops are short"));
}

void give_registers(tile::Kernel& kernel, const Context& context) {
    tile::WarpRoles& roles = *tile::roles_of(kernel);
    const RegisterSplit registers = split_registers(kernel, kernel.resident_blocks);
    roles.producer_registers = registers.producer;
    roles.consumer_registers = registers.consumer;
    context.remarks.explain_kernel(
        say("A producer warpgroup after the kernel's {0} threads issues the loads. It "
            "keeps {1} registers a thread, and the others get {2}.",
            kernel.threads, registers.producer, registers.consumer),
        &Rules::producer);
    tile::for_each_statement(roles.transposer, [&](const tile::Statement& statement) {
        if (const auto* turn = std::get_if<tile::Transpose>(&statement.node)) {
            context.remarks.explain(
                statement.step,
                say("Two warps beside the producer transpose each stage of `{0}` as it lands.",
                    turn->source.buffer->name),
                &Rules::producer);
        }
    });
    tile::for_each_statement(roles.producer, [&](const tile::Statement& statement) {
        if (const auto* load = std::get_if<tile::AsyncCopy>(&statement.node)) {
            context.remarks.explain(
                statement.step,
                say("The producer issues it as soon as `{0}` is free.", load->target.buffer->name),
                &Rules::producer);
        }
    });
}

}  // namespace

tile::Kernel partition_warps(tile::Kernel kernel, const Context& context) {
    // Without derived barriers, the rings' own would hide the race that the switch is there to show.
    if (!context.rules.producer || !context.rules.barriers || !is_candidate(kernel, context.target)) {
        return kernel;
    }
    std::optional<tile::Kernel> specialised = with_producer(kernel, ample_transposed_stages);
    std::optional<Message> reason = obstacle(kernel, specialised.has_value());
    if (!reason) {
        specialised->resident_blocks = resident_blocks(*specialised, context);
        for (int stages = ample_transposed_stages - 1; stages >= 0 && specialised->resident_blocks == 0 &&
                                                       !tile::roles_of(*specialised)->transposer.empty();
             --stages) {
            specialised = with_producer(kernel, stages).value();
            specialised->resident_blocks = resident_blocks(*specialised, context);
        }
        // More places than the grid needs would let blocks that start early crowd onto a few multiprocessors.
        const int64_t needed = ceil_div(tile_count(kernel)->bounds.high, context.target.multiprocessors);
        if (context.rules.early_launch && needed > 1 && needed < specialised->resident_blocks) {
            specialised->resident_blocks = static_cast<int>(needed);
        }
        reason = why_better_without(kernel, *specialised, context);
    }
    if (reason) {
        context.remarks.explain_kernel(say("No producer warpgroup is added: {0}.", *reason));
        return kernel;
    }
    give_registers(*specialised, context);
    return std::move(*specialised);
}

}  // namespace warpglass
