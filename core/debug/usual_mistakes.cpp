#include "core/debug/usual_mistakes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/debug/kernel_text.h"
#include "core/debug/lost_sums.h"
#include "core/ir/tile_walk.h"

namespace warpglass::debug {
namespace {

using syntax::Node;
using syntax::NodeKind;

constexpr size_t most_guesses = 2000;

enum class Sync : uint8_t { none, allocation, wait, arrival, group_wait, other };

Sync sync_of(const WrittenStatement& statement) {
    static const std::map<std::string_view, Sync> kinds{
        {"alloc_barrier", Sync::allocation},  {"alloc_cluster_barrier", Sync::allocation},
        {"barrier_wait", Sync::wait},         {"mbarrier_wait_parity", Sync::wait},
        {"barrier_arrive", Sync::arrival},    {"mbarrier_arrive", Sync::arrival},
        {"wait_wgmma", Sync::group_wait},     {"warpgroup_wait", Sync::group_wait},
        {"ptx_wait_group", Sync::group_wait}, {"tma_store_wait", Sync::group_wait},
        {"tma_store_arrive", Sync::other},    {"sync_threads", Sync::other},
        {"sync_warp", Sync::other},           {"named_barrier_arrive", Sync::other},
        {"fence_proxy_async", Sync::other},   {"cluster_sync", Sync::other},
        {"ptx_commit_group", Sync::other}};
    const auto found = kinds.find(statement.callee());
    return found == kinds.end() ? Sync::none : found->second;
}

// The first index of a subscript, which is its stage in a ring.
const Node& stage_of(const Node& subscript) {
    return subscript[1].kind == NodeKind::tuple && !subscript[1].children.empty() ? subscript[1][0]
                                                                                  : subscript[1];
}

class Guesser {
public:
    Guesser(const Report& report, const Diagnostic& fault)
        : text_(report.text, fault.span.line),
          fault_(fault),
          program_(report.program.value()),
          lines_{fault.span.line} {
        for (const Related& other : fault.related) {
            lines_.insert(other.span.line);
        }
        for (const WrittenStatement& statement : text_.statements()) {
            if (sync_of(statement) != Sync::none) {
                syncs_.push_back(&statement);
            }
            note_stages(statement);
        }
        std::ranges::stable_sort(
            syncs_, {}, [&](const WrittenStatement* one) { return distance_to(one->node->span.line); });
    }

    std::vector<Remedy> guess() && {
        if (fault_.code == Code::uninitialized) {
            add_clears();
        } else if (fault_.code == Code::race) {
            guesses_ = guess_lost_sums(text_, fault_.span);
        }
        for (const auto add : {&Guesser::change_parity, &Guesser::change_count, &Guesser::change_stages}) {
            for (const WrittenStatement* statement : syncs_) {
                (this->*add)(*statement);
            }
        }
        for (const WrittenStatement& statement : text_.statements()) {
            if (sync_of(statement) == Sync::none && distance_to(statement.node->span.line) == 0) {
                change_stages(statement);
            }
        }
        add_missing_sides();
        add_moves();
        add_numbered();
        add_missing_waits();
        for (const WrittenStatement* statement : syncs_) {
            if (const auto removal = KernelText::removal(*statement);
                removal && sync_of(*statement) != Sync::allocation) {
                add(say("Line {0} has one `{1}` too many.", statement->node->span.line, statement->callee()),
                    say("Remove line {0}", statement->node->span.line), {*removal});
            }
        }
        return std::move(guesses_);
    }

private:
    int distance_to(int line) const {
        int nearest = INT32_MAX;
        for (const int other : lines_) {
            nearest = std::min(nearest, std::abs(other - line));
        }
        return nearest;
    }

    void add(Message cause, Message title, std::vector<TextEdit> edits) {
        if (guesses_.size() < most_guesses) {
            guesses_.push_back({std::move(cause), {.title = std::move(title), .edits = std::move(edits)}});
        }
    }

    void replace(const Node& node, const std::vector<std::string>& values, const Message& what) {
        for (const std::string& value : values) {
            if (value != text_.of(node)) {
                add(say("The cause is {0} on line {1}.", what, node.span.line),
                    say("Change `{0}` to `{1}` on line {2}", text_.of(node), value, node.span.line),
                    {{node.span, value}});
            }
        }
    }

