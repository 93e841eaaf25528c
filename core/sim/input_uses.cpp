#include "core/sim/input_uses.h"

#include <algorithm>
#include <map>

#include "core/ir/index.h"
#include "core/ir/tile_walk.h"
#include "core/sim/reference/block_memory.h"
#include "core/support/overloaded.h"

namespace warpglass {
namespace {

constexpr int64_t default_trip_count = 8;
constexpr int most_rounds = 12;  // the longest chain of names and buffers that a use is followed through

bool is_ranged(UseKind kind) {
    return kind == UseKind::trip_count || kind == UseKind::index || kind == UseKind::store_index;
}

class UseFinder {
public:
    explicit UseFinder(const ScalarValues& scalars) : scalars_(scalars) {}

    void visit(const tile::Statement& statement) {
        tile::for_each_expr(statement, [&](const Expr& expr) {
            for_each_node(expr, [&](const Expr& node) { visit(node); });
        });
        std::visit(Overloaded{[&](const tile::Let& let) { demand(let.value, use_of(let.variable.get())); },
                              [&](const tile::Shuffle& shuffle) {
                                  demand(shuffle.value, use_of(shuffle.result.get()));
                              },
                              [&](const tile::Store& store) { visit(store); },
                              [&](const tile::Atomic& atomic) {
                                  demand_indices(atomic.buffer, atomic.indices, UseKind::index);
                              },
                              [&](const tile::For& loop) { visit(loop); },
                              [&](const tile::While& loop) {
                                  demand(loop.condition, {UseKind::trip_count, default_trip_count});
                              },
                              [&](const Assert& check) { demand_limits(check.condition); },
                              [&](const tile::Copy& copy) { visit(copy); },
                              [&](const tile::Gemm& gemm) { visit(gemm); }, [](const auto& /*other*/) {}},
                   statement.node);
    }

    InputUse use_of(const void* holder) const {
        const auto found = uses_.find(holder);
        return found == uses_.end() ? InputUse{} : found->second;
    }

private:
    static UseKind store_kind(const BufferRef& buffer) {
        return buffer->scope == Scope::global || buffer->scope == Scope::shared ? UseKind::store_index
                                                                                : UseKind::index;
    }

    void visit(const Expr& node) {
        if (node->kind == ExprKind::load) {
            demand_indices(node->buffer, node->arguments, UseKind::index);
        } else if (node->kind != ExprKind::operation) {
            return;
        } else if (node->op == Op::bit_and || node->op == Op::shift_right || node->op == Op::popcount) {
            demand(node->arguments[0], {UseKind::bit_field});
        } else if (node->op == Op::sqrt || node->op == Op::rsqrt || node->op == Op::log ||
                   node->op == Op::log2 || node->op == Op::log10 || node->op == Op::log1p ||
                   node->op == Op::pow) {
            demand(node->arguments[0], {UseKind::positive});
        } else if ((node->op == Op::less || node->op == Op::less_equal) &&
                   is_integer(node->arguments[0]->dtype)) {
            demand_length(node->arguments[0], node->arguments[1]);
            demand_length(node->arguments[1], node->arguments[0]);
        }
    }

    // What a position is compared with is a length, and one below 1 would mask a whole row.
    void demand_length(const Expr& length, const Expr& position) {
        const bool is_position = position->kind == ExprKind::operation
                                     ? position->op == Op::add && !position->reads_memory
                                     : position->kind == ExprKind::variable && position->bounds.low >= 0;
        if (is_position && info(length->dtype).bits >= 32 && length->kind != ExprKind::operation) {
            demand(length, {UseKind::positive});
        }
    }

    void visit(const tile::Store& store) {
        demand_indices(store.buffer, store.indices, store_kind(store.buffer));
        demand(store.value, use_of(storage_of(store.buffer).get()));
    }

