#include "core/export/host_expr.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpglass::exporting {
namespace {

enum class Operands : uint8_t { any, integers, floats };

// A spelling that starts with a parenthesis is an operator, and loses them where it stands alone.
struct Spelling {
    Op op;
    Operands operands;
    std::string_view cu;
    std::string_view python;
};

constexpr auto spellings = std::to_array<Spelling>({
    {Op::add, Operands::any, "({0} + {1})", "({0} + {1})"},
    {Op::subtract, Operands::any, "({0} - {1})", "({0} - {1})"},
    {Op::multiply, Operands::any, "({0} * {1})", "({0} * {1})"},
    {Op::divide, Operands::floats, "({0} / {1})", "({0} / {1})"},
    {Op::floor_divide, Operands::integers, "host::floor_divide({0}, {1})", "_floor_divide({0}, {1})"},
    {Op::floor_modulo, Operands::integers, "host::floor_modulo({0}, {1})", "_floor_modulo({0}, {1})"},
    {Op::trunc_divide, Operands::integers, "host::trunc_divide({0}, {1})", "_trunc_divide({0}, {1})"},
    {Op::trunc_modulo, Operands::integers, "host::trunc_modulo({0}, {1})", "_trunc_modulo({0}, {1})"},
    {Op::minimum, Operands::any, "host::least({0}, {1})", "min({0}, {1})"},
    {Op::maximum, Operands::any, "host::most({0}, {1})", "max({0}, {1})"},
    {Op::negate, Operands::any, "(-{0})", "(-{0})"},
    {Op::absolute, Operands::any, "std::abs({0})", "abs({0})"},
    {Op::bit_and, Operands::integers, "({0} & {1})", "({0} & {1})"},
    {Op::bit_or, Operands::integers, "({0} | {1})", "({0} | {1})"},
    {Op::bit_xor, Operands::integers, "({0} ^ {1})", "({0} ^ {1})"},
    {Op::bit_not, Operands::integers, "(~{0})", "(~{0})"},
    {Op::shift_left, Operands::integers, "(1LL * {0} << {1})", "({0} << {1})"},
    {Op::shift_right, Operands::integers, "({0} >> {1})", "({0} >> {1})"},
    {Op::equal, Operands::any, "({0} == {1})", "({0} == {1})"},
    {Op::not_equal, Operands::any, "({0} != {1})", "({0} != {1})"},
    {Op::less, Operands::any, "({0} < {1})", "({0} < {1})"},
    {Op::less_equal, Operands::any, "({0} <= {1})", "({0} <= {1})"},
    {Op::logical_and, Operands::any, "({0} && {1})", "({0} and {1})"},
    {Op::logical_or, Operands::any, "({0} || {1})", "({0} or {1})"},
    {Op::logical_not, Operands::any, "(!{0})", "(not {0})"},
    {Op::select, Operands::any, "({0} ? {1} : {2})", "({1} if {0} else {2})"},
    {Op::floor, Operands::floats, "std::floor({0})", "math.floor({0})"},
    {Op::ceil, Operands::floats, "std::ceil({0})", "math.ceil({0})"},
    {Op::trunc, Operands::floats, "std::trunc({0})", "math.trunc({0})"},
    {Op::round, Operands::floats, "std::rint({0})", "round({0})"},
    {Op::sqrt, Operands::floats, "std::sqrt({0})", "math.sqrt({0})"},
    {Op::log2, Operands::floats, "std::log2({0})", "math.log2({0})"},
});

// Where the divisor is positive, and for C the dividend is not negative, the language's own operator serves.
constexpr auto plain_divisions = std::to_array<Spelling>({
    {Op::floor_divide, Operands::integers, "({0} / {1})", "({0} // {1})"},
    {Op::floor_modulo, Operands::integers, "({0} % {1})", "({0} % {1})"},
});

class Printer {
public:
    explicit Printer(const HostExprs& exprs) : exprs_(exprs), python_(exprs.form == ExportForm::python) {}

