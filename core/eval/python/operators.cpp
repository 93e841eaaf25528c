#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/vectors.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

[[noreturn]] void refuse_operands(const Interpreter& in, std::string_view spelling, const Value& left,
                                  const Value& right) {
    require_given(in, left);
    require_given(in, right);
    if (left.kind == Kind::buffer || left.kind == Kind::region || right.kind == Kind::buffer ||
        right.kind == Kind::region) {
        to_expr(in, left);
        to_expr(in, right);
    }
    in.fail(say("`{0}` does not apply to {1} and {2}.", spelling, describe(left), describe(right)));
}

int64_t narrowed(const Interpreter& in, __int128_t value) {
    if (value > std::numeric_limits<int64_t>::max() || value < -std::numeric_limits<int64_t>::max()) {
        in.fail(Code::limit, say("An integer at compile time must fit in 64 bits, with its sign."));
    }
    return static_cast<int64_t>(value);
}

int64_t integer_power(const Interpreter& in, int64_t base, int64_t exponent) {
    int64_t result = 1;
    for (; exponent > 0; exponent /= 2) {
        result = exponent % 2 == 1 ? narrowed(in, __int128_t{result} * base) : result;
        base = exponent > 1 ? narrowed(in, __int128_t{base} * base) : base;
    }
    return result;
}

int64_t shifted(const Interpreter& in, bool to_left, int64_t value, int64_t count) {
    if (count < 0) {
        in.fail(say("A shift by {0} is negative. Shift the other way.", count));
    }
    return to_left ? narrowed(in, value * (__int128_t{1} << std::min<int64_t>(count, 63)))
                   : value >> std::min<int64_t>(count, 63);
}

std::optional<int64_t> integer_operator(const Interpreter& in, std::string_view spelling, int64_t left,
                                        int64_t right) {
    const bool doubled = spelling.size() == 2;
    switch (spelling[0]) {
    case '+':
        return narrowed(in, __int128_t{left} + right);
    case '-':
        return narrowed(in, __int128_t{left} - right);
    case '*':
        if (doubled && right < 0) {
            return std::nullopt;
        }
        return doubled ? integer_power(in, left, right) : narrowed(in, __int128_t{left} * right);
    case '/':
        return doubled ? std::optional(floor_div(left, right)) : std::nullopt;
    case '%':
        return floor_mod(left, right);
    case '&':
        return left & right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '<':
    case '>':
        return shifted(in, spelling[0] == '<', left, right);
    default:
        return std::nullopt;
    }
}

std::optional<double> real_operator(std::string_view spelling, double left, double right) {
    const bool doubled = spelling.size() == 2;
    const double rest = std::fmod(left, right);
    const double modulo = rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
    switch (spelling[0]) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return doubled ? std::pow(left, right) : left * right;
    case '/':
        return doubled ? std::round((left - modulo) / right) : left / right;
    case '%':
        return modulo;
    default:
        return std::nullopt;
    }
}

Value number_operator(Interpreter& in, std::string_view spelling, const Value& left, const Value& right) {
    if ((spelling[0] == '/' || spelling[0] == '%') && right.number() == 0) {
        in.fail(right.parameter != nullptr
                    ? say("This divides by `{0}`, which is 0. Give it another value.", *right.parameter)
                    : say("This divides by zero."));
    }
    if (left.is_whole() && right.is_whole()) {
        if (const auto result = integer_operator(in, spelling, left.integer, right.integer)) {
            const bool logical = left.kind == Kind::boolean && right.kind == Kind::boolean &&
                                 spelling.find_first_of("&|^") == 0;
            return logical ? truth_value(*result != 0) : whole(*result);
        }
    }
    if (const auto result = real_operator(spelling, left.number(), right.number())) {
        return real(*result);
    }
    refuse_operands(in, spelling, left, right);
}

