#include "core/ir/tile_walk.h"

#include <algorithm>

#include "core/support/overloaded.h"

namespace warpglass::tile {
namespace {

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
            if constexpr (requires { node.instruction; }) {
                visit(node.a, false);
                visit(node.b, false);
                visit(node.c, true);
            }
        },
        statement.node);
    if (auto* gemm = gemm_of(statement)) {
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
    if constexpr (requires { node.peer; }) {
        if (node.peer) {
            visit(node.peer);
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
    if constexpr (requires { node.stage; }) {
        if (node.stage) {
            visit(node.stage);
        }
    }
    if constexpr (requires { node.round; }) {
        visit(node.round);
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
    const Gemm* gemm = gemm_of(statement);
    const auto* reduce = std::get_if<Reduce>(&statement.node);
    const auto* store = std::get_if<AsyncStore>(&statement.node);
    return gemm != nullptr ? !is_constant(gemm->clear, 1)
                           : is_one_of<WarpMultiply>(statement) || (store != nullptr && store->adds) ||
                                 (reduce != nullptr && !reduce->clear);
}

// The buffers that lowering has given a statement beside its regions.
void add_temporaries(const Statement& statement, std::vector<Access>& accesses) {
    const auto add = [&](const BufferRef& buffer, bool writes) {
        if (buffer) {
            accesses.push_back({buffer, whole(buffer).offsets, true, writes});
        }
    };
    if (const Gemm* gemm = gemm_of(statement)) {
        for (const GemmRegisters& held : gemm->registers) {
            for (const BufferRef& buffer : {held.a, held.b, held.metadata, held.scale_a, held.scale_b}) {
                add(buffer, false);
            }
        }
    } else if (const auto* reduce = std::get_if<Reduce>(&statement.node)) {
        add(reduce->exchange, true);
    } else if (const auto* store = std::get_if<AsyncStore>(&statement.node)) {
        add(store->staging, true);
    }
}

bool touches(const Block& block, const BufferRef& buffer, bool Access::* kind) {
    const std::vector<Access> accesses = all_accesses(block);
    return std::any_of(accesses.begin(), accesses.end(), [&](const Access& access) {
        return access.*kind && storage_of(access.buffer) == storage_of(buffer);
    });
}

template <typename Statements, typename Visit>
void walk_block_statements(Statements& block, ThreadRange threads, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement, threads);
        if (!is_collective(statement)) {
            const auto* role = std::get_if<Role>(&statement.node);
            for (Statements* child : child_blocks(statement)) {
                walk_block_statements(*child, role != nullptr ? role->threads : threads, visit);
            }
        }
    }
}

}  // namespace

Region whole(const BufferRef& buffer) {
    return {buffer, std::vector<Expr>(buffer->shape.size(), integer(0)), static_shape(*buffer),
            buffer->shape_origins};
}

bool Kernel::in_registers(const BufferRef& buffer) const {
    const auto found = storage.find(buffer);
    return found != storage.end() && found->second.holders;
}

Gemm* gemm_of(Statement& statement) {
    auto* started = std::get_if<AsyncGemm>(&statement.node);
    return started != nullptr ? started : std::get_if<Gemm>(&statement.node);
}
const Gemm* gemm_of(const Statement& statement) {
    const auto* started = std::get_if<AsyncGemm>(&statement.node);
    return started != nullptr ? started : std::get_if<Gemm>(&statement.node);
}

WarpRoles* roles_of(Kernel& kernel) {
    return kernel.body.empty() ? nullptr : std::get_if<WarpRoles>(&kernel.body.back().node);
}
const WarpRoles* roles_of(const Kernel& kernel) {
    return kernel.body.empty() ? nullptr : std::get_if<WarpRoles>(&kernel.body.back().node);
}

Block& consumer_of(Kernel& kernel) {
    return roles_of(kernel) != nullptr ? roles_of(kernel)->consumer : kernel.body;
}
const Block& consumer_of(const Kernel& kernel) {
    return roles_of(kernel) != nullptr ? roles_of(kernel)->consumer : kernel.body;
}

std::optional<int> ring_of(const Statement& statement) {
    return std::visit(
        [](const auto& node) -> std::optional<int> {
            if constexpr (requires { node.ring; }) {
                return node.ring;
            }
            return std::nullopt;
        },
        statement.node);
}

std::vector<const Block*> child_blocks(const Statement& statement) {
    return blocks_of<const Block>(statement);
}
std::vector<Block*> child_blocks(Statement& statement) {
    return blocks_of<Block>(statement);
}

void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit) {
    walk_statements(block, visit);
}

void change_each_statement(Block& block, const std::function<void(Statement&)>& change) {
    walk_statements(block, change);
}

void for_each_region(Statement& statement, const std::function<void(Region&)>& visit) {
    regions_of(statement, [&](Region& region, bool) { visit(region); });
}