    void visit(const tile::For& loop) {
        const InputUse counter = use_of(loop.variable.get());
        const InputUse bound{UseKind::trip_count,
                             is_ranged(counter.kind) ? counter.limit : default_trip_count};
        demand(loop.start, bound);
        demand(loop.stop, bound);
    }

    void visit(const tile::Copy& copy) {
        demand_indices(copy.source.buffer, copy.source.offsets, UseKind::index);
        demand_indices(copy.target.buffer, copy.target.offsets, store_kind(copy.target.buffer),
                       copy.target.extents);
        note(storage_of(copy.source.buffer).get(), use_of(storage_of(copy.target.buffer).get()));
    }

    void visit(const tile::Gemm& gemm) {
        if (gemm.metadata) {
            note(storage_of(gemm.metadata->buffer).get(),
                 {.kind = UseKind::metadata, .dtype = gemm.a.buffer->dtype});
        }
        if (gemm.scales) {
            for (const tile::Region* region : {&gemm.scales->a, &gemm.scales->b}) {
                note(storage_of(region->buffer).get(), {.kind = UseKind::scale, .dtype = gemm.scales->dtype});
            }
        }
    }

    // An assertion such as `0 <= x < n` says what the author's inputs look like.
    void demand_limits(const Expr& condition) {
        if (condition->kind != ExprKind::operation) {
            return;
        }
        if (condition->op == Op::logical_and) {
            demand_limits(condition->arguments[0]);
            demand_limits(condition->arguments[1]);
        } else if (condition->op == Op::less || condition->op == Op::less_equal) {
            if (const std::optional<int64_t> limit = known_integer(condition->arguments[1]); limit > 0) {
                demand(condition->arguments[0],
                       {UseKind::index, saturating_add(*limit, condition->op == Op::less ? 0 : 1)});
            }
        }
    }

    std::optional<int64_t> known_integer(const Expr& expr) const {
        const std::optional<Bits> known =
            evaluate(expr, [&](const Variable& variable) -> std::optional<Bits> {
                const auto found = scalars_.find(variable.name);
                return found == scalars_.end() ? std::nullopt : std::optional(found->second);
            });
        return known && is_integer(expr->dtype) ? std::optional(static_cast<int64_t>(*known)) : std::nullopt;
    }

    void demand_indices(const BufferRef& buffer, const std::vector<Expr>& indices, UseKind kind,
                        const Shape& extents = {}) {
        for (size_t axis = 0; axis < indices.size(); ++axis) {
            const auto limit = static_cast<int64_t>(reference::launch_value(buffer->shape[axis], scalars_));
            demand(indices[axis], {kind, limit, extents.empty() ? 1 : extents[axis]});
        }
    }

    void note(const void* holder, const InputUse& use) {
        InputUse& known = uses_[holder];
        const InputUse before = known;
        known = use.kind > known.kind ? use : known;
        if (is_ranged(before.kind) && is_ranged(use.kind)) {
            // A trip count that indexes nothing has only a default limit, which gives way.
            const bool alike = (before.kind == UseKind::trip_count) == (use.kind == UseKind::trip_count);
            const bool counts = known.kind == UseKind::trip_count;
            known.limit =
                alike ? (counts ? std::max(before.limit, use.limit) : std::min(before.limit, use.limit))
                      : known.limit;
            known.spacing = std::max(before.spacing, use.spacing);
        }
    }

