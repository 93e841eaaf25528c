#include "core/lessons/formula.h"

#include <algorithm>
#include <charconv>

#include "core/lessons/facts.h"
#include "core/lessons/markdown.h"
#include "core/support/integers.h"
#include "core/syntax/parser.h"

namespace warpglass::lessons {
namespace {

using syntax::Node;
using syntax::NodeKind;

int64_t divisor(int64_t value) {
    if (value <= 0) {
        refuse_line(0, say("This formula divides by {0}.", value));
    }
    return value;
}

int64_t negated(int64_t value) {
    return saturating_multiply(value, -1);
}

using Arithmetic = int64_t (*)(int64_t, int64_t);
const std::map<std::string, Arithmetic> arithmetic{
    {"+", saturating_add},
    {"-", [](int64_t left, int64_t right) { return saturating_add(left, negated(right)); }},
    {"*", saturating_multiply},
    {"//", [](int64_t left, int64_t right) { return floor_div(left, divisor(right)); }},
    {"%", [](int64_t left, int64_t right) { return floor_mod(left, divisor(right)); }},
    {"^", [](int64_t left, int64_t right) { return left ^ right; }},
};

bool is_in(const Value& part, const Value& whole) {
    return text_in(whole).find(text_in(part)) != std::string::npos;
}

using Comparison = bool (*)(const Value&, const Value&);
const std::map<std::string, Comparison> comparisons{
    {"==", [](const Value& left, const Value& right) { return left == right; }},
    {"!=", [](const Value& left, const Value& right) { return left != right; }},
    {"<", [](const Value& left, const Value& right) { return number_in(left) < number_in(right); }},
    {"<=", [](const Value& left, const Value& right) { return number_in(left) <= number_in(right); }},
    {">", [](const Value& left, const Value& right) { return number_in(left) > number_in(right); }},
    {">=", [](const Value& left, const Value& right) { return number_in(left) >= number_in(right); }},
    {"in", is_in},
    {"not in", [](const Value& part, const Value& whole) { return !is_in(part, whole); }},
};

bool is_true(const Value& value) {
    return value != Value(0) && value != Value("");
}

int64_t integer_of(const Node& node) {
    int64_t number = 0;
    const char* const end = node.text.data() + node.text.size();
    if (const auto read = std::from_chars(node.text.data(), end, number);
        read.ec != std::errc() || read.ptr != end) {
        refuse_line(0, say("`{0}` is not a decimal whole number that a formula can hold.", node.text));
    }
    return number;
}

void check_use(const std::string& name, size_t arguments) {
    const Fact* fact = find_fact(name);
    if (fact == nullptr) {
        refuse_line(0,
                    say("There is no fact named `{0}` here. The facts are: {1}.", name, join(fact_names())));
    }
    if (arguments < fact->least_arguments() || arguments > fact->most_arguments()) {
        refuse_line(0, say("Write this fact as `{0}`.", fact->usage));
    }
}

// Returns whether the node, or a part of it, names a fact.
bool check(const Node& node, const std::vector<std::string>& variables) {
    const auto check_from = [&](size_t first) {
        bool asks = false;
        for (size_t child = first; child < node.children.size(); ++child) {
            asks = check(node[child], variables) || asks;
        }
        return asks;
    };
    const NodeKind kind = node.kind;
    if (kind == NodeKind::name && std::count(variables.begin(), variables.end(), node.text) == 0) {
        check_use(node.text, 0);
        return true;
    }
    if (kind == NodeKind::call && node[0].kind == NodeKind::name) {
        check_use(node[0].text, node.children.size() - 1);
        check_from(1);
        return true;
    }
    if (kind == NodeKind::integer) {
        integer_of(node);
        return false;
    }
    if (kind == NodeKind::name || kind == NodeKind::string || kind == NodeKind::logical ||
        kind == NodeKind::chain || kind == NodeKind::conditional ||
        (kind == NodeKind::unary && (node.text == "not" || node.text == "-")) ||
        (kind == NodeKind::binary && arithmetic.contains(node.text)) ||
        (kind == NodeKind::comparison && comparisons.contains(node.text))) {
        return check_from(0);
    }
    refuse_line(0,
                say("A formula holds only facts, whole numbers, strings, `+ - * // % ^`, comparisons, `in`, "
                    "`and`, `or`, `not` and `if else`."));
}

bool has_variable(const Node& node) {
    bool found = false;
    syntax::walk(node, [&found](const Node& part) {
        found = found || (part.kind == NodeKind::name && find_fact(part.text) == nullptr);
        return !found;
    });
    return found;
}

struct Evaluator {
    Observation& observation;
    const Variables& variables;

    Value ask(const std::string& name, const std::vector<Value>& arguments) const {
        return find_fact(name)->find(observation, arguments);
    }

    Value call(const Node& node) const {
        std::vector<Value> arguments;
        for (size_t child = 1; child < node.children.size(); ++child) {
            arguments.push_back(value(node[child]));
        }
        return ask(node[0].text, arguments);
    }

    Value logical(const Node& node) const {
        Value last;
        for (const Node* operand : node.children) {
            last = value(*operand);
            if (is_true(last) == (node.text == "or")) {
                break;
            }
        }
        return last;
    }

