#include "core/lower/layouts/loop_partition.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/ir/index.h"
#include "core/layout/inference.h"
#include "core/lower/layouts/access_widths.h"
#include "core/lower/storage.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

std::vector<tile::Access> register_accesses(const tile::Kernel& kernel, const tile::Parallel& loop) {
    std::vector<tile::Access> accesses = tile::all_accesses(loop.body);
    std::erase_if(accesses, [&](const tile::Access& access) {
        return !kernel.storage.contains(access.buffer) || !kernel.storage.at(access.buffer).registers;
    });
    std::ranges::stable_partition(accesses, [](const tile::Access& access) { return access.writes; });
    return accesses;
}

// Replicas may all run the loop only if none of them could see what the canonical owner does to memory.
bool replicas_must_sit_out(const tile::Kernel& kernel, const tile::Parallel& loop) {
    bool writes_registers = false;
    bool sees_own_effects = false;
    for (const tile::Access& access : tile::all_accesses(loop.body)) {
        if (access.writes && is_in_memory(kernel, access.buffer)) {
            sees_own_effects = sees_own_effects || tile::reads(loop.body, access.buffer);
        } else {
            writes_registers = writes_registers || access.writes;
        }
    }
    return sees_own_effects || !writes_registers;
}

std::vector<BufferRef> misplaced_in(const tile::Kernel& kernel, const Partition& partition,
                                    const tile::Parallel& loop, const std::vector<tile::Access>& accesses) {
    std::vector<BufferRef> misplaced;
    for (const tile::Access& access : accesses) {
        if (std::ranges::find(misplaced, access.buffer) == misplaced.end() &&
            !fitting_slot(partition, loop, access, *kernel.storage.at(access.buffer).registers, integer(0))) {
            misplaced.push_back(access.buffer);
        }
    }
    return misplaced;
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

Distribution led_by(const std::optional<tile::Access>& leader, const tile::Kernel& kernel, const Rules& rules,
                    const tile::Parallel& loop, ThreadRange threads) {
    Distribution flat{.order = std::vector<int>(loop.variables.size())};
    std::iota(flat.order.begin(), flat.order.end(), 0);
    const GuardedBody body = without_guard(loop.body);

    if (!leader) {
        return flat;
    }
    std::ranges::stable_partition(flat.order, [&](int variable) {
        return !depends_on(leader->indices.back(), loop.variables[variable]);
    });
    const Expr position = position_of(kernel, leader->buffer, leader->indices);
    const Expr is_inside = both(body.condition, in_range(kernel, leader->buffer, leader->indices));
    flat.run = preferred_run({element_count(loop.extents)}, threads.count,
                             storage_bits(leader->buffer->dtype), rules.byte_ownership);
    for (; flat.run > 1; flat.run /= 2) {
        const Partition partition = flat_partition(loop, flat.order, threads, flat.run);
        const Var member = make_index("member", flat.run);
        const Expr slot =
            use(make_index("slot", partition.layout.slot_count() / flat.run)) * flat.run + use(member);
        const Iteration iteration =
            iteration_of(partition, loop, use(make_index("rank", partition.layout.thread_count())), slot);
        const auto bind = [&](const Expr& expr) { return simplify(iteration.bind(expr)); };
        const std::optional<WideAccess> wide =
            widest_access(*leader, bind, bind(position), both(iteration.valid, bind(is_inside)), member);
        if (wide && wide->width() == flat.run) {
            break;
        }
    }
    return flat;
}

bool is_divided(const Expr& index) {
    bool found = false;
    for_each_node(index, [&](const Expr& node) {
        found = found || is_operation(node, Op::floor_modulo) || is_operation(node, Op::floor_divide);
    });
    return found;
}

// No order makes a gather wide, so the shared tile that it fills decides.
Distribution flattened(const tile::Kernel& kernel, const Rules& rules, const tile::Parallel& loop,
                       ThreadRange threads) {
    std::vector<tile::Access> accesses = movable_accesses(kernel, without_guard(loop.body).statements);
    const std::optional<tile::Access> leader = leading_access(accesses);
    Distribution flat = led_by(leader, kernel, rules, loop, threads);

    if (flat.run > 1 || !leader || leader->writes || !is_divided(leader->indices.back())) {
        return flat;
    }
    std::erase_if(accesses, [](const tile::Access& access) { return !access.writes; });
    const Distribution other = led_by(leading_access(accesses), kernel, rules, loop, threads);
    return other.run > 1 ? other : flat;
}

// One for each access to `only`, or to any fragment if that is null, in which each iteration has its own
// element.
std::vector<Partition> anchored(const tile::Kernel& kernel, const Uniformity& uniformity,
                                const tile::Parallel& loop, const std::vector<tile::Access>& accesses,
                                const BufferRef& only) {
    std::set<Var> inner;
    tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
        inner.insert(tile::variable_bound_by(statement));
    });
    const auto is_invariant = [&](const Expr& offset) {
        return !offset->reads_memory && uniformity.is_uniform(offset) &&
               std::ranges::none_of(
                   inner, [&](const Var& variable) { return variable && depends_on(offset, variable); });
    };
    std::vector<Partition> partitions;
    for (const tile::Access& access : accesses) {
        const auto is_known = [&](const Partition& known) { return same_element(*known.anchor, access); };
        if ((only && access.buffer != only) || std::ranges::any_of(partitions, is_known)) {
            continue;
        }
        if (std::optional<Partition> partition =
                anchored_partition(loop, access, *kernel.storage.at(access.buffer).registers, is_invariant)) {
            partition->canonical_only =
                is_replicated(partition->layout) && replicas_must_sit_out(kernel, loop);
            partitions.push_back(std::move(*partition));
        }
    }
    return partitions;
}

}  // namespace

