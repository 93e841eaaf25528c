#include "core/export/size_sources.h"

#include <algorithm>
#include <set>

namespace warpglass::exporting {
namespace {

using Known = std::set<std::string>;

bool is_known(const Expr& expr, const Known& known) {
    bool all = true;
    for_each_node(expr, [&](const Expr& node) {
        all = all && (node->kind != ExprKind::variable || known.contains(node->variable->name));
    });
    return all;
}

// The size for which `expr` is `value`, or null. A product may not divide; the check of the shape finds that.
Expr solve(const Expr& expr, const Expr& value, const Var& size, const Known& known) {
    if (expr->kind == ExprKind::variable) {
        return expr->variable->name == size->name ? value : nullptr;
    }
    if (expr->kind != ExprKind::operation || !is_integer(expr->dtype)) {
        return nullptr;
    }
    if (expr->op == Op::cast) {
        return solve(expr->arguments[0], value, size, known);
    }
    const bool undoes = expr->op == Op::add || expr->op == Op::subtract || expr->op == Op::multiply;
    if (!undoes || is_known(expr->arguments[0], known) == is_known(expr->arguments[1], known)) {
        return nullptr;
    }
    const size_t open = is_known(expr->arguments[0], known) ? 1 : 0;
    const Expr other = cast(expr->arguments[1 - open], DType::int64);
    Expr inner = operation(expr->op == Op::add ? Op::subtract : Op::floor_divide, {value, other});
    if (expr->op == Op::subtract) {
        inner = open == 0 ? operation(Op::add, {value, other}) : operation(Op::subtract, {other, value});
    }
    return solve(expr->arguments[open], inner, size, known);
}

// The simplest, so that a size is read where it stands alone.
std::optional<SizeSource> source_of(const Var& size, const HostProgram& host, const Known& known) {
    const Var measured = make_variable("", DType::int64);
    std::optional<SizeSource> best;
    const auto cost = [&](const SizeSource& source) {
        return std::pair(is_sub_byte(host.tensors[source.tensor].buffer->dtype), source.value->size);
    };
    for (const bool is_stride : {false, true}) {
        for (size_t tensor = 0; tensor < host.tensors.size(); ++tensor) {
            const Buffer& buffer = *host.tensors[tensor].buffer;
            const std::vector<Expr>& exprs = is_stride ? buffer.strides : buffer.shape;
            for (size_t axis = 0; axis < exprs.size() && host.tensors[tensor].role == TensorRole::argument;
                 ++axis) {
                const SizeSource source{tensor, axis, is_stride, measured,
                                        solve(exprs[axis], use(measured), size, known)};
                if (source.value && (!best || (best->is_stride == is_stride && cost(source) < cost(*best)))) {
                    best = source;
                }
            }
        }
    }
    return best;
}

}  // namespace

std::vector<HostSize> find_size_sources(const HostProgram& host) {
    Known known(host.arguments.begin(), host.arguments.end());
    std::vector<Var> open = host.scalars;
    std::erase_if(open, [&](const Var& scalar) { return known.contains(scalar->name); });
    std::vector<HostSize> sizes;
    while (!open.empty()) {
        HostSize next{.variable = open.front()};
        for (const Var& size : open) {
            const std::optional<SizeSource> source = source_of(size, host, known);
            if (source && (!next.source || source->value->size < next.source->value->size)) {
                next = {size, source};
            }
        }
        known.insert(next.variable->name);
        std::erase(open, next.variable);
        sizes.push_back(std::move(next));
    }
    return sizes;
}

}  // namespace warpglass::exporting
