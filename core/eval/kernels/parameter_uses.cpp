#include "core/eval/kernels/parameter_uses.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace warpglass::eval {
namespace {

using syntax::Node;
using syntax::NodeKind;

std::optional<int64_t> small_integer(const Node& node) {
    int value = 0;
    const char* end = node.text.data() + node.text.size();
    return node.kind == NodeKind::integer && std::from_chars(node.text.data(), end, value).ptr == end
               ? std::optional<int64_t>(value)
               : std::nullopt;
}

bool mentions_any(const Node& root, const std::set<std::string>& names) {
    bool found = false;
    syntax::walk(root, [&](const Node& node) {
        found = found || (node.kind == NodeKind::name && names.contains(node.text));
        return !found;
    });
    return found;
}

// Empty where that says nothing of a value.
std::string_view opposite_of(std::string_view relation) {
    constexpr auto opposites = std::to_array<std::array<std::string_view, 2>>(
        {{"!=", "=="}, {"not in", "in"}, {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}});
    const auto* found = std::ranges::find(opposites, relation, [](const auto& pair) { return pair[0]; });
    return found != opposites.end() ? (*found)[1] : "";
}

class UseSearch {
public:
    explicit UseSearch(const std::string& name) : name_(name), reached_{name} {}

    ParameterUses in(const Node& kernel) && {
        syntax::walk(kernel, [&](const Node& node) {
            follow(node);
            visit(node);
            return true;
        });
        return std::move(uses_);
    }

private:
    bool is_it(const Node* node) const {
        return node != nullptr && node->kind == NodeKind::name && node->text == name_;
    }

    void note(bool holds, Use use) { uses_.use = holds ? std::max(uses_.use, use) : uses_.use; }

    void follow(const Node& node) {
        if (node.kind == NodeKind::name && reached_.contains(node.text)) {
            uses_.lines.insert(node.span.line);
        } else if (node.kind == NodeKind::assign && mentions_any(*node.children.back(), reached_)) {
            for (const Node* target :
                 node[0].kind == NodeKind::tuple ? node[0].children : std::vector{node.children[0]}) {
                reached_.insert(target->kind == NodeKind::name ? target->text : name_);
            }
        }
    }

    void visit(const Node& node) {
        const bool is_first = !node.children.empty() && is_it(node.children[0]);
        const bool is_child =
            std::ranges::any_of(node.children, [&](const Node* child) { return is_it(child); });
        switch (node.kind) {
        case NodeKind::parameter:
        case NodeKind::keyword_parameter:
            uses_.annotation =
                node.text == name_ && uses_.annotation == nullptr ? node.children[0] : uses_.annotation;
            break;
        case NodeKind::branch:
            if (node[1].children.front()->kind == NodeKind::raise) {
                visit_assertion(node[0], false);
            }
            [[fallthrough]];
        case NodeKind::logical:
        case NodeKind::unary:
            note(is_child, node.text == "-" ? Use::number : Use::condition);
            break;
        case NodeKind::conditional:
            note(is_first, Use::condition);
            break;
        case NodeKind::binary:
            note(is_child, Use::number);
            break;
        case NodeKind::starred:
        case NodeKind::subscript:
            note(is_first, Use::sequence);
            note(node.kind == NodeKind::subscript && node[0].text.ends_with("Tensor") &&
                     node[1].kind == NodeKind::tuple && !node[1].children.empty() &&
                     is_it(node[1].children.back()),
                 Use::dtype);
            break;
        case NodeKind::for_loop:
        case NodeKind::for_clause:
        case NodeKind::assign:
            visit_unpacking(node);
            break;
        case NodeKind::attribute:
            note(is_first && !node.text.starts_with("bit") && !node.text.ends_with("swith"), Use::object);
            break;
        case NodeKind::keyword:
            note(is_first, node.text == "threads"      ? Use::threads
                           : node.text == "num_stages" ? Use::stages
                           : node.text == "dtype"      ? Use::dtype
                                                       : Use::none);
            break;
        case NodeKind::call:
            visit_call(node);
            break;
        case NodeKind::chain:
            visit_comparison(node, uses_.compared);
            break;
        case NodeKind::assertion:
            visit_assertion(node[0]);
            break;
        default:
            break;
        }
    }

    void visit_unpacking(const Node& node) {
        const bool unpacks = node.kind == NodeKind::assign && node[0].kind == NodeKind::tuple;
        if ((unpacks || node.kind != NodeKind::assign) && is_it(node.children[1])) {
            note(true, Use::sequence);
            uses_.arity = unpacks ? node[0].children.size() : uses_.arity;
        }
    }

