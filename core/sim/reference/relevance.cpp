#include "core/sim/reference/relevance.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/ir/tile_walk.h"

namespace warpglass::reference {
namespace {

// Each statement is a node between what it reads and what it writes or binds.
class Flows {
public:
    explicit Flows(const tile::Program& program) {
        for (const tile::Kernel& kernel : program.kernels) {
            tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) { add(statement); });
        }
    }

    // Each statement then also follows from the branch or the loop around it, and a loop from its breaks.
    void add_control(const tile::Block& block, const tile::Statement* parent, const tile::Statement* loop) {
        for (const tile::Statement& statement : block) {
            link(parent, &statement);
            if (std::holds_alternative<tile::Break>(statement.node)) {
                link(&statement, loop);
            }
            for (const tile::Block* child : tile::child_blocks(statement)) {
                add_control(*child, &statement,
                            std::holds_alternative<tile::If>(statement.node) ? loop : &statement);
            }
        }
    }

    Holders before(Holders holders) const { return closure(std::move(holders), sources_); }
    Holders after(Holders holders) const { return closure(std::move(holders), targets_); }

private:
    using Edges = std::multimap<const void*, const void*>;

    void link(const void* from, const void* to) {
        targets_.emplace(from, to);
        sources_.emplace(to, from);
    }

    void add(const tile::Statement& statement) {
        Holders read;
        tile::for_each_expr(statement, [&](const Expr& expr) { add_holders(expr, read); });
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (access.reads) {
                read.insert(storage_of(access.buffer).get());
            }
            if (access.writes) {
                link(&statement, storage_of(access.buffer).get());
            }
        }
        for (const void* holder : read) {
            link(holder, &statement);
        }
        if (const Var bound = variable_bound_by(statement)) {
            link(&statement, bound.get());
        }
    }

    static Holders closure(Holders holders, const Edges& edges) {
        for (std::vector pending(holders.begin(), holders.end()); !pending.empty();) {
            auto [edge, end] = edges.equal_range(pending.back());
            for (pending.pop_back(); edge != end; ++edge) {
                if (holders.insert(edge->second).second) {
                    pending.push_back(edge->second);
                }
            }
        }
        return holders;
    }

    Edges sources_;
    Edges targets_;
};

// Indices decide, and so does a choice between operands that read more than its condition does: it may hide
// an access, or a value that was never written.
void add_deciding_parts(const Expr& value, Holders& deciding) {
    for_each_node(value, [&](const Expr& node) {
        if (node->kind == ExprKind::load) {
            std::ranges::for_each(node->arguments, [&](const Expr& index) { add_holders(index, deciding); });
        } else if (node->kind == ExprKind::operation &&
                   (node->op == Op::select || node->op == Op::logical_and || node->op == Op::logical_or)) {
            const Expr& condition = node->arguments.front();
            bool hides = false;
            for (size_t arm = 1; arm < node->arguments.size(); ++arm) {
                for_each_node(node->arguments[arm], [&](const Expr& part) {
                    if (hides || (part->kind != ExprKind::load && part->kind != ExprKind::variable)) {
                        return;
                    }
                    hides = true;
                    for_each_node(condition, [&](const Expr& other) { hides = hides && !same(part, other); });
                });
            }
            if (hides) {
                add_holders(condition, deciding);
            }
        }
    });
}

Holders find_deciding_values(const tile::Program& program, const Flows& flows) {
    Holders deciding;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            // The value may be the very expression that an index is.
            Expr carried = carried_value(statement);
            tile::for_each_expr(statement, [&](const Expr& expr) {
                if (expr == carried) {
                    add_deciding_parts(std::exchange(carried, nullptr), deciding);
                } else {
                    add_holders(expr, deciding);
                }
            });
        });
    }
    return flows.before(std::move(deciding));
}

}  // namespace

void add_holders(const Expr& expr, Holders& holders) {
    for_each_node(expr, [&](const Expr& node) {
        if (node->kind == ExprKind::variable) {
            holders.insert(node->variable.get());
        } else if (node->kind == ExprKind::load) {
            holders.insert(storage_of(node->buffer).get());
        }
    });
}

Expr carried_value(const tile::Statement& statement) {
    return std::visit(
        [](const auto& node) -> Expr {
            if constexpr (requires { node.value; }) {
                return node.value;
            } else {
                return nullptr;
            }
        },
        statement.node);
}

Holders find_deciding_values(const tile::Program& program) {
    return find_deciding_values(program, Flows(program));
}

Holders find_buffers_placed_by_data(const tile::Program& program, bool or_by_scalar_arguments) {
    Flows flows(program);
    Holders data;
    for (const tile::Kernel& kernel : program.kernels) {
        flows.add_control(kernel.body, nullptr, nullptr);
    }
    for (const BufferRef& tensor : program.tensors) {
        data.insert(tensor.get());
    }
    for (const Var& scalar : program.scalars) {
        if (or_by_scalar_arguments && std::ranges::count(program.arguments, scalar->name) > 0) {
            data.insert(scalar.get());
        }
    }
    data = flows.after(std::move(data));
    Holders placed;
    const auto note = [&](const tile::Access& access) {
        if (access.writes) {
            placed.insert(storage_of(access.buffer).get());
        }
    };
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            const auto* branch = std::get_if<tile::If>(&statement.node);
            // A loop over a tile decides nothing, even where data decides that it runs.
            const bool decides =
                data.contains(&statement) && !std::holds_alternative<tile::Parallel>(statement.node);
            for (const tile::Block* child : tile::child_blocks(statement)) {
                for (const tile::Access& access :
                     decides ? tile::all_accesses(*child) : std::vector<tile::Access>()) {
                    if (branch == nullptr || !tile::writes(branch->then_body, access.buffer) ||
                        !tile::writes(branch->else_body, access.buffer)) {
                        note(access);
                    }
                }
            }
            for (const tile::Access& access : tile::own_accesses(statement)) {
                Holders read;
                std::ranges::for_each(access.indices, [&](const Expr& index) { add_holders(index, read); });
                if (std::ranges::any_of(read, [&](const void* holder) { return data.contains(holder); })) {
                    note(access);
                }
            }
        });
    }
    return placed;
}

SpareMultiplies find_spare_multiplies(const tile::Program& program) {
    const Flows flows(program);
    const Holders deciding = find_deciding_values(program, flows);
    SpareMultiplies spare;
    std::set<int> needed_lines;
    Holders gemms;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            if (std::holds_alternative<tile::Gemm>(statement.node)) {
                (deciding.contains(&statement) ? needed_lines : spare.lines).insert(statement.span.line);
                gemms.insert(&statement);
            }
        });
    }
    std::erase_if(spare.lines, [&](int line) { return needed_lines.contains(line); });
    const Holders dependent = flows.after(std::move(gemms));
    const auto depends = [&](const tile::Statement& statement) { return dependent.contains(&statement); };
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body, [&](const tile::Statement& statement) {
            const auto* loop = std::get_if<tile::Parallel>(&statement.node);
            if (depends(statement) || (loop != nullptr && tile::any_statement(loop->body, depends))) {
                spare.dependent_lines.insert(statement.span.line);
            }
        });
    }
    return spare;
}

}  // namespace warpglass::reference
