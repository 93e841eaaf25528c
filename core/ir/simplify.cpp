// The simplifier. An int32 or int64 expression is held as a sum: a constant plus multiples of atoms, which
// are the parts that are not linear. Sums obey the ring laws even when they wrap; a division or comparison
// is only taken apart where the bounds show that nothing wraps.
#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/ir/bounds.h"
#include "core/ir/index.h"

namespace warpglass {
namespace {

struct Term {
    Expr atom;
    int64_t factor = 1;
};

struct Sum {
    DType dtype = DType::int32;
    int64_t offset = 0;
    std::vector<Term> terms;
};

bool is_index_type(DType dtype) {
    return dtype == DType::int32 || dtype == DType::int64;
}

int64_t wrapped(uint64_t value, DType dtype) {
    return dtype == DType::int32 ? static_cast<int32_t>(value) : static_cast<int64_t>(value);
}

int64_t plus_product(int64_t base, int64_t left, int64_t right, DType dtype) {
    return wrapped(static_cast<uint64_t>(base) + static_cast<uint64_t>(left) * static_cast<uint64_t>(right),
                   dtype);
}

Sum plus(Sum sum, const Sum& other, int64_t factor = 1) {
    sum.offset = plus_product(sum.offset, other.offset, factor, sum.dtype);
    for (const Term& term : other.terms) {
        auto found = std::find_if(sum.terms.begin(), sum.terms.end(),
                                  [&](const Term& known) { return same(known.atom, term.atom); });
        if (found == sum.terms.end()) {
            found = sum.terms.insert(found, {term.atom, 0});
        }
        found->factor = plus_product(found->factor, term.factor, factor, sum.dtype);
    }
    std::erase_if(sum.terms, [](const Term& term) { return term.factor == 0; });
    return sum;
}

Sum times(const Sum& sum, int64_t factor) {
    return plus({sum.dtype}, sum, factor);
}

Sum single(const Expr& atom) {
    if (atom->bounds.low == atom->bounds.high) {
        return {atom->dtype, atom->bounds.low};
    }
    return {atom->dtype, 0, {{atom, 1}}};
}

Interval bounds_of(const Sum& sum) {
    Interval total{sum.offset, sum.offset};
    for (const Term& term : sum.terms) {
        total = interval_sum(total, interval_product(term.atom->bounds, {term.factor, term.factor}));
    }
    return total;
}

bool cannot_wrap(const Sum& sum) {
    return fits(bounds_of(sum), sum.dtype);
}

Expr to_expr(Sum sum) {
    std::stable_sort(sum.terms.begin(), sum.terms.end(), [](const Term& left, const Term& right) {
        return left.factor != right.factor ? left.factor > right.factor : left.atom->hash < right.atom->hash;
    });
    const auto add = [&](const Expr& total, const Expr& atom, int64_t factor) {
        const bool subtracts = factor < 0 && factor != range_of(sum.dtype).low;
        const Expr term = operation(Op::multiply, {atom, integer(subtracts ? -factor : factor, sum.dtype)});
        return operation(subtracts ? Op::subtract : Op::add, {total, term});
    };
    const bool offset_first = sum.terms.empty() || sum.terms.front().factor < 0;
    Expr total = integer(offset_first ? sum.offset : 0, sum.dtype);
    for (const Term& term : sum.terms) {
        total = add(total, term.atom, term.factor);
    }
    return offset_first ? total : add(total, integer(1, sum.dtype), sum.offset);
}

// The positive constant that an atom is divided by, or taken modulo.
std::optional<int64_t> divisor_of(const Expr& atom, Op op) {
    if (atom->kind != ExprKind::operation || atom->op != op) {
        return std::nullopt;
    }
    const std::optional<int64_t> divisor = as_integer(atom->arguments[1]);
    return divisor > 0 ? divisor : std::nullopt;
}

// The sum as unit * high + low, where low has the terms that are no multiples of the unit.
struct Split {
    Sum high;
    Sum low;
};

Split split(const Sum& sum, int64_t unit) {
    Split parts{{sum.dtype, floor_div(sum.offset, unit)}, {sum.dtype, floor_mod(sum.offset, unit)}};
    for (const Term& term : sum.terms) {
        if (term.factor % unit == 0) {
            parts.high.terms.push_back({term.atom, term.factor / unit});
        } else {
            parts.low.terms.push_back(term);
        }
    }
    return parts;
}

// The largest proper factor of the divisor below which the sum's low part never carries; 1 if none.
int64_t carry_free_unit(const Sum& sum, int64_t divisor) {
    int64_t best = 1;
    for (const Term& term : sum.terms) {
        const int64_t unit = std::gcd(floor_mod(term.factor, divisor), divisor);
        const Interval low = bounds_of(split(sum, unit).low);
        if (unit > best && unit < divisor && low.low >= 0 && low.high < unit) {
            best = unit;
        }
    }
    return best;
}

Sum sum_of(const Expr& expr);
Sum modulo(const Sum& sum, int64_t divisor);

Sum opaque(Op op, const Sum& sum, int64_t divisor) {
    return single(operation(op, {to_expr(sum), integer(divisor, sum.dtype)}));
}

Expr only_atom(const Sum& sum) {
    return sum.offset == 0 && sum.terms.size() == 1 && sum.terms[0].factor == 1 ? sum.terms[0].atom : nullptr;
}

Sum divide(const Sum& sum, int64_t divisor) {
    const auto [high, low] = split(sum, divisor);
    if (!cannot_wrap(sum) || !cannot_wrap(low)) {
        return opaque(Op::floor_divide, sum, divisor);
    }
    if (const int64_t unit = carry_free_unit(low, divisor); unit > 1) {
        return plus(high, divide(split(low, unit).high, divisor / unit));
    }
    if (const Expr atom = only_atom(low)) {
        const std::optional<int64_t> inner = divisor_of(atom, Op::floor_divide);
        if (inner && saturating_multiply(*inner, divisor) < range_of(sum.dtype).high) {
            return plus(high, divide(sum_of(atom->arguments[0]), *inner * divisor));
        }
        const std::optional<int64_t> period = divisor_of(atom, Op::floor_modulo);
        if (period && *period % divisor == 0) {
            return plus(high, modulo(divide(sum_of(atom->arguments[0]), divisor), *period / divisor));
        }
    }
    return plus(high, opaque(Op::floor_divide, low, divisor));
}

Sum modulo(const Sum& sum, int64_t divisor) {
    Sum low = split(sum, divisor).low;
    // Wrapping subtracts a power of two, which a smaller one cannot see.
    if (!is_power_of_two(divisor) && !(cannot_wrap(sum) && cannot_wrap(low))) {
        return opaque(Op::floor_modulo, sum, divisor);
    }
    std::erase_if(low.terms, [&](const Term& term) {
        return provably_multiple(term.atom, divisor / std::gcd(floor_mod(term.factor, divisor), divisor));
    });
    const Interval range = bounds_of(low);
    if (cannot_wrap(low) && floor_div(range.low, divisor) == floor_div(range.high, divisor)) {
        return plus(low, {sum.dtype, floor_div(range.low, divisor)}, -divisor);
    }
    if (const int64_t unit = carry_free_unit(low, divisor); unit > 1) {
        const Split parts = split(low, unit);
        return plus(parts.low, modulo(parts.high, divisor / unit), unit);
    }
    const Expr atom = only_atom(low);
    if (const auto period = atom ? divisor_of(atom, Op::floor_modulo) : std::nullopt;
        period && *period % divisor == 0) {
        return modulo(sum_of(atom->arguments[0]), divisor);
    }
    return opaque(Op::floor_modulo, low, divisor);
}

// Turns (x // n) * n + x % n back into x, as it arises when coordinates are flattened again.
Sum join_digits(const Sum& sum) {
    for (const Term& term : sum.terms) {
        const std::optional<int64_t> period = divisor_of(term.atom, Op::floor_modulo);
        const auto is_next_digit = [&](const Term& other) {
            return other.factor == saturating_multiply(term.factor, *period);
        };
        if (!period || std::none_of(sum.terms.begin(), sum.terms.end(), is_next_digit)) {
            continue;
        }
        const Sum whole = sum_of(term.atom->arguments[0]);
        const Sum digits = plus(single(term.atom), divide(whole, *period), *period);
        const Sum rest = plus(sum, digits, -term.factor);
        if (digits.terms.size() > 1 && rest.terms.size() + digits.terms.size() == sum.terms.size()) {
            return join_digits(plus(rest, whole, term.factor));
        }
    }
    return sum;
}

// The bounds of left - right, where neither wraps.
std::optional<Interval> difference(const Sum& left, const Sum& right) {
    if (!cannot_wrap(left) || !cannot_wrap(right)) {
        return std::nullopt;
    }
    Sum wide = left;
    wide.dtype = DType::int64;
    return bounds_of(plus(wide, right, -1));
}

std::optional<Sum> with_constant(Op op, const Sum& left, int64_t right) {
    const bool is_shift = right >= 0 && right < 31;
    const bool is_natural = cannot_wrap(left) && bounds_of(left).low >= 0;
    if (op == Op::multiply || (op == Op::shift_left && is_shift)) {
        return times(left, op == Op::multiply ? right : int64_t{1} << right);
    }
    if (op == Op::shift_right && is_shift) {
        return divide(left, int64_t{1} << right);
    }
    if (op == Op::bit_and && right < range_of(left.dtype).high && is_power_of_two(right + 1)) {
        return modulo(left, right + 1);
    }
    if (right > 0 && (op == Op::floor_divide || (op == Op::trunc_divide && is_natural))) {
        return divide(left, right);
    }
    if (right > 0 && (op == Op::floor_modulo || (op == Op::trunc_modulo && is_natural))) {
        return modulo(left, right);
    }
    return std::nullopt;
}

Sum binary_sum(Op op, const Sum& left, const Sum& right) {
    if (op == Op::add || op == Op::subtract) {
        return plus(left, right, op == Op::add ? 1 : -1);
    }
    if (op == Op::multiply && left.terms.empty()) {
        return times(right, left.offset);
    }
    if (const auto known = right.terms.empty() ? with_constant(op, left, right.offset) : std::nullopt) {
        return *known;
    }
    if (op == Op::bit_xor || op == Op::bit_or) {
        for (const auto& [zero, other] : {std::pair{&left, &right}, std::pair{&right, &left}}) {
            if (zero->terms.empty() && zero->offset == 0) {
                return *other;
            }
        }
    }
    if (op == Op::minimum || op == Op::maximum) {
        const std::optional<Interval> gap = difference(left, right);
        if (gap && (gap->high <= 0 || gap->low >= 0)) {
            return (gap->high <= 0) == (op == Op::minimum) ? left : right;
        }
    }
    return single(operation(op, {to_expr(join_digits(left)), to_expr(join_digits(right))}));
}

Expr with_simple_arguments(const Expr& expr) {
    std::vector<Expr> arguments;
    for (const Expr& argument : expr->arguments) {
        arguments.push_back(simplify(argument));
    }
    return with_arguments(expr, std::move(arguments));
}

// Narrowing obeys the ring laws always, and widening where the sum has not wrapped.
std::optional<Sum> converted(const Sum& sum, DType dtype) {
    if (dtype == DType::int64 && !cannot_wrap(sum)) {
        return std::nullopt;
    }
    Sum result{dtype, wrapped(static_cast<uint64_t>(sum.offset), dtype)};
    for (const auto& [atom, factor] : sum.terms) {
        const bool undoes_a_widening = dtype == DType::int32 && atom->kind == ExprKind::operation &&
                                       atom->op == Op::cast && atom->arguments[0]->dtype == dtype;
        result =
            plus(result, undoes_a_widening ? sum_of(atom->arguments[0]) : single(cast(atom, dtype)), factor);
    }
    return result;
}

Sum sum_of(const Expr& expr) {
    if (expr->kind == ExprKind::constant) {
        return {expr->dtype, static_cast<int64_t>(expr->bits)};
    }
    if (expr->kind == ExprKind::operation && expr->arguments.size() == 2) {
        return binary_sum(expr->op, sum_of(expr->arguments[0]), sum_of(expr->arguments[1]));
    }
    if (expr->kind == ExprKind::operation && expr->op == Op::negate) {
        return times(sum_of(expr->arguments[0]), -1);
    }
    if (expr->kind == ExprKind::operation && expr->op == Op::cast &&
        is_index_type(expr->arguments[0]->dtype)) {
        const Sum inner = join_digits(sum_of(expr->arguments[0]));
        const std::optional<Sum> outer = converted(inner, expr->dtype);
        return outer ? *outer : single(cast(to_expr(inner), expr->dtype));
    }
    const Expr simple = with_simple_arguments(expr);
    const bool is_still_an_atom = simple->kind == expr->kind && simple->op == expr->op;
    return is_still_an_atom ? single(simple) : sum_of(simple);
}

std::optional<bool> decide(Op op, Interval gap) {
    const bool is_zero = gap.low == 0 && gap.high == 0;
    if (op == Op::equal || op == Op::not_equal) {
        return is_zero || gap.low > 0 || gap.high < 0 ? std::optional(is_zero == (op == Op::equal))
                                                      : std::nullopt;
    }
    const int64_t first_false = op == Op::less ? 0 : 1;
    return gap.high < first_false || gap.low >= first_false ? std::optional(gap.high < first_false)
                                                            : std::nullopt;
}

// A number that always divides the value; 0 if the value is 0.
int64_t known_factor(const Expr& expr) {
    int64_t factor = 1;
    const auto of = [&](size_t at) { return known_factor(expr->arguments[at]); };
    if (expr->kind == ExprKind::constant) {
        return fits(expr->bounds, DType::int64) ? std::abs(expr->bounds.low) : 1;
    }
    if (expr->kind == ExprKind::variable) {
        return expr->variable->multiple_of;
    }
    if (expr->kind == ExprKind::load || !is_index_type(expr->dtype) ||
        !is_index_type(expr->arguments.back()->dtype)) {
        return 1;
    }
    if (expr->op == Op::multiply) {
        factor = saturating_multiply(of(0), of(1));
        factor = factor == std::numeric_limits<int64_t>::max() ? of(0) : factor;
    } else if (expr->op == Op::add || expr->op == Op::subtract || expr->op == Op::minimum ||
               expr->op == Op::maximum || expr->op == Op::floor_modulo) {
        factor = std::gcd(of(0), of(1));
    } else if (expr->op == Op::select) {
        factor = std::gcd(of(1), of(2));
    } else if (expr->op == Op::cast) {
        factor = of(0);
    } else if (const auto divisor = divisor_of(expr, Op::floor_divide)) {
        factor = of(0) % *divisor == 0 ? of(0) / *divisor : 1;
    }
    const bool may_wrap = expr->bounds.low == range_of(expr->dtype).low;
    return may_wrap ? factor & -factor : factor;
}

}  // namespace

Expr simplify(const Expr& expr) {
    if (is_index_type(expr->dtype)) {
        return to_expr(join_digits(sum_of(expr)));
    }
    const bool is_comparison =
        expr->kind == ExprKind::operation && (expr->op == Op::less || expr->op == Op::less_equal ||
                                              expr->op == Op::equal || expr->op == Op::not_equal);
    if (!is_comparison || !is_index_type(expr->arguments[0]->dtype)) {
        return with_simple_arguments(expr);
    }
    const Sum left = join_digits(sum_of(expr->arguments[0]));
    const Sum right = join_digits(sum_of(expr->arguments[1]));
    const std::optional<Interval> gap = difference(left, right);
    const std::optional<bool> truth = gap ? decide(expr->op, *gap) : std::nullopt;
    return truth ? boolean(*truth) : operation(expr->op, {to_expr(left), to_expr(right)});
}

bool provably_equal(const Expr& left, const Expr& right) {
    return same(left, right) || is_constant(simplify(left - right), 0);
}

bool provably_multiple(const Expr& value, int64_t factor) {
    return factor == 1 || known_factor(value) % factor == 0 || known_factor(simplify(value)) % factor == 0;
}

}  // namespace warpglass
