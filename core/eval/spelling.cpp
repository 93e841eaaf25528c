#include "core/eval/spelling.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/syntax/tree.h"

namespace warpglass::eval {
namespace {

std::optional<Span> letters_of(const syntax::Node& node, Span at) {
    const Span& span = node.span;
    const auto length = static_cast<int>(
        std::ranges::count_if(node.text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; }));
    if (node.kind == syntax::NodeKind::keyword && node[0].span == at) {
        return Span{span.line, span.column, span.line, span.column + length};
    }
    if (span != at) {
        return std::nullopt;
    }
    if (node.kind == syntax::NodeKind::name || node.kind == syntax::NodeKind::attribute) {
        return Span{span.end_line, span.end_column - length, span.end_line, span.end_column};
    }
    if (node.kind == syntax::NodeKind::string && span.line == span.end_line &&
        span.end_column - span.column == length + 2) {
        return Span{span.line, span.column + 1, span.line, span.end_column - 1};
    }
    return std::nullopt;
}

}  // namespace

std::vector<Fix> respelling(const Interpreter& in, Span at, const std::string& name,
                            const std::string& meant) {
    if (!in.frame->module->is_main) {
        return {};
    }
    for (const syntax::Node& node : in.frame->module->tree->nodes) {
        if (const std::optional<Span> letters = node.text == name ? letters_of(node, at) : std::nullopt) {
            return {{say("Change to `{0}`", meant), {}, {{*letters, meant}}}};
        }
    }
    return {};
}

void refuse_if_misspelt(const Interpreter& in, Code code, Span at, const std::string& name,
                        const std::vector<std::string>& known, const Message& problem) {
    // A survey passes over its errors, so it does not pay for the search.
    if (const std::string meant = in.surveying ? "" : nearest_name(name, known);
        !meant.empty() && meant != name) {
        std::vector<Fix> fixes = respelling(in, at, name, meant);
        const Span place = fixes.empty() ? at : fixes.front().edits.front().span;
        refuse(code, place, say("{0} Did you mean `{1}`?", problem, meant), std::move(fixes));
    }
}

}  // namespace warpglass::eval
