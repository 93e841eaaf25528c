// What the verifiers of both IRs share: which variables and buffers are in scope, and the rules of
// expressions. Each check throws InternalError, naming the line and the value.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/ir/expr.h"

namespace warpglass {

class ScopeCheck {
public:
    // With `flat_indices`, an access has one index whatever the rank of its buffer.
    ScopeCheck(std::string_view ir_name, bool flat_indices)
        : ir_name_(ir_name), flat_indices_(flat_indices) {}

    void require(bool holds, std::string_view rule, std::string_view subject = {}) const;
    void move_to(const Span& span) { line_ = span.line > 0 ? span.line : line_; }

    // A null variable is ignored.
    void bind(const Var& variable) { add(variable.get()); }
    void bind(const BufferRef& buffer) { add(buffer.get()); }
    void bind(const Var& variable, DType dtype);

    size_t mark() const { return order_.size(); }
    void release_to(size_t mark);

    void check_buffer(const BufferRef& buffer) const;
    void check_access(const BufferRef& buffer, const std::vector<Expr>& indices) const;
    void check(const Expr& expr) const;
    void check(const Expr& expr, DType dtype) const;
    void check_integer(const Expr& expr) const;

private:
    void add(const void* name);

    std::string_view ir_name_;
    bool flat_indices_;
    int line_ = 0;
    std::unordered_set<const void*> live_;
    std::vector<const void*> order_;
};

}  // namespace warpglass
