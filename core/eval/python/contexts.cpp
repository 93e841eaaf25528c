// `with`, and the context managers of `contextlib`.
#include <array>

#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

Value null_context(Call& call) {
    return call.in.make(Context{[result = call["enter_result"]](const auto& body) { body(result); }});
}

// The generator is never suspended: its `yield` runs the body of the `with`, in that statement's frame.
void run_generator(Interpreter& in, const Value& generator, const Arguments& arguments,
                   const std::function<void(const Value&)>& body) {
    Frame* const caller = in.frame;
    int yields = 0;
    const Resumption* const outer = in.resumption;
    const auto resume = [&](const Value& value) {
        const Temporarily<Frame*> resumed(in.frame, caller);
        const Temporarily<const Resumption*> restored(in.resumption, outer);
        if (++yields == 1) {
            body(value);
        }
    };
    const Resumption resumption{generator.as<Function>(), resume};
    const Temporarily<const Resumption*> waiting(in.resumption, &resumption);
    call_value(in, generator, arguments);
    if (yields != 1) {
        in.fail(
            say("`{0}` yields {1} times, but a context manager must yield once.", repr(generator), yields));
    }
}

// `self` is the generator.
Value generator_context(Call& call) {
    return call.in.make(Context{[&in = call.in, generator = call.self, arguments = call.passed_on()](
                                    const auto& body) { run_generator(in, generator, arguments, body); }});
}

Value context_manager(Call& call) {
    static constexpr Builtin managed{"contextmanager", "*values, **named", generator_context};
    return call.in.make(Native{&managed, call["func"]});
}

constexpr auto context_rows = std::to_array<Builtin>({
    {"contextlib.contextmanager", "func", context_manager},
    {"contextlib.nullcontext", "enter_result=None", null_context},
});

}  // namespace

Flow execute_with(Interpreter& in, const Node& statement, size_t item_index) {
    const Node& item = statement[item_index];
    if (item.kind == NodeKind::block) {
        return execute(in, item);
    }
    const Value entered = evaluate(in, item[0]);
    in.at(item[0]);
    Flow flow = Flow::next;
    const auto body = [&](const Value& value) {
        if (item.children[1] != nullptr) {
            assign(in, item[1], value);
        }
        flow = execute_with(in, statement, item_index + 1);
    };
    if (const auto* context = entered.as<Context>()) {
        context->run(body);
    } else if (!is_class(entered) && find_class_member(in, entered, "__enter__")) {
        const Value leave = attribute_of(in, entered, "__exit__");
        body(call_with(in, attribute_of(in, entered, "__enter__"), {}));
        in.at(item[0]);
        call_with(in, leave, Values(3));
    } else if (entered.kind == Kind::opaque && !in.frame->traced) {
        // A call that a test expects to fail has no values worth taking.
        const std::string_view callee = item[0].kind == NodeKind::call ? item[0][0].text : std::string_view();
        if (!in.surveying || (callee != "raises" && !callee.starts_with("assertRaises"))) {
            body(entered);
        }
    } else {
        refuse_value(in, entered, say("`T.Kernel`, `T.ws` or an object with `__enter__`"));
    }
    return flow;
}

Builtins context_library() {
    return context_rows;
}

}  // namespace warpglass::eval
