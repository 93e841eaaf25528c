// An instruction waits for every lane of its mask, so one that names a lane which a condition on the thread
// index keeps away may hang. Where data keeps lanes away, a `T.sync_warp` asks which came, and a run finds
// the rest. `T.activemask` always asks.
#include <algorithm>

#include "core/analysis/uniformity.h"
#include "core/eval/device/control.h"
#include "core/ir/index.h"
#include "core/ir/tile_walk.h"

namespace warpglass::eval {
namespace {

using Lanes = std::vector<uint32_t>;  // of each warp

Expr* mask_in(tile::Statement& statement) {
    auto* shuffle = std::get_if<tile::Shuffle>(&statement.node);
    auto* sync = std::get_if<SyncWarp>(&statement.node);
    return shuffle != nullptr ? &shuffle->mask : sync != nullptr ? &sync->mask : nullptr;
}

bool has_mask(const tile::Statement& statement) {
    return std::holds_alternative<tile::Shuffle>(statement.node) ||
           std::holds_alternative<SyncWarp>(statement.node);
}

bool syncs_all_lanes(const tile::Statement& statement) {
    const auto* sync = std::get_if<SyncWarp>(&statement.node);
    return sync != nullptr && !sync->mask;
}

bool wants_active_lanes(const tile::Statement& statement) {
    return std::holds_alternative<tile::Shuffle>(statement.node) && statement.operation == "activemask";
}

class MaskFitting {
public:
    explicit MaskFitting(Interpreter& in) : in_(in), kernel_(in.builder->kernel) {
        all_ = lanes_where(Lanes(ceil_div(kernel_.threads, warp_size), ~0U),
                           [&](int thread) { return thread < kernel_.threads; });
    }

    void fit() {
        if (tile::any_statement(kernel_.body, wants_active_lanes)) {
            ask_who_came(kernel_.body, nullptr, Uniformity(kernel_), wants_active_lanes);
        }
        visit(kernel_.body, all_);
        if (tile::any_statement(kernel_.body, syncs_all_lanes)) {
            ask_who_came(kernel_.body, nullptr, Uniformity(kernel_), syncs_all_lanes);
        }
    }

private:
    static Lanes lanes_where(Lanes lanes, const std::function<bool(int)>& holds) {
        for (int thread = 0; thread < std::ssize(lanes) * warp_size; ++thread) {
            lanes[thread / warp_size] &= ~(holds(thread) ? 0 : 1U << (thread % warp_size));
        }
        return lanes;
    }

    std::optional<Bits> value_for(const Expr& expr, int thread) const {
        return warpglass::evaluate(expr, [&](const Variable& variable) {
            return &variable == kernel_.thread_index.get() ? std::optional<Bits>(thread) : std::nullopt;
        });
    }

    bool may_be(const Expr& condition, bool wanted, int thread) const {
        if (condition->kind == ExprKind::operation && condition->op == Op::logical_not) {
            return may_be(condition->arguments[0], !wanted, thread);
        }
        if (condition->kind == ExprKind::operation &&
            condition->op == (wanted ? Op::logical_and : Op::logical_or)) {
            return may_be(condition->arguments[0], wanted, thread) &&
                   may_be(condition->arguments[1], wanted, thread);
        }
        return value_for(condition, thread).value_or(wanted) == Bits{wanted};
    }

    void visit(tile::Block& block, const Lanes& lanes) {
        for (tile::Statement& statement : block) {
            const auto* role = std::get_if<tile::Role>(&statement.node);
            const auto* branch = std::get_if<tile::If>(&statement.node);
            for (tile::Block* inner : tile::child_blocks(statement)) {
                if (tile::any_statement(*inner, has_mask)) {
                    visit(*inner, lanes_where(lanes, [&](int thread) {
                        return role != nullptr
                                   ? thread >= role->threads.first &&
                                         thread < role->threads.first + role->threads.count
                                   : branch == nullptr ||
                                         may_be(branch->condition, inner == &branch->then_body, thread);
                    }));
                }
            }
            if (Expr* mask = mask_in(statement); mask != nullptr && names_absent_lane(*mask, lanes)) {
                narrow(statement, *mask, lanes);
            }
        }
    }

