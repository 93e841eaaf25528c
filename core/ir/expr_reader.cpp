#include "core/ir/expr_reader.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "core/ir/bounds.h"
#include "core/ir/statements.h"

namespace warpglass {
namespace {

bool is_in_name(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

bool is_literal(const Expr& expr) {
    return is_integer(expr->dtype) && (expr->kind == ExprKind::constant ||
                                       (expr->kind == ExprKind::operation && expr->op == Op::select &&
                                        is_literal(expr->arguments[1]) && is_literal(expr->arguments[2])));
}

Expr typed(const Expr& expr, DType dtype) {
    if (!is_literal(expr) || expr->kind == ExprKind::constant) {
        return is_literal(expr) ? cast(expr, dtype) : expr;
    }
    return select(expr->arguments[0], typed(expr->arguments[1], dtype), typed(expr->arguments[2], dtype));
}

// Null unless the operands suit the operation.
Expr applied(Op op, std::vector<Expr> operands) {
    if (std::ssize(operands) != info(op).arity) {
        return nullptr;
    }
    const auto first = operands.begin() + (op == Op::select ? 1 : 0);
    const auto leader = std::max_element(first, operands.end(), [](const Expr& left, const Expr& right) {
        return std::pair(!is_literal(left), storage_bits(left->dtype)) <
               std::pair(!is_literal(right), storage_bits(right->dtype));
    });
    const DType dtype = (*leader)->dtype;
    std::transform(first, operands.end(), first, [&](const Expr& operand) { return typed(operand, dtype); });
    return std::all_of(first, operands.end(), [&](const Expr& operand) { return operand->dtype == dtype; })
               ? operation(op, std::move(operands))
               : nullptr;
}

template <typename Named>
Named latest(const std::vector<Named>& known, const std::string& name) {
    const auto found =
        std::find_if(known.rbegin(), known.rend(), [&](const Named& each) { return each->name == name; });
    return found == known.rend() ? nullptr : *found;
}

}  // namespace

void ExprReader::skip_spaces() {
    at_ = std::min(line_.find_first_not_of(' ', at_), line_.size());
}

// Words do not match the start of a longer name, unless they end in an underscore.
bool ExprReader::accept(std::string_view words) {
    const size_t start = at_;
    char last = ' ';
    for (const char letter : words) {
        if (letter == ' ' || last == ' ') {
            if (letter == ' ' && is_in_name(last) && at_ < line_.size() && is_in_name(line_[at_])) {
                at_ = start;
                return false;
            }
            skip_spaces();
        }
        if (letter != ' ' && (at_ == line_.size() || line_[at_] != letter)) {
            at_ = start;
            return false;
        }
        at_ += letter != ' ' ? 1 : 0;
        last = letter;
    }
    const bool is_cut = is_in_name(last) && last != '_' && at_ < line_.size() && is_in_name(line_[at_]);
    at_ = is_cut ? start : at_;
    return !is_cut;
}

void ExprReader::require(bool holds, std::string_view expected) const {
    if (!holds) {
        throw Mismatch(at_, expected);
    }
}

bool ExprReader::at_end() {
    skip_spaces();
    return at_ == line_.size() || line_[at_] == '#';
}

bool ExprReader::comes_number() {
    return !at_end() && (std::isdigit(static_cast<unsigned char>(line_[at_])) != 0 || line_[at_] == '-');
}

int64_t ExprReader::number() {
    require(comes_number(), "a number");
    const bool is_negative = accept("-");
    uint64_t size = 0;
    const auto [end, error] = std::from_chars(line_.data() + at_, line_.data() + line_.size(), size);
    require(error == std::errc{}, "a number");
    at_ = static_cast<size_t>(end - line_.data());
    return static_cast<int64_t>(is_negative ? 0 - size : size);
}

std::string ExprReader::name() {
    skip_spaces();
    const size_t start = at_;
    while (at_ < line_.size() && is_in_name(line_[at_])) {
        ++at_;
    }
    require(at_ > start, "a name");
    return std::string(line_.substr(start, at_ - start));
}

std::string ExprReader::until(std::string_view stops) {
    const size_t start = std::exchange(at_, std::min(line_.find_first_of(stops, at_), line_.size()));
    return std::string(line_.substr(start, at_ - start));
}

BufferRef ExprReader::buffer() {
    const size_t start = at_;
    BufferRef found = latest(names_->buffers, name());
    at_ = found ? at_ : start;
    require(found != nullptr, "a buffer");
    return found;
}

Expr ExprReader::expr(std::optional<DType> dtype) {
    const Expr value = above(0);
    return dtype ? typed(value, *dtype) : value;
}

Expr ExprReader::above(int precedence) {
    Expr left = primary();
    while (!at_end()) {
        const Infix* longest = nullptr;
        for (const Infix& row : infixes) {
            if (ExprReader(*this).accept(row.symbol) &&
                (longest == nullptr || row.symbol.size() > longest->symbol.size())) {
                longest = &row;
            }
        }
        if (longest == nullptr || longest->precedence <= precedence) {
            break;
        }
        accept(longest->symbol);
        left = applied(longest->op, {left, above(longest->precedence)});
        require(left != nullptr, "operands of one dtype");
    }
    return left;
}

std::vector<Expr> ExprReader::arguments(std::string_view closing) {
    std::vector<Expr> values;
    while (!accept(closing)) {
        require(values.empty() || accept(","), closing);
        values.push_back(expr());
    }
    return values;
}

Expr ExprReader::call(const std::string& callee) {
    if (const std::optional<DType> dtype = find_dtype(callee)) {
        double number = 0;
        const auto [end, error] = std::from_chars(line_.data() + at_, line_.data() + line_.size(), number);
        const bool is_number =
            is_float(*dtype) && error == std::errc{} && end != line_.data() + line_.size() && *end == ')';
        at_ = is_number ? static_cast<size_t>(end - line_.data()) : at_;
        Expr value = is_number ? constant(from_double(number, *dtype), *dtype) : cast(expr(), *dtype);
        require(accept(")"), ")");
        return value;
    }
    const auto operations = all_operations();
    const auto known = std::ranges::find(operations, callee, &OpInfo::name);
    require(known != operations.end() && known->op != Op::cast, "a function");
    if (known->op == Op::reinterpret) {
        const Expr value = expr();
        const std::optional<DType> dtype = accept(",") ? find_dtype(name()) : std::nullopt;
        require(dtype && accept(")"), "a dtype");
        return reinterpret(value, dtype.value());
    }
    Expr value = applied(known->op, arguments(")"));
    require(value != nullptr, "operands that suit the function");
    return value;
}

Expr ExprReader::primary() {
    if (accept("(")) {
        Expr inner = expr();
        require(accept(")"), ")");
        return inner;
    }
    if (comes_number()) {
        const int64_t value = number();
        return integer(value, fits({value, value}, DType::int32) ? DType::int32 : DType::int64);
    }
    const size_t start = at_;
    const std::string word = name();
    if (word == "True" || word == "False") {
        return boolean(word == "True");
    }
    if (at_ < line_.size() && line_[at_] == '(' && accept("(")) {
        return call(word);
    }
    if (const BufferRef loaded = latest(names_->buffers, word); loaded && accept("[")) {
        return load(loaded, arguments("]"));
    }
    Var variable = latest(names_->variables, word);
    if (!variable && names_->makes_sizes) {
        variable = names_->variables.emplace_back(make_index(word, max_dynamic_size + 1));
    }
    at_ = variable ? at_ : start;
    require(variable != nullptr, "a name that is bound");
    return use(variable);
}

}  // namespace warpglass