    std::string print(const Expr& expr) const {
        if (is_float(expr->dtype) && storage_bits(expr->dtype) < 32) {
            refuse_expr(expr);
        }
        if (expr->kind == ExprKind::constant) {
            return literal(expr);
        }
        if (expr->kind == ExprKind::variable) {
            return exprs_.names.at(expr->variable->name);
        }
        ensure(expr->kind == ExprKind::operation, "grids, shapes and guards read no memory");
        const std::string text = expr->op == Op::cast ? conversion(expr) : operator_text(expr);
        return python_ && is_float(expr->dtype) && expr->dtype != DType::float64 ? "_float32(" + text + ")"
                                                                                 : text;
    }

private:
    [[noreturn]] void refuse_expr(const Expr& expr) const {
        refuse(
            Code::unsupported, exprs_.span,
            say("An exported launcher cannot compute `{0}`. Work it out before the call, and pass it as an "
                "integer argument.",
                to_text(expr)));
    }

    std::string literal(const Expr& expr) const {
        if (expr->dtype == DType::boolean) {
            return python_ ? to_text(expr) : expr->bits != 0 ? "true" : "false";
        }
        std::string text = to_text(expr);
        if (is_float(expr->dtype)) {
            const double value = to_double(expr->bits, expr->dtype);
            if (!std::isfinite(value)) {
                refuse_expr(expr);
            }
            text = fmt::format("{:.17e}{}", value, python_ || expr->dtype == DType::float64 ? "" : "f");
        }
        return text.starts_with('-') ? "(" + text + ")" : text;
    }

    std::string conversion(const Expr& expr) const {
        const Expr& value = expr->arguments[0];
        std::string text = print(value);
        if (expr->dtype == DType::boolean) {
            return "(" + text + " != 0)";
        }
        if (is_float(expr->dtype)) {
            return (python_ || expr->dtype != DType::float64 ? "float(" : "double(") + text + ")";
        }
        if (is_float(value->dtype)) {
            return (python_ ? "int(" : "static_cast<long long>(") + text + ")";
        }
        const Interval range = range_of(expr->dtype);
        if (storage_bits(expr->dtype) == 64 ||
            (value->bounds.low >= range.low && value->bounds.high <= range.high)) {
            return text;
        }
        return fmt::format("{}({}, {}, {})", python_ ? "_wrap" : "host::wrap", text, range.low, range.high);
    }

    const Spelling& spelling_of(const Expr& expr) const {
        const bool floats = is_float(expr->arguments.back()->dtype);
        const auto suits = [&](const Spelling& row) {
            return row.op == expr->op && row.operands != (floats ? Operands::integers : Operands::floats);
        };
        const auto* plain = std::ranges::find_if(plain_divisions, suits);
        if (plain != plain_divisions.end() && expr->arguments[1]->bounds.low > 0 &&
            (python_ || expr->arguments[0]->bounds.low >= 0)) {
            return *plain;
        }
        const auto* found = std::ranges::find_if(spellings, suits);
        if (found == spellings.end()) {
            refuse_expr(expr);
        }
        return *found;
    }

    std::string operator_text(const Expr& expr) const {
        const Spelling& spelling = spelling_of(expr);
        std::array<std::string, 3> operands;
        std::ranges::transform(expr->arguments, operands.begin(),
                               [&](const Expr& each) { return print(each); });
        return fmt::format(fmt::runtime(python_ ? spelling.python : spelling.cu), operands[0], operands[1],
                           operands[2]);
    }

    const HostExprs& exprs_;
    bool python_;
};

}  // namespace

std::string HostExprs::text(const Expr& expr) const {
    const std::string whole = Printer(*this).print(expr);
    return whole.starts_with('(') ? whole.substr(1, whole.size() - 2) : whole;
}

}  // namespace warpglass::exporting
