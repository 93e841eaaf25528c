#include "core/lower/loop_partition.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/lower/addressing.h"
#include "core/lower/vector_access.h"

namespace warpglass {
namespace {

std::vector<tile::Access> register_accesses(const Lowering& lowering, const tile::Parallel& loop) {
    std::vector<tile::Access> accesses = tile::all_accesses(loop.body);
    std::erase_if(accesses, [&](const tile::Access& access) {
        return !lowering.storage.contains(access.buffer) || !lowering.storage.at(access.buffer).registers;
    });
    std::stable_partition(accesses.begin(), accesses.end(),
                          [](const tile::Access& access) { return access.writes; });
    return accesses;
}

// Replicas may all run the loop only if none of them could see what the canonical owner does to memory.
bool replicas_must_sit_out(const Lowering& lowering, const tile::Parallel& loop) {
    bool writes_registers = false;
    bool sees_own_effects = false;
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        if (access.writes && is_in_memory(lowering, access.buffer)) {
            sees_own_effects = sees_own_effects || tile::reads(loop.body, access.buffer);
        } else {
            writes_registers = writes_registers || access.writes;
        }
    }
    return sees_own_effects || !writes_registers;
}

std::vector<BufferRef> misfits_of(const Lowering& lowering, const Partition& partition,
                                  const tile::Parallel& loop, const std::vector<tile::Access>& accesses) {
    std::vector<BufferRef> misfits;
    for (const tile::Access& access : accesses) {
        if (std::find(misfits.begin(), misfits.end(), access.buffer) == misfits.end() &&
            !fitting_slot(partition, loop, access, *lowering.storage.at(access.buffer).registers,
                          integer(0))) {
            misfits.push_back(access.buffer);
        }
    }
    return misfits;
}

// The access whose shape decides the partition: a store that could split a byte, else one to global memory.
std::optional<tile::Access> leading_access(std::vector<tile::Access> accesses) {
    const auto rank = [](const tile::Access& access) {
        return std::tuple(access.writes && is_sub_byte(access.buffer->dtype),
                          access.buffer->scope == Scope::global, access.writes);
    };
    const auto best =
        std::max_element(accesses.begin(), accesses.end(),
                         [&](const auto& left, const auto& right) { return rank(left) < rank(right); });
    return best == accesses.end() || best->indices.empty() ? std::nullopt : std::optional(*best);
}

Partition dealt_partition(const Site& site, const tile::Parallel& loop) {
    std::vector<int> order(loop.variables.size());
    std::iota(order.begin(), order.end(), 0);
    const std::optional<tile::Access> leader = leading_access(movable_accesses(site.lowering, loop.body));
    if (!leader) {
        return flat_partition(loop, order, site.threads, 1);
    }
    std::stable_partition(order.begin(), order.end(), [&](int variable) {
        return !depends_on(leader->indices.back(), loop.variables[variable]);
    });
    int run = preferred_run({element_count(loop.extents)}, site.threads.count,
                            storage_bits(leader->buffer->dtype), site.lowering.rules.byte_ownership);
    for (; run > 1; run /= 2) {
        const Partition partition = flat_partition(loop, order, site.threads, run);
        const Var member = make_index("member", run);
        const Expr slot = use(make_index("slot", partition.layout.slot_count() / run)) * run + use(member);
        const Iteration iteration =
            iteration_of(partition, loop, use(make_index("rank", partition.layout.thread_count())), slot);
        const std::optional<VectorAccess> wide =
            vectorise(ScalarCode(site, iteration), *leader, member, iteration.valid);
        if (wide && wide->width() == run) {
            break;
        }
    }
    return flat_partition(loop, order, site.threads, run);
}

}  // namespace

int run_of(const RegisterLayout& layout) {
    if (layout.slots.empty() || layout.slots.front().stride != 1) {
        return 1;
    }
    return std::gcd(layout.slots.front().extent, widest_access_bytes * 8);
}

LoopChoice choose_partition(const Site& site, const tile::Parallel& loop) {
    const Lowering& lowering = site.lowering;
    std::set<Var> inner;
    tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
        inner.insert(tile::variable_bound_by(statement));
    });
    const auto is_invariant = [&](const Expr& offset) {
        return !offset->reads_memory && lowering.uniformity.is_uniform(offset) &&
               std::none_of(inner.begin(), inner.end(),
                            [&](const Var& variable) { return variable && depends_on(offset, variable); });
    };
    const std::vector<tile::Access> accesses = register_accesses(lowering, loop);
    std::optional<LoopChoice> best;
    for (const tile::Access& access : accesses) {
        std::optional<Partition> partition =
            anchored_partition(loop, access, *lowering.storage.at(access.buffer).registers, is_invariant);
        if (!partition) {
            continue;
        }
        partition->canonical_only = is_replicated(partition->layout) && replicas_must_sit_out(lowering, loop);
        LoopChoice choice{*partition, misfits_of(lowering, *partition, loop, accesses)};
        if (!best || choice.misfits.size() < best->misfits.size()) {
            best = std::move(choice);
        }
        if (best->misfits.empty()) {
            break;
        }
    }
    if (best) {
        return *best;
    }
    const Partition partition = dealt_partition(site, loop);
    return {partition, misfits_of(lowering, partition, loop, accesses)};
}

}  // namespace warpglass
