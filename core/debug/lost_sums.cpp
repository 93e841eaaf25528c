#include "core/debug/lost_sums.h"

#include <fmt/core.h>

#include "core/support/source_edits.h"

namespace warpglass::debug {
namespace {

using syntax::Node;
using syntax::NodeKind;

bool names(const Node& node, const std::string& name) {
    bool found = false;
    syntax::walk(node, [&](const Node& part) {
        found = found || (part.kind == NodeKind::name && part.text == name);
        return !found;
    });
    return found;
}

// The terms go to a fragment, which is summed along the one axis that the target does not name.
std::optional<Fix> as_reduction(const KernelText& text, const WrittenStatement& sum) {
    const Node& loop = *sum.around.back();
    if (loop.kind != NodeKind::for_loop || loop[1].kind != NodeKind::call || loop[1][0].text != "Parallel") {
        return std::nullopt;
    }
    const Node& target = (*sum.node)[0];
    const std::vector<const Node*> counters =
        loop[0].kind == NodeKind::tuple ? loop[0].children : std::vector{&loop[0]};
    std::vector<std::string> all;
    std::vector<std::string> extents;
    std::vector<std::string> kept;
    std::vector<std::string> kept_extents;
    size_t summed = 0;
    for (size_t axis = 0; axis < counters.size() && axis + 1 < loop[1].children.size(); ++axis) {
        all.push_back(counters[axis]->text);
        extents.push_back(text.of(loop[1][axis + 1]));
        if (names(target, all.back())) {
            kept.push_back(all.back());
            kept_extents.push_back(extents.back());
        } else {
            summed = axis;
        }
    }
    if (kept.size() + 1 != all.size()) {
        return std::nullopt;
    }
    if (kept.empty()) {
        kept = {unused_name(text.whole(), "only")};
        kept_extents = {"1"};
    }
    const std::string terms = unused_name(text.whole(), "terms");
    const std::string sums = unused_name(text.whole(), "sums");
    const std::string indent =
        '\n' + text_at(text.whole(), {loop.span.line, 1, loop.span.line, loop.span.column});
    const auto allocation = [&](const std::string& name, const std::vector<std::string>& shape) {
        return fmt::format("{} = {}.alloc_fragment([{}], {}.dtype){}", name, text.language(), join(shape),
                           text.of(base_of(target)), indent);
    };
    const Span& whole = loop.span;
    const Span& own = sum.node->span;
    const std::string store = fmt::format("{}[{}] = {}", terms, join(all), text.of((*sum.node)[1]));
    const std::string after = fmt::format(
        "{0}{1}.reduce_sum({2}, {3}, dim={4}){0}for {5} in {1}.Parallel({6}):{0}    {7} += {3}[{5}]", indent,
        text.language(), terms, sums, summed, join(kept), join(kept_extents), text.of(target));
    if (own.end_line != whole.end_line) {
        return std::nullopt;
    }
    return Fix{.title = say("Sum with `T.reduce_sum`"),
               .edits = {{{whole.line, whole.column, whole.line, whole.column},
                          allocation(terms, extents) + allocation(sums, kept_extents)},
                         {own, store + after}}};
}

}  // namespace

std::vector<Remedy> guess_lost_sums(const KernelText& text, Span lines) {
    std::vector<Remedy> guesses;
    for (const WrittenStatement& statement : text.statements()) {
        const Node& node = *statement.node;
        // A loop that was vectorised has its own line.
        const bool is_there = (node.span.line >= lines.line && node.span.line <= lines.end_line) ||
                              (statement.loop() != nullptr && statement.loop()->span.line == lines.line);
        if (node.kind != NodeKind::augmented || node.text != "+" || !is_there) {
            continue;
        }
        const Message cause =
            say("Several threads add to one element with `+=`, so terms are lost, and no barrier can help.");
        if (std::optional<Fix> fix = as_reduction(text, statement)) {
            guesses.push_back({cause, std::move(*fix)});
        }
        guesses.push_back({cause,
                           {.title = say("Add with `T.atomic_add`"),
                            .edits = {{node.span, fmt::format("{}.atomic_add({}, {})", text.language(),
                                                              text.of(node[0]), text.of(node[1]))}}}});
    }
    return guesses;
}

}  // namespace warpglass::debug
