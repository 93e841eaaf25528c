#include "core/ir/tile_walk.h"

#include <algorithm>
#include <type_traits>

#include "core/support/overloaded.h"

namespace warpglass::tile {
namespace {

// `Self` is Statement or const Statement, so that each walk is written once.
template <typename Self>
auto blocks_of(Self& statement) {
    std::vector<std::conditional_t<std::is_const_v<Self>, const Block*, Block*>> blocks;
    std::visit(
        [&](auto& node) {
            if constexpr (requires { node.body; }) {
                blocks = {&node.body};
            } else if constexpr (requires { node.then_body; }) {
                blocks = {&node.then_body, &node.else_body};
            }
        },
        statement.node);
    return blocks;
}

// Calls `visit(region, is_target)`.
template <typename Self, typename Visit>
void regions_of(Self& statement, const Visit& visit) {
    std::visit(
        [&](auto& node) {
            if constexpr (requires { node.source; }) {
                visit(node.source, false);
            }
            if constexpr (requires { node.target; }) {
                visit(node.target, true);
            }
        },
        statement.node);
    if (auto* gemm = std::get_if<Gemm>(&statement.node)) {
        visit(gemm->a, false);
        visit(gemm->b, false);
        if (gemm->metadata) {
            visit(*gemm->metadata, false);
        }
        if (gemm->scales) {
            visit(gemm->scales->a, false);
            visit(gemm->scales->b, false);
        }
        visit(gemm->c, true);
    }
}

template <typename Node, typename Visit>
void fields_of(Node& node, const Visit& visit) {
    if constexpr (requires { node.indices; }) {
        std::for_each(node.indices.begin(), node.indices.end(), visit);
    }
    if constexpr (requires { node.value; }) {
        visit(node.value);
    }
    if constexpr (requires { node.values; }) {
        std::for_each(node.values.begin(), node.values.end(), visit);
    }
    if constexpr (requires { node.callee; }) {
        for (auto& argument : node.arguments) {
            visit(argument.value);
        }
    }
    if constexpr (requires { node.lane; }) {
        visit(node.lane);
    }
    if constexpr (requires { node.mask; }) {
        if (node.mask) {
            visit(node.mask);
        }
    }
    if constexpr (requires { node.number; }) {
        visit(node.number);
    }
    if constexpr (requires { node.start; }) {
        visit(node.start);
        visit(node.stop);
    }
    if constexpr (requires { node.condition; }) {
        visit(node.condition);
    }
    if constexpr (requires { node.barrier.index; }) {
        visit(node.barrier.index);
    }
    if constexpr (requires { node.barrier->index; }) {
        if (node.barrier) {
            visit(node.barrier->index);
        }
    }
    if constexpr (requires { node.parity; }) {
        visit(node.parity);
    }
    if constexpr (requires { node.scales; }) {
        visit(node.clear);
        if (node.scales) {
            visit(node.scales->first_block);
        }
    }
}

template <typename Self, typename Visit>
void exprs_of(Self& statement, const Visit& visit) {
    regions_of(statement, [&](auto& region, bool) {
        std::for_each(region.offsets.begin(), region.offsets.end(), visit);
    });
    std::visit([&](auto& node) { fields_of(node, visit); }, statement.node);
}

bool reads_its_target(const Statement& statement) {
    return std::visit(
        Overloaded{[](const Gemm& gemm) { return !is_constant(gemm.clear, 1); },
                   [](const Reduce& reduce) { return !reduce.clear; }, [](const auto&) { return false; }},
        statement.node);
}

bool touches(const Block& block, const BufferRef& buffer, bool Access::* kind) {
    const std::vector<Access> accesses = all_accesses(block);
    return std::any_of(accesses.begin(), accesses.end(), [&](const Access& access) {
        return access.*kind && storage_of(access.buffer) == storage_of(buffer);
    });
}

}  // namespace

Region whole(const BufferRef& buffer) {
    return {buffer, std::vector<Expr>(buffer->shape.size(), integer(0)), static_shape(*buffer),
            buffer->shape_origins};
}

std::vector<const Block*> child_blocks(const Statement& statement) {
    return blocks_of(statement);
}
std::vector<Block*> child_blocks(Statement& statement) {
    return blocks_of(statement);
}

void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit) {
    for (const Statement& statement : block) {
        visit(statement);
        for (const Block* child : child_blocks(statement)) {
            for_each_statement(*child, visit);
        }
    }
}

