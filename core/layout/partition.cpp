#include "core/layout/partition.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/ir/index.h"
#include "core/support/diagnostic.h"

namespace warpglass {
namespace {

// A number written with one variable for each prime factor of its digits. Another layout may group the same
// factors differently, and the simplifier can still pick its digits out of this sum.
struct PrimeDigits {
    Expr value = integer(0);
    std::vector<Var> variables;
};

PrimeDigits prime_digits(const std::vector<Digit>& digits) {
    PrimeDigits number;
    int place = 1;
    for (const Digit& digit : digits) {
        for (int rest = digit.extent, prime = 2; rest > 1;) {
            if (rest % prime != 0) {
                ++prime;
                continue;
            }
            number.variables.push_back(make_index("digit" + std::to_string(place), prime));
            number.value = number.value + use(number.variables.back()) * place;
            place *= prime;
            rest /= prime;
        }
    }
    return number;
}

bool uses_any(const Expr& expr, const std::vector<Var>& variables) {
    return std::any_of(variables.begin(), variables.end(),
                       [&](const Var& variable) { return depends_on(expr, variable); });
}

std::vector<Expr> bound_indices(const Iteration& iteration, const tile::Access& access) {
    std::vector<Expr> indices;
    for (const Expr& index : access.indices) {
        indices.push_back(simplify(cast(iteration.bind(index), DType::int32)));
    }
    return indices;
}

bool is_in_thread(const RegisterLayout& layout, const std::vector<Expr>& indices, const Expr& thread) {
    int64_t place = 1;
    for (const Digit& digit : layout.threads) {
        if (digit.axis != Digit::replica && !provably_equal(indices[digit.axis] / digit.stride % digit.extent,
                                                            thread / place % digit.extent)) {
            return false;
        }
        place *= digit.extent;
    }
    return true;
}

// Whether all the replicas of an element of `layout` run the same iterations.
bool reaches_every_replica(const Partition& partition, const RegisterLayout& layout) {
    if (!is_replicated(layout)) {
        return true;
    }
    const auto replica_places = [](const RegisterLayout& of) {
        std::vector<std::pair<int, int>> places;
        int place = 1;
        for (const Digit& digit : tidied(of).threads) {
            if (digit.axis == Digit::replica) {
                places.emplace_back(place, digit.extent);
            }
            place *= digit.extent;
        }
        return places;
    };
    return !partition.canonical_only && partition.layout.first_thread == layout.first_thread &&
           replica_places(partition.layout) == replica_places(layout);
}

}  // namespace

Expr Iteration::bind(const Expr& expr) const {
    return rewrite(expr, [&](const Expr& node) {
        for (const auto& [variable, value] : values) {
            if (node->variable == variable) {
                return cast(value, node->dtype);
            }
        }
        return node;
    });
}

int run_of(const RegisterLayout& layout) {
    if (layout.slots.empty() || layout.slots.front().stride != 1) {
        return 1;
    }
    return std::gcd(layout.slots.front().extent, widest_access_bytes * 8);
}

bool same_element(const tile::Access& left, const tile::Access& right) {
    return left.buffer == right.buffer && std::equal(left.indices.begin(), left.indices.end(),
                                                     right.indices.begin(), right.indices.end(), same);
}

std::optional<Partition> anchored_partition(const tile::Parallel& loop, const tile::Access& access,
                                            const RegisterLayout& layout, const InvariantTest& is_invariant) {
    Partition partition{.layout = layout, .anchor = access};
    std::vector<int> uses(loop.variables.size());
    for (size_t axis = 0; axis < access.indices.size(); ++axis) {
        Partition::AnchorAxis role{.offset = simplify(cast(access.indices[axis], DType::int32))};
        const auto variable =
            std::find_if(loop.variables.begin(), loop.variables.end(),
                         [&](const Var& candidate) { return depends_on(role.offset, candidate); });
        if (variable != loop.variables.end()) {
            role = {static_cast<int>(variable - loop.variables.begin()),
                    simplify(role.offset - use(*variable))};
            ++uses[role.variable];
        }
        const int64_t extent = role.variable < 0 ? 1 : loop.extents[role.variable];
        if (uses_any(role.offset, loop.variables) || !is_invariant(role.offset) ||
            role.offset->bounds.low < 0 || role.offset->bounds.high + extent > layout.shape[axis]) {
            return std::nullopt;
        }
        partition.anchor_axes.push_back(std::move(role));
    }
    for (size_t variable = 0; variable < uses.size(); ++variable) {
        if (uses[variable] != 1 && loop.extents[variable] != 1) {
            return std::nullopt;
        }
    }
    return partition;
}

Partition flat_partition(const tile::Parallel& loop, std::vector<int> order, ThreadRange threads, int run) {
    return {.layout = blocked_layout({element_count(loop.extents)}, threads, run),
            .flat_order = std::move(order)};
}

Iteration iteration_of(const Partition& partition, const tile::Parallel& loop, const Expr& thread,
                       const Expr& slot) {
    const std::vector<Expr> coordinates = coordinates_of(partition.layout, thread, slot);
    std::vector<Expr> values(loop.variables.size(), integer(0));
    Expr valid = partition.canonical_only ? is_canonical(partition.layout, thread) : boolean(true);
    for (size_t axis = 0; axis < partition.anchor_axes.size(); ++axis) {
        const auto& [variable, offset] = partition.anchor_axes[axis];
        const int64_t extent = variable < 0 ? 1 : loop.extents[variable];
        valid = both(valid, both(binary(Op::less_equal, offset, coordinates[axis]),
                                 less(coordinates[axis], offset + extent)));
        if (variable >= 0) {
            values[variable] = coordinates[axis] - offset;
        }
    }
    if (!partition.anchor) {
        valid = less(coordinates[0], partition.layout.shape[0]);
        Expr rest = coordinates[0];
        for (size_t at = partition.flat_order.size(); at-- > 0;) {
            const int variable = partition.flat_order[at];
            values[variable] = at == 0 ? rest : rest % loop.extents[variable];
            rest = rest / loop.extents[variable];
        }
    }
    Iteration iteration{.valid = simplify(valid)};
    for (size_t variable = 0; variable < values.size(); ++variable) {
        iteration.values.emplace_back(loop.variables[variable], simplify(values[variable]));
    }
    return iteration;
}

std::optional<Expr> fitting_slot(const Partition& partition, const tile::Parallel& loop,
                                 const tile::Access& access, const RegisterLayout& layout, const Expr& slot) {
    const RegisterLayout& own = partition.layout;
    if (access.writes && !reaches_every_replica(partition, layout)) {
        return std::nullopt;
    }
    if (partition.anchor && own == layout &&
        same_element({access.buffer, partition.anchor->indices}, access)) {
        return slot;
    }
    const int shift = own.first_thread - layout.first_thread;
    if (shift < 0 || shift + own.thread_count() > layout.thread_count()) {
        return std::nullopt;
    }
    const PrimeDigits thread = prime_digits(own.threads);
    const PrimeDigits slots = prime_digits(own.slots);
    const std::vector<Expr> indices =
        bound_indices(iteration_of(partition, loop, thread.value, slots.value), access);
    if (!is_in_thread(layout, indices, thread.value + shift)) {
        return std::nullopt;
    }
    // A slot that differed between threads would index registers at run time, which moves them to memory.
    if (uses_any(slot_of(layout, indices), thread.variables)) {
        return std::nullopt;
    }
    return slot_of(layout, bound_indices(iteration_of(partition, loop, integer(0), slot), access));
}

tile::Parallel loop_over(const tile::Region& region) {
    constexpr std::array names{"i", "j", "k", "l"};
    tile::Parallel loop;
    for (const int64_t extent : region.extents) {
        if (extent != 1) {
            loop.variables.push_back(make_index(names.at(loop.variables.size() % names.size()), extent));
            loop.extents.push_back(extent);
        }
    }
    return loop;
}

std::vector<Expr> indices_in(const tile::Region& region, const tile::Parallel& loop) {
    std::vector<Expr> indices = region.offsets;
    size_t next = 0;
    for (size_t axis = 0; axis < indices.size(); ++axis) {
        if (region.extents[axis] != 1) {
            indices[axis] = indices[axis] + use(loop.variables.at(next++));
        }
    }
    return indices;
}

tile::Parallel loop_of(const tile::Copy& copy) {
    tile::Parallel loop = loop_over(copy.target);
    loop.distribution = copy.distribution;
    const Expr value =
        cast(load(copy.source.buffer, indices_in(copy.source, loop)), copy.target.buffer->dtype);
    loop.body.push_back({tile::Store{copy.target.buffer, indices_in(copy.target, loop), value}});
    return loop;
}

tile::Parallel loop_of(const tile::Fill& fill) {
    tile::Parallel loop = loop_over(fill.target);
    loop.distribution = fill.distribution;
    loop.body.push_back({tile::Store{fill.target.buffer, indices_in(fill.target, loop), fill.value}});
    return loop;
}

}  // namespace warpglass