    // `present` has the lanes that run the block, or is null for all. It becomes the mask of what `asks`.
    void ask_who_came(tile::Block& block, const Expr& present, const Uniformity& uniformity,
                      bool (*asks)(const tile::Statement&)) const {
        tile::Block result;
        for (tile::Statement& statement : block) {
            auto* branch = std::get_if<tile::If>(&statement.node);
            const bool parts = uniformity.diverges(statement) && tile::any_statement({statement}, asks);
            const bool by_data = branch != nullptr && !value_for(branch->condition, 0);
            if (parts && branch != nullptr && (by_data || asks == wants_active_lanes)) {
                const Var lanes = make_variable("lanes", DType::uint32);
                if (by_data) {
                    const Var taken = make_variable("taken", DType::boolean);
                    result.push_back(
                        {tile::Let{taken, std::exchange(branch->condition, use(taken))}, statement.span});
                }
                result.push_back({tile::Shuffle{ShuffleMode::ballot, lanes,
                                                cast(branch->condition, DType::uint32), integer(0), present},
                                  statement.span, asks == wants_active_lanes ? "activemask" : "sync_warp"});
                const Expr others = operation(Op::bit_not, {use(lanes)});
                ask_who_came(branch->then_body, use(lanes), uniformity, asks);
                ask_who_came(branch->else_body, present ? operation(Op::bit_and, {present, others}) : others,
                             uniformity, asks);
            } else if (asks(statement)) {
                *mask_in(statement) = present;
            } else if (branch != nullptr || !parts) {
                for (tile::Block* inner : tile::child_blocks(statement)) {
                    ask_who_came(*inner, present, uniformity, asks);
                }
            } else if (asks == wants_active_lanes) {
                refuse(Code::unsupported, statement.span,
                       say("Lanes leave this loop at different times, so `T.activemask` in it has no fixed "
                           "value. "
                           "Run the loop equally often in all lanes, and put the condition in an `if`."));
            }
            result.push_back(std::move(statement));
        }
        block = std::move(result);
    }

    bool names_absent_lane(const Expr& mask, const Lanes& lanes) const {
        for (int thread = 0; thread < kernel_.threads; ++thread) {
            const uint32_t here = lanes[thread / warp_size];
            const Bits named = mask ? value_for(mask, thread).value_or(0) : ~0U;
            if ((here >> (thread % warp_size) & 1) != 0 && (named & all_[thread / warp_size] & ~here) != 0) {
                return true;
            }
        }
        return false;
    }

    void narrow(const tile::Statement& statement, Expr& mask, const Lanes& lanes) {
        if (statement.operation.starts_with("warp_reduce")) {
            refuse(Code::unsupported, statement.span,
                   say("`T.{0}` combines all lanes of a warp, but a condition keeps some of them away. Call "
                       "it outside "
                       "the condition, and give those lanes a neutral value.",
                       statement.operation));
        }
        const Temporarily<Span> span(in_.span, statement.span);
        if (!wants_active_lanes(statement)) {
            in_.warn_of_tilelang(say(
                "A condition keeps some lanes of the warp from this `T.{0}`, so they are left out of "
                "it. TileLang waits for them, and may hang. Name the others in `mask`, and read from no lane "
                "outside it.",
                statement.operation));
        }
        Expr present;
        for (size_t warp = 0; warp < lanes.size(); ++warp) {
            const Expr own = constant(lanes[warp], DType::uint32);
            if (lanes[warp] != 0 && !(present && same(present, own))) {
                present =
                    present ? select(equal(use(kernel_.thread_index) / warp_size, static_cast<int64_t>(warp)),
                                     own, present)
                            : own;
            }
        }
        mask = mask ? operation(Op::bit_and, {mask, present}) : present;
    }

    Interpreter& in_;
    tile::Kernel& kernel_;
    Lanes all_;
};

}  // namespace

void fit_warp_masks(Interpreter& in) {
    MaskFitting(in).fit();
}

}  // namespace warpglass::eval
