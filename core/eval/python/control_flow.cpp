// Branches and loops: decided now where they can be, and otherwise left to the device.
#include <algorithm>

#include "core/eval/device/builder.h"
#include "core/eval/device/control.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

// A survey leaves a loop that has only driven libraries for this long, such as a benchmark's.
constexpr int idle_iterations = 32;

bool is_from_tilelang(const Value& value) {
    const auto* opaque = value.as<Opaque>();
    if (const auto* native = value.as<Native>()) {
        return native->row->name.starts_with("tilelang.");
    }
    return opaque != nullptr && opaque->is_import && !opaque->cause &&
           (opaque->name == "tilelang" || opaque->name.starts_with("tilelang."));
}

// What a name holds after two sides that disagree. A shim leaves None where TileLang is not to be had.
Value merged_value(Interpreter& in, const std::string& name, const Value& first, const Value& second,
                   const Value& condition) {
    if (is_from_tilelang(first) && first.kind == Kind::opaque && is_from_tilelang(second) &&
        repr(first) == repr(second)) {
        return first;
    }
    const Value imported = first.is_none() ? second : first;
    if ((!first.is_none() && !second.is_none()) || !is_from_tilelang(imported)) {
        return condition;
    }
    assume(in, say("`{0}` is imported from TileLang under a condition that only running Python could "
                   "decide. The import is assumed to happen.",
                   name));
    return imported;
}

// Surveys both sides of a condition that only Python could decide. What they disagree on is unknown.
Flow survey_both(Interpreter& in, const Value& condition, const std::function<Flow()>& first,
                 const std::function<Flow()>& second) {
    Names& names = in.frame->environment->names;
    in.step(static_cast<int64_t>(names.size()));
    Names after_first = names;
    const Flow first_flow = first();
    std::swap(names, after_first);
    const Flow second_flow = second();
    if (first_flow == Flow::returned || second_flow == Flow::returned) {
        in.frame->result_unknown =
            in.frame->result_unknown || (first_flow != Flow::raised && second_flow != Flow::raised);
    }
    if (first_flow != Flow::next) {
        return second_flow == Flow::raised ? first_flow : second_flow;
    }
    for (const auto& [name, binding] : after_first) {
        const auto [place, is_new] = names.emplace(name, binding);
        if (!is_new && (second_flow != Flow::next || !equals(place->second.value, binding.value, in.span))) {
            place->second.value = second_flow != Flow::next
                                      ? binding.value
                                      : merged_value(in, name, binding.value, place->second.value, condition);
            place->second.assumptions |= in.relied_on;
        }
    }
    return Flow::next;
}

// Runs a loop at compile time. `advance` says whether there is another iteration.
Flow repeat(Interpreter& in, const Node& statement, const std::function<bool()>& advance) {
    const Node* otherwise = statement.children.back();
    const Node& body = statement[statement.children.size() - 2];
    {
        const Temporarily<int> block(in.frame->loop_block, in.builder->block());
        const Temporarily<bool> in_loop(in.frame->in_loop, true);
        for (int idle = 0; advance();) {
            const int64_t unknown_calls = in.unknown_calls;
            const size_t kernel_calls = in.kernel_calls.size();
            const Flow flow = execute(in, body);
            if (flow != Flow::next && flow != Flow::continued) {
                return flow == Flow::broke ? Flow::next : flow;
            }
            idle = in.surveying && in.unknown_calls > unknown_calls && in.kernel_calls.size() == kernel_calls
                       ? idle + 1
                       : 0;
            if (idle == idle_iterations) {
                in.at(statement);
                in.fail(Code::unsupported, say("A kernel needs a value from this loop, which calls a "
                                               "library. Write the value in the file."));
            }
        }
    }
    return otherwise != nullptr ? execute(in, *otherwise) : Flow::next;
}

// The body is surveyed once, for the kernels that it calls.
Flow survey_unknown_loop(Interpreter& in, const Node& statement, const Value& unknown) {
    if (!in.surveying) {
        require_known(in, unknown);
    }
    const Temporarily<int> block(in.frame->loop_block, in.builder->block());
    const Temporarily<bool> in_loop(in.frame->in_loop, true);
    if (statement.kind == NodeKind::for_loop) {
        assign(in, statement[0], unknown);
    }
    const Flow flow = execute(in, statement[statement.children.size() - 2]);
    in.frame->result_unknown = in.frame->result_unknown || flow == Flow::returned;
    forget_targets(in, statement, unknown);
    return Flow::next;
}

void run_device_body(Interpreter& in, const Node& statement) {
    if (statement.children.back() != nullptr) {
        in.fail(Code::unsupported,
                say("A loop that runs on the device cannot have an `else`. Keep a flag in a `T.alloc_var`."));
    }
    const Temporarily<int> block(in.frame->loop_block, -1);
    const Temporarily<bool> in_loop(in.frame->in_loop, true);
    execute(in, statement[statement.children.size() - 2]);
}

// Outside a kernel, a loop of the language with known bounds repeats its launches.
Value as_host_range(Interpreter& in, const Loop& loop) {
    if (loop.loop_kind > LoopKind::unrolled) {
        in.builder->require_kernel(loop.operation);
    }
    return in.make(Range{to_integer(in, in.symbolic(loop.start)), to_integer(in, in.symbolic(loop.stops[0])),
                         loop.step});
}