void change_each_statement(Block& block, const std::function<void(Statement&)>& change) {
    for (Statement& statement : block) {
        change(statement);
        for (Block* child : child_blocks(statement)) {
            change_each_statement(*child, change);
        }
    }
}

void for_each_region(Statement& statement, const std::function<void(Region&)>& visit) {
    regions_of(statement, [&](Region& region, bool) { visit(region); });
}

void for_each_expr(Statement& statement, const std::function<void(Expr&)>& visit) {
    exprs_of(statement, visit);
}

void for_each_expr(const Statement& statement, const std::function<void(const Expr&)>& visit) {
    exprs_of(statement, visit);
}

Var variable_bound_by(const Statement& statement) {
    return std::visit(
        Overloaded{[](const Let& let) { return let.variable; }, [](const For& loop) { return loop.variable; },
                   [](const Atomic& atomic) { return atomic.previous; },
                   [](const Shuffle& shuffle) { return shuffle.result; },
                   [](const ForeignCall& call) { return call.result; }, [](const auto&) { return Var{}; }},
        statement.node);
}

bool is_collective(const Statement& statement) {
    const auto& node = statement.node;
    return std::holds_alternative<Copy>(node) || std::holds_alternative<Fill>(node) ||
           std::holds_alternative<Gemm>(node) || std::holds_alternative<Reduce>(node) ||
           std::holds_alternative<Scan>(node) || std::holds_alternative<Parallel>(node);
}

bool uses_barrier(const Statement& statement) {
    const auto* copy = std::get_if<Copy>(&statement.node);
    const auto* gemm = std::get_if<Gemm>(&statement.node);
    return may_wait(statement) || std::holds_alternative<BarrierArrive>(statement.node) ||
           std::holds_alternative<NamedBarrier>(statement.node) || (copy != nullptr && copy->barrier) ||
           (gemm != nullptr && gemm->barrier);
}

bool may_wait(const Statement& statement) {
    const auto* named = std::get_if<NamedBarrier>(&statement.node);
    return std::holds_alternative<BarrierWait>(statement.node) || (named != nullptr && named->waits);
}

bool orders_memory(const Statement& statement) {
    const auto* atomic = std::get_if<Atomic>(&statement.node);
    return atomic != nullptr && atomic->order != MemoryOrder::relaxed;
}

bool any_statement(const Block& block, const std::function<bool(const Statement&)>& test) {
    return std::ranges::any_of(block, [&](const Statement& statement) {
        return test(statement) || std::ranges::any_of(child_blocks(statement), [&](const Block* child) {
                   return any_statement(*child, test);
               });
    });
}

std::vector<Access> own_accesses(const Statement& statement) {
    std::vector<Access> accesses;
    for_each_expr(statement, [&](const Expr& expr) {
        if (!expr->reads_memory) {
            return;
        }
        for_each_node(expr, [&](const Expr& node) {
            if (node->kind == ExprKind::load) {
                accesses.push_back({node->buffer, node->arguments, true, false});
            }
        });
    });
    regions_of(statement, [&](const Region& region, bool is_target) {
        accesses.push_back(
            {region.buffer, region.offsets, !is_target || reads_its_target(statement), is_target});
    });
    if (const auto* store = std::get_if<Store>(&statement.node)) {
        accesses.push_back({store->buffer, store->indices, false, true});
    } else if (const auto* atomic = std::get_if<Atomic>(&statement.node)) {
        accesses.push_back({atomic->buffer, atomic->indices, true, atomic->op != AtomicOp::load});
    } else if (const auto* call = std::get_if<ForeignCall>(&statement.node)) {
        // A pointer may reach any element, which indices that are not known stand for.
        for (const ForeignArgument& argument : call->arguments) {
            if (argument.by_address) {
                std::vector<Expr> anywhere;
                for (const Expr& extent : argument.value->buffer->shape) {
                    anywhere.push_back(
                        use(make_index("anywhere", std::min(extent->bounds.high, max_dynamic_size))));
                }
                accesses.push_back({argument.value->buffer, std::move(anywhere), true, argument.writes});
            }
        }
    }
    return accesses;
}

std::vector<Access> all_accesses(const Block& block) {
    std::vector<Access> accesses;
    for_each_statement(block, [&](const Statement& statement) {
        for (Access& access : own_accesses(statement)) {
            accesses.push_back(std::move(access));
        }
    });
    return accesses;
}

bool reads(const Block& block, const BufferRef& buffer) {
    return touches(block, buffer, &Access::reads);
}
bool writes(const Block& block, const BufferRef& buffer) {
    return touches(block, buffer, &Access::writes);
}

}  // namespace warpglass::tile