Value repeated(Interpreter& in, const Value& pattern, int64_t count) {
    if (const auto* sequence = pattern.as<Sequence>()) {
        in.reserve_values(saturating_multiply(count, static_cast<int64_t>(sequence->items.size())));
        Values items;
        for (int64_t copy = 0; copy < count && !sequence->items.empty(); ++copy) {
            items.insert(items.end(), sequence->items.begin(), sequence->items.end());
        }
        return in.sequence(sequence->flavour, std::move(items));
    }
    const std::string part = to_string(in, pattern);
    in.step(saturating_multiply(std::max<int64_t>(count, 0), static_cast<int64_t>(part.size())) / 16);
    std::string text;
    for (int64_t copy = 0; copy < count && !part.empty(); ++copy) {
        text += part;
    }
    return in.text(std::move(text));
}

std::optional<Value> container_operator(Interpreter& in, std::string_view spelling, const Value& left,
                                        const Value& right) {
    const auto repeats = [](const Value& value) {
        return value.kind == Kind::sequence || value.kind == Kind::text;
    };
    if (spelling == "*" && (repeats(left) || repeats(right))) {
        return repeats(left) ? repeated(in, left, to_integer(in, right))
                             : repeated(in, right, to_integer(in, left));
    }
    if (spelling == "%" && left.kind == Kind::text) {
        return in.text(format_percent(in, left.as<Text>()->text, one_or_many(right)));
    }
    if (spelling == "+" && text_of(left) && text_of(right)) {
        return in.text(to_display(left) + to_display(right));
    }
    if (left.kind == Kind::sequence && right.kind == Kind::sequence) {
        const Flavour flavour = left.as<Sequence>()->flavour;
        Values items = items_of(in, left);
        const Values more = items_of(in, right);
        if (spelling == (flavour == Flavour::set ? "|" : "+")) {
            items.insert(items.end(), more.begin(), more.end());
            return flavour == Flavour::set ? set_of(in, items) : in.sequence(flavour, std::move(items));
        }
        if (flavour == Flavour::set && (spelling == "&" || spelling == "-")) {
            std::erase_if(items, [&](const Value& item) {
                return (position_of(in, more, item) < more.size()) == (spelling == "-");
            });
            return set_of(in, items);
        }
    }
    if (spelling == "|" && left.kind == Kind::dict && right.kind == Kind::dict) {
        const Value merged = call_with(in, attribute_of(in, left, "copy"), {});
        call_with(in, attribute_of(in, merged, "update"), {right});
        return merged;
    }
    return std::nullopt;
}

std::partial_ordering order_of(Interpreter& in, std::string_view spelling, const Value& left,
                               const Value& right) {
    in.step();
    if (left.is_number() && right.is_number()) {
        return left.is_whole() && right.is_whole() ? left.integer <=> right.integer
                                                   : left.number() <=> right.number();
    }
    if (text_of(left) && text_of(right)) {
        return *text_of(left) <=> *text_of(right);
    }
    const auto* first = left.as<Sequence>();
    const auto* second = right.as<Sequence>();
    if (first == nullptr || second == nullptr || first->flavour == Flavour::set) {
        refuse_operands(in, spelling, left, right);
    }
    for (size_t index = 0; index < std::min(first->items.size(), second->items.size()); ++index) {
        if (!equals(first->items[index], second->items[index], in.span)) {
            return order_of(in, spelling, first->items[index], second->items[index]);
        }
    }
    return first->items.size() <=> second->items.size();
}

bool contains(Interpreter& in, const Value& container, const Value& wanted) {
    if (const auto text = text_of(container)) {
        return text->find(to_string(in, wanted)) != std::string_view::npos;
    }
    const Value item = static_integer(wanted) ? whole(to_integer(in, wanted)) : wanted;
    if (is_device_scalar(item)) {
        refuse_value(in, item, say("a value to look for"));
    }
    const Values items = items_of(in, container);
    return position_of(in, items, item) < items.size();
}

bool is_scalar(const Value& value) {
    return value.is_number() || is_device_scalar(value);
}

bool meets_wide_literal(const Value& left, const Value& right) {
    return (is_device_scalar(left) && is_wide_literal(right)) ||
           (is_wide_literal(left) && is_device_scalar(right));
}

