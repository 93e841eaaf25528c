#include <algorithm>
#include <map>

#include "core/eval/device/meeting_iterations.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

constexpr int64_t most_points_tried = 1 << 16;

struct Use : tile::Access {
    std::vector<Expr> conditions;
};

void collect_uses(const tile::Block& block, const BufferRef& fragment,
                  std::optional<std::vector<Expr>> conditions, std::vector<Use>& uses) {
    for (const tile::Statement& statement : block) {
        for (tile::Access& access : tile::own_accesses(statement)) {
            if (access.buffer != fragment) {
                continue;
            }
            Use use{std::move(access), conditions.value_or(std::vector<Expr>{})};
            const auto known = std::ranges::find_if(uses, [&](const Use& other) {
                return std::ranges::equal(other.indices, use.indices, same) &&
                       other.conditions == use.conditions;
            });
            (known != uses.end() ? *known : uses.emplace_back(use)).writes |= use.writes;
        }
        const auto* branch = std::get_if<tile::If>(&statement.node);
        for (const tile::Block* inner : tile::child_blocks(statement)) {
            std::optional<std::vector<Expr>> inside = conditions;
            if (inside && branch != nullptr) {
                inside->push_back(inner == &branch->then_body
                                      ? branch->condition
                                      : operation(Op::logical_not, {branch->condition}));
            }
            collect_uses(*inner, fragment, std::move(inside), uses);
        }
    }
}

class Meetings {
public:
    explicit Meetings(const tile::Parallel& loop)
        : loop_(loop), own_(loop.variables.begin(), loop.variables.end()) {
        counters_ = loop.variables;
        tile::for_each_statement(loop.body, [&](const tile::Statement& statement) {
            own_.insert(tile::variable_bound_by(statement));
            if (const auto* inner = std::get_if<tile::For>(&statement.node)) {
                counters_.push_back(inner->variable);
            }
        });
    }

    void add_axes(const Use& write, const Use& other, std::set<Var>& axes) const {
        for (size_t axis = 0; axis < write.indices.size(); ++axis) {
            const Interval first = write.indices[axis]->bounds;
            const Interval second = other.indices[axis]->bounds;
            if (first.high < second.low || second.high < first.low) {
                return;
            }
        }
        std::vector<Var> suspects = loop_.variables;
        std::erase_if(suspects, [&](const Var& variable) {
            return variable->bounds.high == 0 || axes.contains(variable) ||
                   tells_apart(variable, write, other);
        });
        if (!suspects.empty() && may_meet(write, other, suspects)) {
            axes.insert(suspects.begin(), suspects.end());
        }
    }

private:
    bool is_invariant(const Expr& expr) const {
        bool varies = false;
        for_each_node(expr, [&](const Expr& node) {
            varies = varies || (node->variable && own_.contains(node->variable)) ||
                     (node->buffer && tile::writes(loop_.body, node->buffer));
        });
        return !varies;
    }

    // On some axis, both indices are the same multiple of the variable plus the same invariant.
    bool tells_apart(const Var& variable, const tile::Access& write, const tile::Access& other) const {
        for (size_t axis = 0; axis < write.indices.size(); ++axis) {
            const Expr& index = write.indices[axis];
            if (!depends_on(index, variable) || !provably_equal(index, other.indices[axis])) {
                continue;
            }
            const Expr base = substitute(index, variable, integer(0));
            const auto slope = as_integer(simplify(substitute(index, variable, integer(1)) - base));
            if (slope.value_or(0) != 0 && is_invariant(base) &&
                provably_equal(index, base + use(variable) * *slope)) {
                return true;
            }
        }
        return false;
    }

    // The indices less the write's at the loop's first point, which takes their invariant terms away.
    std::vector<Expr> relative(const tile::Access& access, const tile::Access& write) const {
        std::vector<Expr> indices;
        for (size_t axis = 0; axis < write.indices.size(); ++axis) {
            Expr origin = write.indices[axis];
            for (const Var& counter : counters_) {
                origin = substitute(origin, counter, integer(0, counter->dtype));
            }
            indices.push_back(is_invariant(origin) ? simplify(access.indices[axis] - origin)
                                                   : access.indices[axis]);
        }
        return indices;
    }

    // Gives each element that the indices reach, with the suspects' values there. False if they are not
    // known.
    bool for_each_point(
        const Use& use, const Use& write, const std::vector<Var>& suspects,
        const std::function<void(const Shape& element, const Shape& iteration)>& visit) const {
        const std::vector<Expr> indices = relative(use, write);
        std::vector<Var> used = counters_;
        std::erase_if(used, [&](const Var& counter) {
            return std::ranges::count(suspects, counter) == 0 &&
                   std::ranges::none_of(indices,
                                        [&](const Expr& index) { return depends_on(index, counter); });
        });
        Shape extents;
        for (const Var& counter : used) {
            extents.push_back(saturating_add(saturating_add(counter->bounds.high, -counter->bounds.low), 1));
        }
        const int64_t points = element_count(extents);
        for (int64_t number = 0; number < points && points <= most_points_tried; ++number) {
            const Shape point = unflatten(number, extents);
            const auto value_of = [&](const Variable& variable) -> std::optional<Bits> {
                const auto found = std::ranges::find(used, &variable, &Var::get);
                return found == used.end() ? std::nullopt
                                           : std::optional(variable.bounds.low + point[found - used.begin()]);
            };
            if (std::ranges::any_of(use.conditions, [&](const Expr& condition) {
                    return warpglass::evaluate(condition, value_of) == Bits{0};
                })) {
                continue;
            }
            Shape element;
            for (const Expr& index : indices) {
                const std::optional<Bits> value = warpglass::evaluate(index, value_of);
                if (!value) {
                    return false;
                }
                element.push_back(static_cast<int64_t>(*value));
            }
            Shape iteration;
            for (const Var& suspect : suspects) {
                iteration.push_back(static_cast<int64_t>(value_of(*suspect).value()));
            }
            visit(element, iteration);
        }
        return points <= most_points_tried;
    }

    bool may_meet(const Use& write, const Use& other, const std::vector<Var>& suspects) const {
        std::map<Shape, Shape> writers;
        bool meets = false;
        return !for_each_point(write, write, suspects,
                               [&](const Shape& element, const Shape& iteration) {
                                   meets = meets ||
                                           writers.try_emplace(element, iteration).first->second != iteration;
                               }) ||
               meets ||
               !for_each_point(other, write, suspects,
                               [&](const Shape& element, const Shape& iteration) {
                                   const auto writer = writers.find(element);
                                   meets = meets || (writer != writers.end() && writer->second != iteration);
                               }) ||
               meets;
    }

    const tile::Parallel& loop_;
    std::set<Var> own_;          // all that the loop binds
    std::vector<Var> counters_;  // of it and of the serial loops within it
};

}  // namespace

std::set<Var> meeting_axes(const tile::Parallel& loop, const BufferRef& fragment, bool under_conditions) {
    std::vector<Use> accesses;
    collect_uses(loop.body, fragment, under_conditions ? std::optional(std::vector<Expr>{}) : std::nullopt,
                 accesses);
    const Meetings meetings(loop);
    std::set<Var> axes;
    for (const Use& write : accesses) {
        for (size_t other = 0; write.writes && other < accesses.size(); ++other) {
            meetings.add_axes(write, accesses[other], axes);
        }
    }
    return axes;
}

}  // namespace warpglass::eval