    // Any `% n` may count the stages.
    void note_stages(const WrittenStatement& statement) {
        if (statement.call == nullptr && statement.node->kind != NodeKind::assign) {
            return;
        }
        syntax::walk(*statement.node, [&](const Node& node) {
            if (node.kind == NodeKind::binary && node.text == "%" && node[1].children.empty()) {
                add_once(stage_counts_, text_.of(node[1]));
            }
            if (node.kind == NodeKind::subscript && sync_of(statement) != Sync::none) {
                add_once(barrier_stages_, text_.of(stage_of(node)));
            }
            return true;
        });
    }

    std::vector<std::string> stages_in(const Node* loop) const {
        std::vector<std::string> stages = barrier_stages_;
        for (const std::string& count : loop != nullptr ? stage_counts_ : std::vector<std::string>()) {
            add_once(stages, text_.of((*loop)[0]) + " % " + count);
        }
        return stages;
    }

    std::vector<std::string> parities_in(const Node* loop) const {
        std::vector<std::string> parities;
        if (loop != nullptr) {
            const std::string counter = text_.of((*loop)[0]);
            parities = {counter + " % 2", "(" + counter + " + 1) % 2"};
            for (const std::string& count : stage_counts_) {
                parities.push_back(fmt::format("{} // {} % 2", counter, count));
                parities.push_back(fmt::format("({} // {} + 1) % 2", counter, count));
            }
        }
        parities.insert(parities.end(), {"0", "1"});
        return parities;
    }

    void change_parity(const WrittenStatement& statement) {
        if (const Node* parity =
                sync_of(statement) == Sync::wait ? statement.argument(1, "parity") : nullptr) {
            std::vector<std::string> values = parities_in(statement.loop());
            const bool is_flipped = parity->kind == NodeKind::binary && parity->text == "^";
            values.push_back(is_flipped ? text_.of((*parity)[0]) : "(" + text_.of(*parity) + ") ^ 1");
            replace(*parity, values, say("the parity of the wait"));
        }
    }

    std::vector<std::string> thread_counts() const {
        std::vector<std::string> counts;
        for (const tile::Kernel& kernel : program_.kernels) {
            for (const int step : {4 * warp_size, warp_size}) {
                for (int count = step; count <= kernel.threads; count += step) {
                    add_once(counts, std::to_string(count));
                }
            }
        }
        counts.insert(counts.end(), {"1", "2"});
        return counts;
    }

    void change_count(const WrittenStatement& statement) {
        const Sync sync = sync_of(statement);
        const Node* count = statement.argument(sync == Sync::other ? 1 : 0, "arrive_count");
        if (count != nullptr && sync == Sync::group_wait) {
            replace(*count, {"1", "0"}, say("the number of groups that the wait leaves unfinished"));
        } else if (count != nullptr && (sync == Sync::allocation || sync == Sync::other)) {
            const Node& list =
                count->kind == NodeKind::binary && (*count)[0].kind == NodeKind::list ? (*count)[0] : *count;
            for (const Node* one : list.kind == NodeKind::list ? list.children : std::vector{&list}) {
                replace(*one, thread_counts(), say("the barrier's count of arrivals"));
            }
            for (const std::string& value : list.kind == NodeKind::list && list.children.size() > 1
                                                ? thread_counts()
                                                : std::vector<std::string>()) {
                replace(list, {"[" + join(std::vector(list.children.size(), value)) + "]"},
                        say("the barrier's count of arrivals"));
            }
        }
    }

    void change_stages(const WrittenStatement& statement) {
        const bool is_simple = statement.call != nullptr || statement.node->kind == NodeKind::assign ||
                               statement.node->kind == NodeKind::augmented;
        syntax::walk(*statement.node, [&](const Node& node) {
            if (is_simple && node.kind == NodeKind::subscript && is_on_chip(base_of(node).text) &&
                stage_of(node).kind != NodeKind::slice) {
                replace(stage_of(node), stages_in(statement.loop()),
                        say("the stage of `{0}`", base_of(node).text));
            }
            return is_simple;
        });
    }

    bool is_on_chip(const std::string& name) const {
        return std::ranges::any_of(program_.kernels, [&](const tile::Kernel& kernel) {
            return std::ranges::any_of(kernel.buffers, [&](const BufferRef& buffer) {
                return buffer->name == name &&
                       (buffer->scope == Scope::shared || buffer->scope == Scope::barrier);
            });
        });
    }

    // A place in a block: before the statement of that index.
    struct Gap {
        const WrittenStatement* beside;
        size_t index;

        int line() const {
            return index < beside->block->children.size() ? (*beside->block)[index].span.line
                                                          : beside->node->span.end_line + 1;
        }
    };