Iterations iterations_of(tile::Statement& statement) {
    return std::visit(
        Overloaded{
            [](tile::Parallel& loop) { return Iterations{loop, &loop.distribution}; },
            [](tile::Fill& fill) { return Iterations{loop_of(fill), &fill.distribution}; },
            [](tile::ConvertLayout& move) {
                return Iterations{loop_of(tile::Copy{move.source, move.target}), &move.distribution};
            },
            [](tile::PeerCopy& copy) {
                return Iterations{loop_of(tile::Copy{copy.source, copy.target}), &copy.distribution};
            },
            [](tile::Copy& copy) {
                const bool is_by_threads = copy.plan.method == CopyMethod::threads &&
                                           copy.source.buffer->scope != Scope::tensor_memory &&
                                           copy.target.buffer->scope != Scope::tensor_memory;
                return is_by_threads ? Iterations{loop_of(copy), &copy.distribution} : Iterations{};
            },
            [](auto&) { return Iterations{}; },
        },
        statement.node);
}

LoopChoice choose_distribution(const tile::Kernel& kernel, const Rules& rules, const Uniformity& uniformity,
                               const tile::Parallel& loop, ThreadRange threads) {
    const std::vector<tile::Access> accesses = register_accesses(kernel, loop);
    std::optional<LoopChoice> best;
    for (const Partition& partition : anchored(kernel, uniformity, loop, accesses, nullptr)) {
        LoopChoice choice{{.follows = partition.anchor->buffer},
                          misplaced_in(kernel, partition, loop, accesses)};
        if (!best || choice.misplaced.size() < best->misplaced.size()) {
            best = std::move(choice);
        }
        if (best->misplaced.empty()) {
            break;
        }
    }
    if (best) {
        return *best;
    }
    const Distribution flat = flattened(kernel, rules, loop, threads);
    return {flat, misplaced_in(kernel, flat_partition(loop, flat.order, threads, flat.run), loop, accesses)};
}

Partition partition_of(const tile::Kernel& kernel, const Uniformity& uniformity, const tile::Parallel& loop,
                       ThreadRange threads) {
    const auto& [follows, run, order] = loop.distribution;
    if (!follows) {
        return flat_partition(loop, order, threads, run);
    }
    const std::vector<tile::Access> accesses = register_accesses(kernel, loop);
    std::vector<Partition> partitions = anchored(kernel, uniformity, loop, accesses, follows);
    ensure(!partitions.empty(), "a loop can follow the fragment that it names");
    return std::move(*std::find_if(partitions.begin(), partitions.end() - 1, [&](const Partition& partition) {
        return misplaced_in(kernel, partition, loop, accesses).empty();
    }));
}

}  // namespace warpglass