    void demand(const Expr& expr, const InputUse& use) {
        if (use.kind == UseKind::number || (is_ranged(use.kind) && is_float(expr->dtype))) {
            return;
        }
        if (expr->kind == ExprKind::variable) {
            note(expr->variable.get(), use);
        } else if (expr->kind == ExprKind::load) {
            note(storage_of(expr->buffer).get(), use);
        } else if (expr->kind != ExprKind::operation) {
            return;
        } else if (expr->op == Op::cast || expr->op == Op::reinterpret || expr->op == Op::select) {
            const size_t first_value = expr->op == Op::select ? 1 : 0;
            for (size_t index = first_value; index < expr->arguments.size(); ++index) {
                demand(expr->arguments[index], use);
            }
        } else if (use.kind == UseKind::positive && (expr->op == Op::divide || expr->op == Op::multiply)) {
            if (const Expr& factor = expr->arguments[1];
                factor->kind == ExprKind::constant && to_double(factor->bits, factor->dtype) > 0) {
                demand(expr->arguments[0], use);
            }
        } else if (is_ranged(use.kind) || (use.kind == UseKind::positive && expr->op == Op::add)) {
            demand(expr->arguments.front(), through(*expr, expr->arguments.back(), use, true));
            demand(expr->arguments.back(), through(*expr, expr->arguments.front(), use, false));
        }
    }

    // What one operand must be, so that the operation's result suits `use`.
    InputUse through(const ExprNode& operation, const Expr& other, InputUse use, bool is_left) const {
        const std::optional<int64_t> known = known_integer(other);
        const int64_t factor = std::max<int64_t>(1, std::abs(known.value_or(1)));
        switch (operation.op) {
        case Op::add:
            // An index within a tile is added to the tile's start.
            if (!known && other->bounds.low >= 0 && other->bounds.high < use.limit / 2) {
                use.spacing += other->bounds.high;
            }
            return use;
        case Op::multiply:
            return {use.kind, ceil_div(use.limit, factor), ceil_div(use.spacing, factor)};
        case Op::floor_divide:
        case Op::trunc_divide:
            return is_left ? InputUse{use.kind, saturating_multiply(use.limit, factor), use.spacing}
                           : InputUse{};
        case Op::subtract:
        case Op::negate:
        case Op::minimum:
        case Op::maximum:
        case Op::less:
        case Op::less_equal:
        case Op::logical_and:
            return use;
        default:
            return {};
        }
    }

    const ScalarValues& scalars_;
    std::map<const void*, InputUse> uses_;  // by variable, or by the buffer that owns the memory
};

bool reads_neighbours(const std::vector<tile::Access>& accesses, const BufferRef& tensor) {
    std::vector<Expr> indices;
    for (const tile::Access& access : accesses) {
        if (access.buffer == tensor && access.indices.size() == 1) {
            indices.push_back(access.indices[0]);
        }
    }
    return std::ranges::any_of(indices, [&](const Expr& first) {
        return std::ranges::any_of(indices,
                                   [&](const Expr& second) { return provably_equal(first + 1, second); });
    });
}

}  // namespace

std::vector<InputUse> find_input_uses(const tile::Program& program, const ScalarValues& scalars) {
    UseFinder finder(scalars);
    std::vector<const tile::Statement*> statements;
    std::vector<std::vector<tile::Access>> accesses;
    for (const tile::Kernel& kernel : program.kernels) {
        tile::for_each_statement(kernel.body,
                                 [&](const tile::Statement& statement) { statements.push_back(&statement); });
        accesses.push_back(tile::all_accesses(kernel.body));
    }
    for (int round = 0; round < most_rounds; ++round) {
        std::for_each(statements.rbegin(), statements.rend(),
                      [&](const tile::Statement* statement) { finder.visit(*statement); });
    }
    std::vector<InputUse> uses;
    for (const BufferRef& tensor : program.tensors) {
        InputUse& use = uses.emplace_back(finder.use_of(tensor.get()));
        for (size_t kernel = 0; kernel < accesses.size(); ++kernel) {
            use.is_offsets =
                use.is_offsets || (is_ranged(use.kind) && reads_neighbours(accesses[kernel], tensor));
            use.is_read =
                use.is_read || std::ranges::any_of(accesses[kernel], [&](const tile::Access& access) {
                    return storage_of(access.buffer) == tensor && access.reads && !access.writes;
                });
            if (tile::writes(program.kernels[kernel].body, tensor)) {
                break;
            }
        }
    }
    return uses;
}

}  // namespace warpglass