    Value chain(const Node& node) const {
        Value left = value(node[0]);
        for (size_t link = 1; link < node.children.size(); ++link) {
            Value right = value(node[link][0]);
            if (!comparisons.at(node[link].text)(left, right)) {
                return 0;
            }
            left = std::move(right);
        }
        return 1;
    }

    Value value(const Node& node) const {
        switch (node.kind) {
        case NodeKind::name:
            return variables.contains(node.text) ? variables.at(node.text) : ask(node.text, {});
        case NodeKind::integer:
            return integer_of(node);
        case NodeKind::call:
            return call(node);
        case NodeKind::unary:
            return node.text == "not" ? int64_t{!is_true(value(node[0]))}
                                      : negated(number_in(value(node[0])));
        case NodeKind::binary:
            return arithmetic.at(node.text)(number_in(value(node[0])), number_in(value(node[1])));
        case NodeKind::logical:
            return logical(node);
        case NodeKind::chain:
            return chain(node);
        case NodeKind::conditional:
            return value(node[is_true(value(node[0])) ? 1 : 2]);
        default:
            return node.text;
        }
    }
};

template <typename Work>
auto at_line(int line, const Work& work) {
    try {
        return work();
    } catch (const UserError& error) {
        refuse_line(line, error.diagnostic().message);
    }
}

}  // namespace

void refuse_line(int line, Message message) {
    refuse(Code::usage, {line, 1, line, 1}, std::move(message));
}

int64_t number_in(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        refuse_line(0, say("A number is needed here, and this is the text `{0}`.", *text));
    }
    return std::get<int64_t>(value);
}

const std::string& text_in(const Value& value) {
    if (const auto* number = std::get_if<int64_t>(&value)) {
        refuse_line(0, say("A text in quotes is needed here, and this is the number {0}.", *number));
    }
    return std::get<std::string>(value);
}

// The brackets let a formula go on over several lines.
Formula::Formula(const std::string& text, int line, const std::vector<std::string>& variables)
    : tree_(syntax::parse_file("(" + text + "\n)\n")), line_(line) {
    if (!tree_->errors.empty() || tree_->statements.size() != 1 ||
        tree_->statements.front()->kind != NodeKind::expression) {
        refuse_line(line, say("`{0}` is not a Python expression.", text));
    }
    asks_compiler_ = at_line(line, [&] { return check((*tree_->statements.front())[0], variables); });
}

Value Formula::value(Observation& observation, const Variables& variables) const {
    return at_line(line_,
                   [&] { return Evaluator{observation, variables}.value((*tree_->statements.front())[0]); });
}

int64_t Formula::number(Observation& observation, const Variables& variables) const {
    return at_line(line_, [&] { return number_in(value(observation, variables)); });
}

bool Formula::holds(Observation& observation, const Variables& variables) const {
    return is_true(value(observation, variables));
}

bool Formula::uses_answer() const {
    return has_variable(*tree_->statements.front());
}

std::set<int64_t> Formula::fixed_numbers(Observation& observation) const {
    std::set<int64_t> numbers;
    syntax::walk((*tree_->statements.front())[0], [&](const Node& part) {
        if (part.kind == NodeKind::comparison || has_variable(part)) {
            return part.kind != NodeKind::call;
        }
        try {
            numbers.insert(number_in(Evaluator{observation, {}}.value(part)));
        } catch (const UserError&) {
            return false;  // a text, or a fact that a condition guards
        }
        return false;
    });
    return numbers;
}

Pattern::Pattern(const std::string& text, int line, const std::vector<std::string>& variables, Markup markup)
    : text_(text), markup_(markup) {
    for (size_t next = 0; next < text.size();) {
        const size_t open = std::min(text.find('{', next), text.size());
        parts_.emplace_back(text.substr(next, open - next));
        if (open == text.size()) {
            break;
        }
        if (text.compare(open, 2, "{{") == 0) {
            parts_.emplace_back("{");
            next = open + 2;
            continue;
        }
        const size_t close = text.find('}', open);
        if (close == std::string::npos) {
            refuse_line(line, say("A formula in this text lacks its closing brace. Double an opening brace "
                                  "that is only text."));
        }
        parts_.emplace_back(Formula(text.substr(open + 1, close - open - 1), line, variables));
        next = close + 1;
    }
}

bool Pattern::has_formula() const {
    return std::ranges::any_of(parts_,
                               [](const auto& part) { return std::holds_alternative<Formula>(part); });
}

bool Pattern::quotes_answer() const {
    return std::ranges::any_of(parts_, [](const auto& part) {
        const auto* formula = std::get_if<Formula>(&part);
        return formula != nullptr && formula->uses_answer();
    });
}

std::string Pattern::filled(Observation& observation, const Variables& variables) const {
    std::string result;
    for (const auto& part : parts_) {
        const auto* formula = std::get_if<Formula>(&part);
        const Value value =
            formula != nullptr ? formula->value(observation, variables) : std::get<std::string>(part);
        if (std::holds_alternative<int64_t>(value)) {
            result += std::to_string(number_in(value));
            continue;
        }
        const bool is_code = std::ranges::count(result, '`') % 2 == 1;
        result += formula != nullptr && markup_ == Markup::markdown && !is_code ? as_markdown(text_in(value))
                                                                                : text_in(value);
    }
    return markup_ == Markup::markdown ? result : as_markdown(result);
}

}  // namespace warpglass::lessons