// Arithmetic between a host tensor and a number keeps the tensor's shape.
Value unknown_result(Interpreter& in, const Value& left, const Value& right) {
    const Opaque& source = *(left.kind == Kind::opaque ? left : right).as<Opaque>();
    const bool keeps_shape = left.is_number() || right.is_number();
    return in.make(Opaque{
        .name = source.name, .cause = source.cause, .shape = keeps_shape ? source.shape : std::nullopt});
}

}  // namespace

Value unary_operator(Interpreter& in, std::string_view spelling, const Value& operand) {
    if (operand.kind == Kind::opaque) {
        return unknown_result(in, operand, whole(0));
    }
    if (is_device_scalar(operand)) {
        return device_unary(in, spelling, operand);
    }
    if (is_vector(operand)) {
        return lane_by_lane(in, {operand},
                            [&](const Values& lane) { return unary_operator(in, spelling, lane[0]); });
    }
    if (spelling == "not") {
        return truth_value(!to_truth(in, operand));
    }
    if (spelling == "~") {
        return whole(narrowed(in, ~to_integer(in, operand)));
    }
    const int sign = spelling == "-" ? -1 : 1;
    return operand.is_whole() ? whole(narrowed(in, __int128_t{operand.integer} * sign))
                              : real(to_real(in, operand) * sign);
}

Value binary_operator(Interpreter& in, std::string_view spelling, const Value& left, const Value& right) {
    if (left.is_number() && right.is_number()) {
        return number_operator(in, spelling, left, right);
    }
    if (meets_wide_literal(left, right) && spelling != "@") {
        return device_binary(in, spelling, left, right);
    }
    if (left.kind == Kind::opaque || right.kind == Kind::opaque) {
        return unknown_result(in, left, right);
    }
    if (is_scalar(left) && is_scalar(right) && spelling != "@") {
        return device_binary(in, spelling, left, right);
    }
    if (is_vector(left) || is_vector(right)) {
        return lane_by_lane(in, {left, right}, [&](const Values& lanes) {
            return binary_operator(in, spelling, lanes[0], lanes[1]);
        });
    }
    if (const auto result = container_operator(in, spelling, left, right)) {
        return *result;
    }
    refuse_operands(in, spelling, left, right);
}

Value compare(Interpreter& in, std::string_view spelling, const Value& left, const Value& right) {
    const bool negated = spelling == "!=" || spelling == "is not" || spelling == "not in";
    if (meets_wide_literal(left, right) && !spelling.starts_with("is") && !spelling.ends_with("in")) {
        return device_binary(in, spelling, left, right);
    }
    if (left.kind == Kind::opaque || right.kind == Kind::opaque) {
        const bool is_tensor = left.kind == Kind::opaque && left.as<Opaque>()->shape;
        return is_tensor && right.is_none() ? truth_value(negated) : unknown_result(in, left, right);
    }
    if (spelling.starts_with("is")) {
        const bool by_value = left.kind <= Kind::text || left.kind == Kind::native;
        return truth_value((left.kind == right.kind && (by_value ? equals(left, right, in.span)
                                                                 : left.object == right.object)) != negated);
    }
    if (spelling.ends_with("in")) {
        return truth_value(contains(in, right, left) != negated);
    }
    if (is_scalar(left) && is_scalar(right) && !(left.is_number() && right.is_number())) {
        return device_binary(in, spelling, left, right);
    }
    if (is_vector(left) || is_vector(right)) {
        refuse_operands(in, spelling, left, right);
    }
    if (spelling == "==" || spelling == "!=") {
        if (left.kind == Kind::sequence && right.kind == Kind::sequence) {
            for (const Value& side : {left, right}) {
                for (const Value& item : items_of(in, side)) {
                    require_known(in, item);
                }
            }
        }
        return truth_value(equals(left, right, in.span) != negated);
    }
    const std::partial_ordering order = order_of(in, spelling, left, right);
    return truth_value((spelling[0] == '<' ? std::is_lt(order) : std::is_gt(order)) ||
                       (spelling.size() == 2 && std::is_eq(order)));
}

}  // namespace warpglass::eval