    void visit_call(const Node& call) {
        const std::string& callee = call[0].text;
        const auto argument = [&](size_t position) {
            return position + 1 < call.children.size() ? call.children[position + 1] : nullptr;
        };
        const bool is_on_chip =
            callee.starts_with("alloc_") && callee != "alloc_var" && callee != "alloc_global";
        if (is_it(call.children[0])) {
            note(true, Use::function);
            uses_.arity = call.children.size() - 1;
        }
        note(is_it(argument(1)) && (is_on_chip || callee.ends_with("Tensor") || callee == "Buffer" ||
                                    callee == "empty" || callee == "cast"),
             Use::dtype);
        note(is_it(argument(0)) &&
                 (callee == "astype" || callee == "alloc_var" || callee == "Cast" || callee == "infinity"),
             Use::dtype);
        note(is_it(argument(0)) && (callee == "len" || callee == "zip" || callee == "enumerate" ||
                                    callee == "prod" || callee == "tuple"),
             Use::sequence);
        note(is_on_chip && argument(0) != nullptr && mentions_any(*argument(0), {name_}), Use::tile_size);
    }

    void visit_comparison(const Node& chain, std::vector<std::string>& literals) {
        const Node& test = chain[1];
        if (is_it(chain.children[0]) && test.text.starts_with("is")) {
            uses_.may_be_none = true;
        } else if (is_it(chain.children[0]) &&
                   (test.text == "==" || test.text == "!=" || test.text.ends_with("in"))) {
            std::ranges::copy(literals_in(test[0]), std::back_inserter(literals));
        }
    }

    // `if condition: raise` asserts the opposite.
    void visit_assertion(const Node& condition, bool holds = true) {
        if (condition.kind == NodeKind::logical && condition.text == (holds ? "and" : "or")) {
            std::ranges::for_each(condition.children,
                                  [&](const Node* part) { visit_assertion(*part, holds); });
        }
        if (condition.kind == NodeKind::unary && condition.text == "not") {
            visit_assertion(condition[0], !holds);
        }
        if (condition.kind != NodeKind::chain) {
            return;
        }
        const Node& left = condition[0];
        const std::string_view relation =
            holds ? std::string_view(condition[1].text) : opposite_of(condition[1].text);
        const std::optional<int64_t> right = small_integer(condition[1][0]);
        if (relation == "==" || relation == "in") {
            visit_comparison(condition, uses_.required);
        }
        if (left.kind == NodeKind::binary && left.text == "%" && is_it(left.children[0]) &&
            relation == "==" && right == 0) {
            uses_.multiple_of = std::min<int64_t>(
                std::lcm(uses_.multiple_of, std::max<int64_t>(small_integer(left[1]).value_or(1), 1)),
                INT32_MAX);
        } else if (is_it(&left) && right && relation.starts_with('<')) {
            uses_.bounds.high = std::min(uses_.bounds.high, *right - (relation == "<" ? 1 : 0));
        } else if (is_it(&left) && right && relation.starts_with('>')) {
            uses_.bounds.low = std::max(uses_.bounds.low, *right + (relation == ">" ? 1 : 0));
        }
    }

    const std::string& name_;
    std::set<std::string> reached_;
    ParameterUses uses_;
};

}  // namespace

ParameterUses uses_of(const std::string& name, const Node& kernel) {
    return UseSearch(name).in(kernel);
}

std::vector<std::string> literals_in(const Node& node) {
    std::vector<std::string> literals;
    const bool is_list =
        node.kind == NodeKind::tuple || node.kind == NodeKind::list || node.kind == NodeKind::set;
    for (const Node* item : is_list ? node.children : std::vector{&node}) {
        const bool is_truth =
            item->kind == NodeKind::constant && (item->text == "True" || item->text == "False");
        if (is_truth || item->kind == NodeKind::integer || item->kind == NodeKind::real) {
            literals.push_back(item->text);
        } else if (item->kind == NodeKind::string && item->text.find_first_of("'\\\n") == std::string::npos) {
            literals.push_back("'" + item->text + "'");
        } else if (item->kind == NodeKind::attribute && (*item)[0].kind == NodeKind::name &&
                   find_dtype(item->text)) {
            literals.push_back("T." + item->text);
        }
    }
    return literals;
}

}  // namespace warpglass::eval
