#include "core/lower/layouts/access_widths.h"

#include <algorithm>
#include <set>

#include "core/analysis/iterations.h"
#include "core/ir/index.h"
#include "core/lower/storage.h"

namespace warpglass {
namespace {

bool counts_with(const Expr& index, const Var& lane) {
    return provably_equal(index, at_lane(index, lane, 0) + use(lane));
}

// A 64-bit index hides its terms in casts, so a global access is also looked at axis by axis.
bool is_contiguous_by_axis(const tile::Access& element, const std::function<Expr(const Expr&)>& bind,
                           const Var& member, const Expr& within_run, const Var& lane) {
    for (size_t axis = 0; axis < element.indices.size(); ++axis) {
        const Expr index = simplify(substitute(bind(element.indices[axis]), member, within_run));
        if (axis + 1 == element.indices.size() ? !counts_with(index, lane) : depends_on(index, lane)) {
            return false;
        }
    }
    const std::vector<Expr>& strides = element.buffer->strides;
    return element.buffer->scope == Scope::global && !element.indices.empty() &&
           (strides.empty() || is_constant(strides.back(), 1));
}

}  // namespace

Expr at_lane(const Expr& expr, const Var& lane, int64_t value) {
    return simplify(substitute(expr, lane, integer(value)));
}

Trend trend_of(const Expr& condition, const Var& lane) {
    if (!depends_on(condition, lane)) {
        return Trend::uniform;
    }
    if (condition->kind != ExprKind::operation) {
        return Trend::irregular;
    }
    if (condition->op == Op::logical_and) {
        return std::max(trend_of(condition->arguments[0], lane), trend_of(condition->arguments[1], lane));
    }
    if ((condition->op != Op::less && condition->op != Op::less_equal) ||
        !is_integer(condition->arguments[0]->dtype)) {
        return Trend::irregular;
    }
    // Either form is written as `gap < 0`, or as its negation, with a gap that counts up along the run.
    const Expr gap = condition->arguments[0] - condition->arguments[1] - (condition->op == Op::less ? 0 : 1);
    for (const Expr& rising : {gap, integer(-1) - gap}) {
        if (counts_with(rising, lane)) {
            return provably_multiple(at_lane(rising, lane, 0), lane->bounds.high + 1) ? Trend::uniform
                                                                                      : Trend::monotone;
        }
    }
    return Trend::irregular;
}

// Indices are written out, so that their neighbours can be found.
GuardedBody without_guard(const tile::Block& body) {
    GuardedBody result{boolean(true)};
    Definitions indices;
    for (tile::Statement statement : body) {
        tile::for_each_expr(statement, [&](Expr& expr) { expr = indices.written_out(expr); });
        const auto* let = std::get_if<tile::Let>(&statement.node);
        const auto* branch = std::get_if<tile::If>(&statement.node);
        if (let != nullptr && !is_float(let->value->dtype) && !let->value->reads_memory) {
            indices.add(statement);
        }
        if (branch == nullptr || !branch->else_body.empty() || result.statements.size() + 1 != body.size() ||
            !std::ranges::all_of(result.statements, is_one_of<tile::Let>) ||
            branch->condition->reads_memory ||
            depends_on_any(branch->condition, variables_bound_in(result.statements)) ||
            !std::ranges::all_of(branch->then_body, is_one_of<tile::Let, tile::Store, tile::If>)) {
            result.statements.push_back(std::move(statement));
            continue;
        }
        tile::Block inner = result.statements;
        append(inner, branch->then_body);
        GuardedBody rest = without_guard(inner);
        return {both(branch->condition, rest.condition), std::move(rest.statements)};
    }
    return result;
}

std::vector<tile::Access> movable_accesses(const tile::Kernel& kernel, const tile::Block& body) {
    std::set<const void*> unsettled;  // what has no value yet at the start of a run, or changes during it
    std::set<BufferRef> nested;
    tile::for_each_statement(body, [&](const tile::Statement& statement) {
        const bool is_top_level = &statement >= body.data() && &statement < body.data() + body.size();
        const bool is_plain = is_one_of<tile::Let, tile::Store>(statement);
        if (const Var bound = tile::variable_bound_by(statement)) {
            unsettled.insert(bound.get());
        }
        for (const tile::Access& access : tile::own_accesses(statement)) {
            if (access.writes) {
                unsettled.insert(storage_of(access.buffer).get());
            }
            if (!is_top_level || !is_plain) {
                nested.insert(storage_of(access.buffer));
            }
        }
    });
    const auto is_settled = [&](const Expr& index) {
        bool settled = true;
        for_each_node(index, [&](const Expr& node) {
            settled = settled && !unsettled.contains(
                                     node->buffer ? static_cast<const void*>(storage_of(node->buffer).get())
                                                  : node->variable.get());
        });
        return settled;
    };

    std::vector<tile::Access> distinct;
    for (const tile::Access& access : tile::all_accesses(body)) {
        auto known =
            std::ranges::find_if(distinct, [&](const auto& other) { return same_element(access, other); });
        known = known == distinct.end() ? distinct.insert(known, access) : known;
        known->reads = known->reads || access.reads;
        known->writes = known->writes || access.writes;
    }
    std::vector<tile::Access> movable;
    std::copy_if(distinct.begin(), distinct.end(), std::back_inserter(movable),
                 [&](const tile::Access& access) {
                     const BufferRef& memory = storage_of(access.buffer);
                     const auto rivals = std::ranges::count_if(
                         distinct, [&](const auto& other) { return storage_of(other.buffer) == memory; });
                     return is_in_memory(kernel, access.buffer) && !nested.contains(memory) &&
                            (rivals == 1 || !unsettled.contains(memory.get())) &&
                            std::ranges::all_of(access.indices, is_settled);
                 });
    return movable;
}

std::optional<WideAccess> widest_access(const tile::Access& element,
                                        const std::function<Expr(const Expr&)>& bind, const Expr& position,
                                        const Expr& guard, const Var& member) {
    const int bits = storage_bits(element.buffer->dtype);
    const int run = static_cast<int>(member->bounds.high + 1);
    for (int width = std::min(run, widest_access_bytes * 8 / bits); width > 1 && width * bits >= 8;
         width /= 2) {
        WideAccess access{make_index("piece", run / width), make_index("lane", width)};
        const Expr within_run = use(access.piece) * width + use(access.lane);
        access.position = simplify(substitute(position, member, within_run));
        access.guard = simplify(substitute(guard, member, within_run));
        const Trend trend = trend_of(access.guard, access.lane);
        access.is_uniform = trend == Trend::uniform;
        if (trend != Trend::irregular && provably_multiple(at_lane(access.position, access.lane, 0), width) &&
            (counts_with(access.position, access.lane) ||
             is_contiguous_by_axis(element, bind, member, within_run, access.lane))) {
            return access;
        }
    }
    return std::nullopt;
}

}  // namespace warpglass