void for_each_region(const Statement& statement, const std::function<void(const Region&)>& visit) {
    regions_of(statement, [&](const Region& region, bool) { visit(region); });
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

void for_each_block_statement(const Block& block, ThreadRange threads,
                              const std::function<void(const Statement&, ThreadRange)>& visit) {
    walk_block_statements(block, threads, visit);
}

void change_each_block_statement(Block& block, ThreadRange threads,
                                 const std::function<void(Statement&, ThreadRange)>& change) {
    walk_block_statements(block, threads, change);
}

void replace_each_collective(Block& block, ThreadRange threads,
                             const std::function<Statement(Statement, ThreadRange)>& replace) {
    for (Statement& statement : block) {
        if (is_collective(statement)) {
            statement = replace(std::move(statement), threads);
            continue;
        }
        const auto* role = std::get_if<Role>(&statement.node);
        for (Block* child : child_blocks(statement)) {
            replace_each_collective(*child, role != nullptr ? role->threads : threads, replace);
        }
    }
}

bool is_collective(const Statement& statement) {
    return is_one_of<Copy, PeerCopy, Fill, Gemm, Reduce, Scan, Parallel, ConvertLayout, Transpose, AsyncCopy,
                     AsyncGemm, AsyncStore>(statement);
}

bool mentions(const Statement& statement, const Var& variable) {
    return holds(statement, [&](const Statement& inner) {
        bool found = false;
        for_each_expr(inner, [&](const Expr& expr) { found = found || depends_on(expr, variable); });
        return found;
    });
}

void substitute_in(Block& block, const Var& variable, const Expr& value) {
    change_each_statement(block, [&](Statement& statement) {
        for_each_expr(statement, [&](Expr& expr) { expr = substitute(expr, variable, value); });
    });
}

void replace_buffers(Block& block, const std::map<BufferRef, BufferRef>& replacements) {
    const auto replace = [&](BufferRef& buffer) {
        buffer = replacements.contains(buffer) ? replacements.at(buffer) : buffer;
    };
    change_each_statement(block, [&](Statement& statement) {
        for_each_region(statement, [&](Region& region) { replace(region.buffer); });
        for_each_expr(statement, [&](Expr& expr) {
            expr = rewrite(expr, [&](const Expr& node) {
                return replacements.contains(node->buffer)
                           ? load(replacements.at(node->buffer), node->arguments)
                           : node;
            });
        });
        if (auto* store = std::get_if<Store>(&statement.node)) {
            replace(store->buffer);
        } else if (auto* atomic = std::get_if<Atomic>(&statement.node)) {
            replace(atomic->buffer);
        }
    });
}

void replace_buffers(Kernel& kernel, const std::map<BufferRef, BufferRef>& replacements) {
    for (const auto& [old, replacement] : replacements) {
        std::ranges::replace(kernel.buffers, old, replacement);
        for (AuthoredLayout& layout : kernel.layouts) {
            layout.buffer = layout.buffer == old ? replacement : layout.buffer;
        }
    }
    replace_buffers(kernel.body, replacements);
}

bool uses_barrier(const Statement& statement) {
    const auto* copy = std::get_if<Copy>(&statement.node);
    const auto* gemm = std::get_if<Gemm>(&statement.node);
    return may_wait(statement) || is_one_of<BarrierArrive, NamedBarrier, PeerCopy>(statement) ||
           (copy != nullptr && copy->barrier) || (gemm != nullptr && gemm->barrier);
}

bool may_wait(const Statement& statement) {
    const auto* named = std::get_if<NamedBarrier>(&statement.node);
    return is_one_of<BarrierWait, SyncCluster>(statement) || (named != nullptr && named->waits);
}

bool reaches_peers(const Kernel& kernel) {
    return any_statement(kernel.body, [](const Statement& statement) {
        const auto* arrive = std::get_if<BarrierArrive>(&statement.node);
        return is_one_of<PeerCopy, SyncCluster>(statement) || (arrive != nullptr && arrive->peer);
    });
}

bool orders_memory(const Statement& statement) {
    const auto* atomic = std::get_if<Atomic>(&statement.node);
    return atomic != nullptr && atomic->order != MemoryOrder::relaxed;
}

bool any_statement(const Block& block, const std::function<bool(const Statement&)>& test) {
    return std::ranges::any_of(block, [&](const Statement& statement) { return holds(statement, test); });
}

bool holds(const Statement& statement, const std::function<bool(const Statement&)>& test) {
    return test(statement) || std::ranges::any_of(child_blocks(statement), [&](const Block* child) {
               return any_statement(*child, test);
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
    add_temporaries(statement, accesses);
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

int64_t count_accesses(const Block& block, const BufferRef& buffer) {
    return std::ranges::count_if(all_accesses(block), [&](const Access& access) {
        return storage_of(access.buffer) == storage_of(buffer);
    });
}

std::set<BufferRef> written_tensors(const Kernel& kernel) {
    std::set<BufferRef> written;
    for (const Access& access : all_accesses(kernel.body)) {
        if (access.writes && access.buffer->scope == Scope::global) {
            written.insert(storage_of(access.buffer));
        }
    }
    return written;
}

bool reads(const Block& block, const BufferRef& buffer) {
    return touches(block, buffer, &Access::reads);
}
bool writes(const Block& block, const BufferRef& buffer) {
    return touches(block, buffer, &Access::writes);
}

}  // namespace warpglass::tile
