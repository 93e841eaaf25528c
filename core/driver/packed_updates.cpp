#include "core/driver/packed_updates.h"

#include <fmt/core.h>

#include <algorithm>

#include <set>
#include "core/layout/field_clashes.h"
#include "core/support/source_edits.h"
#include "core/syntax/parser.h"

namespace warpglass {
namespace {

using syntax::Node;
using syntax::NodeKind;

// In the index of the store's target: the `t // 2` that sends several values of `t` to one element.
const Node* grouping_in(const Node& target) {
    const Node* found = nullptr;
    syntax::walk(target, [&](const Node& node) {
        if (node.kind == NodeKind::binary && node.text == "//" && node[0].kind == NodeKind::name) {
            found = &node;
        }
        return true;
    });
    return found;
}

std::set<std::string> names_derived_from(const std::string& name, const syntax::Tree& tree, int before_line) {
    std::set<std::string> derived{name};
    for (const Node& node : tree.nodes) {
        const bool is_call = node.kind == NodeKind::expression;
        if ((node.kind != NodeKind::assign && node.kind != NodeKind::augmented && !is_call) ||
            node.span.line >= before_line) {
            continue;
        }
        bool uses = false;
        syntax::walk(*node.children.back(), [&](const Node& part) {
            uses = uses || (part.kind == NodeKind::name && derived.contains(part.text));
            return !uses;
        });
        if (uses) {
            syntax::walk(node[0].kind == NodeKind::subscript ? node[0][0] : node[0], [&](const Node& part) {
                if (part.kind == NodeKind::name) {
                    derived.insert(part.text);
                }
                return part.kind != NodeKind::attribute;
            });
        }
    }
    return derived;
}

// The first of each group does the statement for them all.
std::vector<Fix> fixes_for(const std::string& text, Span span) {
    const auto tree = syntax::shared_tree(text);
    const Node* store = nullptr;
    for (const Node& node : tree->nodes) {
        const bool stores = (node.kind == NodeKind::assign || node.kind == NodeKind::augmented) &&
                            node[0].kind == NodeKind::subscript;
        if (stores && node.span.line >= span.line && node.span.line <= span.end_line &&
            grouping_in(node[0]) != nullptr) {
            store = &node;
        }
    }
    if (store == nullptr || span.imported.file != 0) {
        return {};
    }
    const Node& grouping = *grouping_in((*store)[0]);
    const std::string& counter = grouping[0].text;
    const std::string group = text_at(text, grouping[1].span);
    const std::string size = grouping[1].children.empty() ? group : "(" + group + ")";
    const std::string member = unused_name(text, counter + "_part");
    std::vector<TextEdit> edits;
    // A value that was computed from the counter would stay the first one's.
    std::set<std::string> derived = names_derived_from(counter, *tree, store->span.line);
    derived.erase((*store)[0][0].text);
    bool is_self_contained = true;
    syntax::walk(*store, [&](const Node& node) {
        if (node.kind == NodeKind::name && node.text == counter) {
            edits.push_back({node.span, member});
        }
        is_self_contained = is_self_contained && (node.kind != NodeKind::name || node.text == counter ||
                                                  !derived.contains(node.text));
        return true;
    });
    // So would a condition or a loop's bounds.
    for (const Node& outer : tree->nodes) {
        const bool is_around = (outer.kind == NodeKind::branch || outer.kind == NodeKind::for_loop ||
                                outer.kind == NodeKind::while_loop) &&
                               outer.span.line < store->span.line && outer.span.end_line >= store->span.line;
        for (const Node* part : is_around ? outer.children : std::vector<const Node*>()) {
            if (part != nullptr && part->kind != NodeKind::block &&
                (outer.kind != NodeKind::for_loop || part != &outer[0])) {
                syntax::walk(*part, [&](const Node& node) {
                    is_self_contained =
                        is_self_contained && (node.kind != NodeKind::name || !derived.contains(node.text));
                    return true;
                });
            }
        }
    }
    const std::string indent(store->span.column - 1, ' ');
    const Span start{store->span.line, store->span.column, store->span.line, store->span.column};
    edits.push_back(
        {start, fmt::format("if {0} % {1} == 0:\n{2}    for {3} in range({0}, {0} + {1}):\n{2}        ",
                            counter, size, indent, member)});
    if (!is_self_contained || store->span.line != store->span.end_line) {
        return {};
    }
    return {{.title = say("Let one thread update all of each element"), .edits = edits}};
}

}  // namespace

std::vector<Diagnostic> check_packed_updates(const Report& report) {
    std::vector<Diagnostic> found;
    for (const Launch& launch : report.plan.value().launches) {
        for (const FieldClash& clash :
             find_field_clashes(launch.variants.front().kernel, {.scalars = report.scalar_values})) {
            const int bits = storage_bits(clash.buffer->dtype);
            const auto part = [&](const Piece& piece) {
                return say("thread {0} sets bits {1}–{2}", piece.thread, piece.bit_offset % bits,
                           (piece.bit_offset % bits) + piece.bits - 1);
            };
            found.push_back(
                {.code = Code::race,
                 .span = clash.span,
                 .message = say(
                     "There is a race on byte {0} of `{1}`: {2}, and {3}. Each reads the whole {4} and "
                     "writes it "
                     "back, so one undoes the other, and no barrier can help. Give each {4} to one thread.",
                     clash.pieces[0].bit_offset / bits * bits / 8, clash.buffer->name, part(clash.pieces[0]),
                     part(clash.pieces[1]), bits == 8 ? say("byte") : say("word")),
                 .fixes = fixes_for(report.text, clash.span)});
        }
    }
    return found;
}

}  // namespace warpglass
