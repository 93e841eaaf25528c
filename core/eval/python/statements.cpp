#include "core/eval/device/builder.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/language/language.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

Flow execute_block(Interpreter& in, const Node* block) {
    if (block != nullptr) {
        for (const Node* statement : block->children) {
            if (const Flow flow = execute(in, *statement); flow != Flow::next) {
                return flow;
            }
        }
    }
    return Flow::next;
}

void execute_assertion(Interpreter& in, const Node& statement) {
    const Value condition = evaluate(in, statement[0]);
    in.at(statement);
    if (is_device_scalar(condition) && !static_integer(condition) && in.builder->in_kernel()) {
        const Value reason = statement.children[1] != nullptr ? evaluate(in, statement[1]) : in.text("");
        emit_assertion(in, to_condition(in, condition), to_display(reason));
        return;
    }
    if (condition.kind == Kind::opaque || (is_device_scalar(condition) && !static_integer(condition))) {
        in.note_unused(say("This assertion is not checked: its condition is not known at compile time."));
        return;
    }
    if (to_truth(in, condition)) {
        return;
    }
    const Value reason = statement.children[1] != nullptr ? evaluate(in, statement[1]) : Value{};
    in.at(statement);
    in.fail(reason.is_none() ? say("This assertion fails with these parameters.")
                             : say("This assertion fails: {0}", to_display(reason)));
}

[[noreturn]] void execute_raise(Interpreter& in, const Node& statement) {
    const Node* exception = statement.children[0];
    const bool is_call = exception != nullptr && exception->kind == NodeKind::call;
    const Node* type = is_call ? exception->children[0] : exception;
    const bool has_reason = is_call && exception->children.size() > 1;
    const std::string reason =
        has_reason ? ": " + to_display(in.tolerate([&] { return evaluate(in, (*exception)[1]); })) : "";
    in.at(statement);
    in.fail(say("The file raises {0}", (type != nullptr ? type->text : "Exception") + reason));
}

Flow execute_return(Interpreter& in, const Node& statement) {
    if (in.builder->is_conditional_since(in.frame->block)) {
        in.fail(Code::unsupported,
                say("`return` cannot stand in a loop or a branch that runs on the device. Put the "
                    "rest under `else`, or keep the result in a `T.alloc_var`."));
    }
    if (statement.children[0] != nullptr) {
        const auto result = [&] { return evaluate(in, statement[0]); };
        in.frame->result = in.surveying ? in.tolerate(result) : result();
    }
    return Flow::returned;
}

// Handlers never run: what fails in code that a kernel needs is reported.
Flow execute_attempt(Interpreter& in, const Node& statement) {
    Flow flow = execute_block(in, statement.children[0]);
    flow = flow == Flow::next ? execute_block(in, statement.children[1]) : flow;
    const Flow last = execute_block(in, statement.children[2]);
    if (last != Flow::next) {
        return last;
    }
    return flow == Flow::raised && statement.children.size() > 3 ? Flow::next : flow;
}

void declare_outer(Interpreter& in, const Node& statement) {
    for (const Node* name : statement.children) {
        Environment* scope = statement.kind == NodeKind::global ? nullptr : in.frame->environment->parent;
        while (scope != nullptr && !scope->names.contains(name->text)) {
            scope = scope->parent;
        }
        in.frame->outer_names[name->text] = scope != nullptr ? scope : &in.frame->module->globals;
    }
}

void execute_assignment(Interpreter& in, const Node& statement) {
    Value value = evaluate(in, *statement.children.back());
    for (size_t index = 0; index + 1 < statement.children.size(); ++index) {
        assign(in, statement[index], value);
        // In `A[i] = B[i] = A[i] + 1` the value is read once.
        if (index + 2 < statement.children.size() && is_device_scalar(value)) {
            value = evaluate(in, statement[index]);
        }
    }
}

void execute_expression(Interpreter& in, const Node& expression) {
    const Value value = evaluate(in, expression);
    if (in.builder->in_kernel()) {
        require_known(in, value);
        if (value.kind == Kind::native || value.kind == Kind::function || value.kind == Kind::loop ||
            value.kind == Kind::context) {
            in.warn(say("This line does nothing. Is a call, a `for` or a `with` missing?"));
        }
    }
}

Value unsupported_definition(Interpreter& in, const Node& statement) {
    return in.tolerate([&]() -> Value {
        in.fail(Code::unsupported,
                say("A kernel needs `{0}`, but `async` is not supported, nor is a class that has a library's "
                    "base or changes how attributes work. Use plain functions and values.",
                    statement.text));
    });
}

void execute_simple(Interpreter& in, const Node& statement) {
    switch (statement.kind) {
    case NodeKind::expression:
        return execute_expression(in, statement[0]);
    case NodeKind::assign:
        return execute_assignment(in, statement);
    case NodeKind::augmented:
        return assign_augmented(in, statement);
    case NodeKind::annotated:
        return statement.children[2] != nullptr ? assign(in, statement[0], evaluate(in, statement[2]))
                                                : annotate_argument(in, statement);
    case NodeKind::type_alias:
        return assign(in, statement[0], in.tolerate([&] { return evaluate(in, statement[1]); }));
    case NodeKind::remove:
        return remove_target(in, statement[0]);
    case NodeKind::assertion:
        return in.surveying ? void() : execute_assertion(in, statement);
    case NodeKind::global:
    case NodeKind::nonlocal:
        return declare_outer(in, statement);
    case NodeKind::import:
    case NodeKind::import_from:
        return execute_import(in, statement);
    case NodeKind::function:
        return bind_name(in, statement.text, define_function(in, statement));
    case NodeKind::class_type: {
        const std::optional<Value> type = define_class(in, statement);
        return bind_name(in, statement.text, type ? *type : unsupported_definition(in, statement));
    }
    case NodeKind::asynchronous:
        return statement[0].kind == NodeKind::function
                   ? bind_name(in, statement[0].text, unsupported_definition(in, statement[0]))
                   : require_known(in, unsupported_definition(in, statement));
    default:
        return;
    }
}

Flow execute_strictly(Interpreter& in, const Node& statement) {
    switch (statement.kind) {
    case NodeKind::branch:
        return execute_branch(in, statement);
    case NodeKind::for_loop:
        return execute_for(in, statement);
    case NodeKind::while_loop:
        return execute_while(in, statement);
    case NodeKind::match:
        return execute_match(in, statement);
    case NodeKind::with:
        return execute_with(in, statement);
    case NodeKind::attempt:
        return execute_attempt(in, statement);
    case NodeKind::break_loop:
        return leave_loop(in, Flow::broke);
    case NodeKind::continue_loop:
        return leave_loop(in, Flow::continued);
    case NodeKind::return_value:
        return execute_return(in, statement);
    case NodeKind::raise:
        if (in.surveying) {
            return Flow::raised;
        }
        execute_raise(in, statement);
    default:
        execute_simple(in, statement);
        return Flow::next;
    }
}

}  // namespace

Flow execute(Interpreter& in, const Node& statement) {
    if (statement.kind == NodeKind::block) {
        return execute_block(in, &statement);
    }
    in.at(statement);
    in.statement = in.span;
    in.step();
    if (!in.surveying) {
        return execute_strictly(in, statement);
    }
    Flow flow = Flow::next;
    const Value failure = in.tolerate([&] {
        flow = execute_strictly(in, statement);
        return Value{};
    });
    if (!failure.is_none()) {
        forget_targets(in, statement, failure);
    }
    return flow;
}

}  // namespace warpglass::eval
