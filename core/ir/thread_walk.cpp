#include "core/ir/thread_walk.h"

#include <algorithm>

#include "core/support/overloaded.h"

namespace warpglass::thread {
namespace {

using Accesses = std::vector<Access>;

Accesses operands_of(const Multiply& multiply) {
    Accesses accesses;
    for (const auto* operand : {&multiply.a, &multiply.b}) {
        const auto* descriptor = std::get_if<Descriptor>(operand);
        accesses.push_back({descriptor != nullptr ? descriptor->start : std::get<Address>(*operand), false,
                            descriptor != nullptr});
    }
    for (const auto* extra : {&multiply.metadata, &multiply.scale_a, &multiply.scale_b}) {
        if (*extra) {
            accesses.push_back({**extra});
        }
    }
    accesses.push_back({multiply.c, true});
    return accesses;
}

Accesses pointers_of(const ForeignCall& call) {
    Accesses accesses;
    for (const ForeignArgument& argument : call.arguments) {
        if (argument.by_address) {
            accesses.push_back({{argument.value->buffer, argument.value->arguments.at(0)}, argument.writes});
        }
    }
    return accesses;
}

std::vector<Expr> values_of(const ForeignCall& call) {
    std::vector<Expr> values;
    for (const ForeignArgument& argument : call.arguments) {
        if (!argument.by_address) {
            values.push_back(argument.value);
        }
    }
    return values;
}

// Every address that the statement names. An mbarrier changes with an arrival, so that counts as a write.
Accesses addresses_of(const Statement& statement) {
    return std::visit(
        Overloaded{
            [](const Store& store) { return Accesses{{store.target, true}}; },
            [](const Move& move) { return Accesses{{move.source}, {move.target, true}}; },
            [](const Atomic& atomic) { return Accesses{{atomic.target, atomic.op != AtomicOp::load}}; },
            [](const AsyncCopy& copy) { return Accesses{{copy.source}, {copy.target, true}}; },
            [](const MatrixMove& move) {
                const Family family = move.instruction->family;
                const bool loads = family == Family::ldmatrix || family == Family::tcgen05_load;
                return Accesses{{move.registers, loads}, {move.row, !loads}};
            },
            [](const Multiply& multiply) { return operands_of(multiply); },
            [](const MbarrierInit& init) { return Accesses{{init.barrier, true}}; },
            [](const MbarrierArrive& arrive) { return Accesses{{arrive.barrier, true}}; },
            [](const MbarrierWait& wait) { return Accesses{{wait.barrier}}; },
            [](const TensorCopy& copy) {
                return copy.barrier ? Accesses{{copy.shared, true, true}, {*copy.barrier, true}}
                                    : Accesses{{copy.shared, false, true}};
            },
            [](const TensorMemoryControl& control) {
                using Kind = TensorMemoryControl::Kind;
                const bool writes = control.kind == Kind::allocate || control.kind == Kind::commit;
                return control.address ? Accesses{{*control.address, writes}} : Accesses{};
            },
            [](const ForeignCall& call) { return pointers_of(call); },
            [](const auto&) { return Accesses{}; },
        },
        statement.node);
}

std::vector<Expr> values_of(const Statement& statement) {
    using Exprs = std::vector<Expr>;
    return std::visit(
        Overloaded{
            [](const Let& let) { return Exprs{let.value}; },
            [](const Store& store) { return Exprs{store.value, store.peer}; },
            [](const Move& move) { return Exprs{move.peer}; },
            [](const Prefetch& prefetch) { return Exprs{prefetch.index}; },
            [](const Atomic& atomic) { return Exprs{atomic.value}; },
            [](const Shuffle& shuffle) { return Exprs{shuffle.value, shuffle.lane, shuffle.mask}; },
            [](const SyncWarp& sync) { return Exprs{sync.mask}; },
            [](const For& loop) { return Exprs{loop.start, loop.stop}; },
            [](const If& branch) { return Exprs{branch.condition}; },
            [](const While& loop) { return Exprs{loop.condition}; },
            [](const AsyncCopy& copy) { return Exprs{copy.valid}; },
            [](const Multiply& multiply) { return Exprs{multiply.accumulate}; },
            [](const MbarrierWait& wait) { return Exprs{wait.parity}; },
            [](const TensorCopy& copy) { return copy.coordinates; },
            [](const MbarrierArrive& arrive) { return Exprs{arrive.peer}; },
            [](const Print& print) { return print.values; },
            [](const Assert& check) { return Exprs{check.condition}; },
            [](const ForeignCall& call) { return values_of(call); },
            [](const auto&) { return Exprs{}; },
        },
        statement.node);
}

}  // namespace

std::vector<const Block*> child_blocks(const Statement& statement) {
    return blocks_of<const Block>(statement);
}
std::vector<Block*> child_blocks(Statement& statement) {
    return blocks_of<Block>(statement);
}

void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit) {
    walk_statements(block, visit);
}

bool holds(const Statement& statement, const std::function<bool(const Statement&)>& test) {
    return test(statement) || std::ranges::any_of(child_blocks(statement), [&](const Block* block) {
               return std::ranges::any_of(*block, [&](const Statement& inner) { return holds(inner, test); });
           });
}

void change_each_statement(Block& block, const std::function<void(Statement&)>& change) {
    walk_statements(block, change);
}

void for_each_expr(const Statement& statement, const std::function<void(const Expr&)>& visit) {
    for (const Expr& value : values_of(statement)) {
        if (value) {
            visit(value);
        }
    }
    for (const Access& access : addresses_of(statement)) {
        visit(access.address.index);
    }
}

Block barrier_for(ThreadRange threads, Span span) {
    return threads.count == 1 ? Block{} : Block{{Barrier{0, threads}, span}};
}

std::vector<Access> own_accesses(const Statement& statement) {
    Accesses accesses;
    for_each_expr(statement, [&](const Expr& expr) {
        if (!expr->reads_memory) {
            return;
        }
        for_each_node(expr, [&](const Expr& node) {
            if (node->kind == ExprKind::load) {
                accesses.push_back({{node->buffer, node->arguments[0]}});
            }
        });
    });
    for (Access& access : addresses_of(statement)) {
        accesses.push_back(std::move(access));
    }
    return accesses;
}

}  // namespace warpglass::thread