bool matches(Interpreter& in, const Node& pattern, const Value& subject) {
    if (pattern.kind == NodeKind::name || pattern.kind == NodeKind::walrus) {
        const bool matched = pattern.kind == NodeKind::name || matches(in, pattern[1], subject);
        if (matched) {
            assign(in, pattern.kind == NodeKind::name ? pattern : pattern[0], subject);
        }
        return matched;
    }
    if (pattern.kind == NodeKind::binary && pattern.text == "|") {
        return matches(in, pattern[0], subject) || matches(in, pattern[1], subject);
    }
    in.at(pattern);
    const auto is_starred = [](const Node* each) { return each->kind == NodeKind::starred; };
    if (pattern.kind == NodeKind::dict || pattern.kind == NodeKind::call ||
        std::any_of(pattern.children.begin(), pattern.children.end(), is_starred)) {
        in.fail(Code::unsupported,
                say("Only patterns of values, names and fixed sequences are supported. Use `if`."));
    }
    if (pattern.kind != NodeKind::tuple && pattern.kind != NodeKind::list) {
        return to_truth(in, compare(in, pattern.kind == NodeKind::constant ? "is" : "==", subject,
                                    evaluate(in, pattern)));
    }
    require_known(in, subject);
    const Values items = one_or_many(subject);
    return subject.kind == Kind::sequence &&
           std::equal(items.begin(), items.end(), pattern.children.begin(), pattern.children.end(),
                      [&](const Value& item, const Node* part) { return matches(in, *part, item); });
}

}  // namespace

Flow execute_branch(Interpreter& in, const Node& statement, size_t first_part) {
    size_t part = first_part;
    for (; part + 1 < statement.children.size(); part += 2) {
        const auto test = [&] { return evaluate(in, statement[part]); };
        const Value value = in.surveying ? in.tolerate(test) : test();
        const auto taken = [&] { return execute(in, statement[part + 1]); };
        const auto rest = [&] { return execute_branch(in, statement, part + 2); };
        if (value.kind == Kind::opaque && in.surveying) {
            return survey_both(in, value, taken, rest);
        }
        in.at(statement[part]);
        const Expr condition = to_condition(in, value);
        if (is_constant(condition, 1)) {
            return taken();
        }
        if (!is_constant(condition, 0)) {
            branch_on_device(in, condition, taken, rest);
            return Flow::next;
        }
    }
    return part < statement.children.size() ? execute(in, statement[part]) : Flow::next;
}

Flow execute_for(Interpreter& in, const Node& statement) {
    const auto compute = [&] { return evaluate(in, statement[1]); };
    Value iterable = in.surveying ? in.tolerate(compute) : compute();
    in.at(statement[1]);
    if (iterable.kind == Kind::opaque) {
        return survey_unknown_loop(in, statement, iterable);
    }
    if (iterable.kind == Kind::symbolic && iterable.as<Symbolic>()->is_thread_loop) {
        iterable = in.tuple({iterable});
    }
    if (const auto* range = iterable.as<Range>();
        range != nullptr && in.frame->traced && in.builder->in_kernel()) {
        iterable = in.make(Loop{.stops = {to_expr(in, whole(range->stop))},
                                .start = to_expr(in, whole(range->start)),
                                .step = range->step});
    }
    if (const auto* loop = iterable.as<Loop>()) {
        if (in.builder->in_kernel()) {
            loop_on_device(in, *loop, statement[0], [&] { run_device_body(in, statement); });
            return Flow::next;
        }
        iterable = as_host_range(in, *loop);
    }
    const auto* range = iterable.as<Range>();
    const Values items = range != nullptr ? Values{} : items_of(in, iterable);
    const int64_t count = range != nullptr ? length_of(*range) : static_cast<int64_t>(items.size());
    int64_t next = 0;
    return repeat(in, statement, [&] {
        if (next == count) {
            return false;
        }
        assign(
            in, statement[0],
            range != nullptr ? whole(range->start + (next * range->step)) : items[static_cast<size_t>(next)]);
        ++next;
        return true;
    });
}

Flow execute_while(Interpreter& in, const Node& statement) {
    const auto test = [&] { return evaluate(in, statement[0]); };
    Value first;
    if (in.builder->in_kernel()) {
        // A `while True` of a kernel's own ends by a `break` on the device.
        const bool endless = in.frame->traced && (statement[0].text == "True" || statement[0].text == "1");
        if (while_on_device(in, test, endless, first, [&] { run_device_body(in, statement); })) {
            return Flow::next;
        }
    } else {
        first = test();
    }
    if (first.kind == Kind::opaque) {
        return survey_unknown_loop(in, statement, first);
    }
    bool started = false;
    return repeat(in, statement, [&] { return to_truth(in, std::exchange(started, true) ? test() : first); });
}

Flow execute_match(Interpreter& in, const Node& statement) {
    const Value subject = evaluate(in, statement[0]);
    for (size_t index = 1; index < statement.children.size(); ++index) {
        const Node& clause = statement[index];
        if (matches(in, clause[0], subject) &&
            (clause.children[1] == nullptr || to_truth(in, evaluate(in, clause[1])))) {
            return execute(in, clause[2]);
        }
    }
    return Flow::next;
}

Flow leave_loop(Interpreter& in, Flow how) {
    if (!in.frame->in_loop) {
        in.fail(Code::syntax, say("`break` and `continue` must stand in a loop."));
    }
    if (in.frame->loop_block < 0) {
        leave_device_loop(in, how == Flow::continued);
    } else if (in.builder->is_conditional_since(in.frame->loop_block)) {
        in.fail(Code::unsupported, say("This loop is unrolled at compile time, so a condition on the device "
                                       "cannot end it. Loop over `T.serial`."));
    }
    return how;
}

}  // namespace warpglass::eval
