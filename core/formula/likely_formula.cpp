#include "core/formula/likely_formula.h"

#include <algorithm>
#include <set>

#include "core/syntax/parser.h"

namespace warpglass::formula {
namespace {

using syntax::Node;
using syntax::NodeKind;

bool is_a_check(const Node& node) {
    return node.kind == NodeKind::call && (node[0].text == "assert_allclose" ||
                                           node[0].text == "assert_close" || node[0].text == "allclose");
}

// 0 for a name that says nothing.
int promise_of(std::string_view name) {
    if (name == "ref_program") {
        return 3;
    }
    const bool is_ref = name == "ref" || name.starts_with("ref_") || name.ends_with("_ref") ||
                        name.starts_with("reference") || name.ends_with("_reference");
    return is_ref ? 2 : 0;
}

bool is_kernel(const Node& function) {
    bool launches = false;
    syntax::walk(function, [&](const Node& node) {
        launches = launches ||
                   (node.kind == NodeKind::attribute && (node.text == "Kernel" || node.text == "prim_func"));
        return !launches;
    });
    return launches;
}

}  // namespace

std::optional<std::string> likely_formula(const std::string& text) {
    const auto tree = syntax::shared_tree(text);
    std::set<std::string> checked_with;
    for (const Node& node : tree->nodes) {
        if (is_a_check(node)) {
            syntax::walk(node, [&](const Node& part) {
                if (part.kind == NodeKind::name) {
                    checked_with.insert(part.text);
                }
                return true;
            });
        }
    }
    const auto rank = [&](const Node& node) {
        const bool is_candidate =
            node.kind == NodeKind::function && !node[0].children.empty() && !is_kernel(node);
        return is_candidate ? promise_of(node.text) + (checked_with.contains(node.text) ? 2 : 0) : 0;
    };
    const auto best = std::ranges::max_element(tree->nodes, {}, rank);
    return best != tree->nodes.end() && rank(*best) > 0 ? std::optional(best->text) : std::nullopt;
}

}  // namespace warpglass::formula
