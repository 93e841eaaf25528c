#include "core/ir/scope_check.h"

#include <fmt/core.h>

#include "core/support/diagnostic.h"

namespace warpglass {

void ScopeCheck::require(bool holds, std::string_view rule, std::string_view subject) const {
    if (!holds) {
        throw InternalError(fmt::format("{}, line {}: {}{}{}", ir_name_, line_, rule,
                                        subject.empty() ? "" : "; not so for ", subject));
    }
}

void ScopeCheck::add(const void* name) {
    if (name != nullptr && live_.insert(name).second) {
        order_.push_back(name);
    }
}

void ScopeCheck::bind(const Var& variable, DType dtype) {
    require(variable != nullptr, "a binding has a variable");
    require(variable->dtype == dtype, "a variable has the dtype of its value", variable->name);
    bind(variable);
}

void ScopeCheck::release_to(size_t mark) {
    for (; order_.size() > mark; order_.pop_back()) {
        live_.erase(order_.back());
    }
}

void ScopeCheck::check_buffer(const BufferRef& buffer) const {
    require(buffer != nullptr, "an access has a buffer");
    require(live_.contains(buffer.get()) || live_.contains(buffer->alias_of.get()), "a buffer is in scope",
            buffer->name);
}

void ScopeCheck::check_access(const BufferRef& buffer, const std::vector<Expr>& indices) const {
    check_buffer(buffer);
    require(indices.size() == (flat_indices_ ? 1 : buffer->shape.size()),
            "an access has one index for each axis", buffer->name);
    for (const Expr& index : indices) {
        check_integer(index);
    }
}

void ScopeCheck::check(const Expr& expr) const {
    require(expr != nullptr, "an expression is present");
    if (expr->kind == ExprKind::variable) {
        require(live_.contains(expr->variable.get()), "a variable is in scope", expr->variable->name);
    } else if (expr->kind == ExprKind::load) {
        check_access(expr->buffer, expr->arguments);
    } else {
        for (const Expr& argument : expr->arguments) {
            check(argument);
        }
    }
}

void ScopeCheck::check(const Expr& expr, DType dtype) const {
    check(expr);
    if (expr->dtype != dtype) {
        require(false, fmt::format("this value is a {}", name_of(dtype)), to_text(expr));
    }
}

void ScopeCheck::check_integer(const Expr& expr) const {
    check(expr);
    if (is_float(expr->dtype)) {
        require(false, "an index or a count is an integer", to_text(expr));
    }
}

}  // namespace warpglass