    // Those in the kernel and outside its parallel loops, the nearest to the fault first.
    std::vector<Gap> gaps() const {
        std::vector<Gap> all;
        for (const WrittenStatement& statement : text_.statements()) {
            const auto is_parallel = [](const Node* outer) {
                return outer->kind == NodeKind::for_loop && (*outer)[1].kind == NodeKind::call &&
                       (*outer)[1][0].text == "Parallel";
            };
            const bool is_on_device = std::ranges::count(statement.around, NodeKind::with, &Node::kind) > 0;
            if (!is_on_device || std::ranges::any_of(statement.around, is_parallel) ||
                statement.callee().starts_with("alloc_")) {
                continue;
            }
            const std::vector<const Node*>& block = statement.block->children;
            all.push_back(
                {&statement, static_cast<size_t>(std::ranges::find(block, statement.node) - block.begin())});
            if (statement.node == block.back()) {
                all.push_back({&statement, block.size()});
            }
        }
        std::ranges::stable_sort(all, {}, [&](const Gap& gap) { return distance_to(gap.line()); });
        return all;
    }

    void insert(const Gap& gap, const std::string& call, const Message& cause) {
        const std::string statement = text_.language() + "." + call;
        if (const auto edit = text_.insertion(*gap.beside->block, gap.index, statement)) {
            add(cause, say("Add `{0}` after line {1}", statement, edit->span.line - 1), {*edit});
        }
    }

    // What the accumulation on the fault's line starts from. Nothing if it is none.
    std::optional<std::string> start_of(const std::string& name) const {
        const std::string infinity = text_.language() + ".infinity(" + name + ".dtype))";
        for (const WrittenStatement& one : text_.statements()) {
            const std::string_view what =
                one.node->kind == NodeKind::augmented ? one.node->text : one.callee();
            if (one.node->span.line != fault_.span.line ||
                (one.node->kind == NodeKind::augmented && base_of((*one.node)[0]).text != name)) {
                continue;
            }
            const Node* target = one.argument(what.starts_with("reduce") ? 1 : 2, "");
            if (one.call != nullptr && (target == nullptr || base_of(*target).text != name)) {
                continue;
            }
            if (what == "+" || what == "-" || what == "|" || what == "reduce_sum" ||
                what.find("gemm") != std::string_view::npos) {
                return "clear(" + name + ")";
            }
            if (what == "*" || what == "reduce_max" || what == "reduce_min") {
                return "fill(" + name + ", " +
                       (what == "*" ? "1)" : (what == "reduce_max" ? "-" : "") + infinity);
            }
        }
        return std::nullopt;
    }

    // Whether the statement on that line holds one that takes the buffer's values, so that they are complete
    // there.
    bool uses_within(int line, const std::string& name) const {
        const auto uses = [&](const tile::Statement& statement) {
            const std::vector<tile::Access> accesses = tile::own_accesses(statement);
            return std::ranges::any_of(accesses,
                                       [&](const tile::Access& one) { return one.buffer->name == name; }) &&
                   std::ranges::none_of(accesses, [&](const tile::Access& one) {
                       return one.buffer->name == name && one.writes;
                   });
        };
        return std::ranges::any_of(program_.kernels, [&](const tile::Kernel& kernel) {
            return tile::any_statement(kernel.body, [&](const tile::Statement& outer) {
                return outer.span.line == line && tile::holds(outer, uses);
            });
        });
    }

    // Before the outermost loop that only accumulates.
    void add_clears() {
        const std::string name = fault_.message.arguments.empty() ? "" : fault_.message.arguments[0].verbatim;
        const std::optional<std::string> start = start_of(name);
        std::vector<Gap> places = start ? gaps() : std::vector<Gap>();
        std::erase_if(places, [&](const Gap& gap) {
            const Span& span = gap.beside->node->span;
            return gap.line() != span.line || span.line > fault_.span.line ||
                   span.end_line < fault_.span.line || gap.beside->node->kind == NodeKind::with ||
                   uses_within(span.line, name);
        });
        std::ranges::sort(places, {}, &Gap::line);
        for (const Gap& gap : places) {
            insert(gap, start.value(), {});
        }
    }

    // A barrier that is only waited for, or only arrived at, comes first.
    void add_missing_sides() {
        std::map<std::string, std::array<int, 2>> uses;  // waits and arrivals
        for (const WrittenStatement* statement : syncs_) {
            const Sync sync = sync_of(*statement);
            if (const Node* barrier = sync == Sync::wait || sync == Sync::arrival
                                          ? statement->argument(0, "mbarrier")
                                          : nullptr) {
                ++uses[base_of(*barrier).text].at(sync == Sync::arrival ? 1 : 0);
                add_once(spellings_[base_of(*barrier).text], text_.of(*barrier));
            }
        }
        for (const auto& [name, counts] : uses) {
            for (const Gap& gap : counts[0] == 0 || counts[1] == 0 ? gaps() : std::vector<Gap>()) {
                add_side(gap, name, counts[0] == 0);
            }
        }
    }

    // Numbered barriers, with the numbers and counts that the others have.
    void add_numbered() {
        std::vector<std::string> arguments;
        for (const WrittenStatement* statement : syncs_) {
            const Node* number = statement->argument(0, "barrier_id");
            const Node* count = statement->argument(1, "arrive_count");
            if (sync_of(*statement) == Sync::other && number != nullptr && count != nullptr) {
                add_once(arguments, "(" + text_.of(*number) + ", " + text_.of(*count) + ")");
            }
        }
        for (const char* callee : {"named_barrier_arrive", "sync_threads"}) {
            for (const Gap& gap : gaps()) {
                for (const std::string& given : arguments) {
                    insert(gap, callee + given, say("A barrier is missing."));
                }
            }
        }
    }

    void add_side(const Gap& gap, const std::string& name, bool waits) {
        for (const std::string& barrier : spellings_[name]) {
            if (!waits) {
                insert(gap, "barrier_arrive(" + barrier + ")", say("An arrival at `{0}` is missing.", name));
            }
            for (const std::string& parity :
                 waits ? parities_in(gap.beside->loop()) : std::vector<std::string>()) {
                insert(gap, fmt::format("barrier_wait({}, {})", barrier, parity),
                       say("A wait for `{0}` is missing.", name));
            }
        }
    }

    void add_moves() {
        for (const WrittenStatement* statement : syncs_) {
            const std::optional<TextEdit> removal = KernelText::removal(*statement);
            const int line = statement->node->span.line;
            std::vector<Gap> places = gaps();
            std::ranges::stable_sort(places, {}, [&](const Gap& gap) {
                return std::pair(gap.beside->block != statement->block, std::abs(gap.line() - line));
            });
            for (const Gap& gap :
                 removal&& sync_of(*statement) != Sync::allocation ? places : std::vector<Gap>()) {
                const Node* parent = statement->around.back();
                const bool is_near =
                    gap.beside->block == statement->block || gap.beside->node == parent ||
                    std::ranges::count(statement->block->children, gap.beside->around.back()) > 0;
                const auto edit = text_.insertion(*gap.beside->block, gap.index, text_.of(*statement->node));
                if (!is_near || !edit ||
                    (edit->span.line >= line && edit->span.line <= statement->node->span.end_line + 1 &&
                     gap.beside->block == statement->block)) {
                    continue;
                }
                add(edit->span.line > line
                        ? say("The `{0}` on line {1} comes too soon.", statement->callee(), line)
                        : say("The `{0}` on line {1} comes too late.", statement->callee(), line),
                    say("Move line {0} to after line {1}", line, edit->span.line - 1),
                    {removal.value(), *edit});
            }
        }
    }

    void add_missing_waits() {
        const auto calls = [&](std::string_view name) {
            return std::ranges::any_of(text_.statements(),
                                       [&](const WrittenStatement& one) { return one.callee() == name; });
        };
        for (const Gap& gap : gaps()) {
            if (calls("wgmma_gemm")) {
                insert(gap, "wait_wgmma(0)", say("Nothing waits for the multiply."));
            }
            if (calls("async_copy")) {
                insert(gap, "ptx_wait_group(0)", say("Nothing waits for the copy."));
            }
            if (std::ranges::count(gap.beside->around, NodeKind::branch, &Node::kind) == 0) {
                insert(gap, "sync_threads()", say("A barrier is missing."));
            }
            insert(gap, "fence_proxy_async()", say("A proxy fence is missing."));
        }
        for (const Gap& gap : gaps()) {
            for (const auto& [name, spelt] : spellings_) {
                add_side(gap, name, false);
                add_side(gap, name, true);
            }
        }
    }

    KernelText text_;
    const Diagnostic& fault_;
    const tile::Program& program_;
    std::set<int> lines_;
    std::vector<const WrittenStatement*> syncs_;  // the nearest to the fault first
    std::vector<std::string> stage_counts_;
    std::vector<std::string> barrier_stages_;
    std::map<std::string, std::vector<std::string>> spellings_;  // of each barrier, with its stage
    std::vector<Remedy> guesses_;
};

}  // namespace

std::vector<Remedy> guess_mistakes(const Report& report, const Diagnostic& fault) {
    return fault.span.imported.file != 0 ? std::vector<Remedy>() : Guesser(report, fault).guess();
}

}  // namespace warpglass::debug
