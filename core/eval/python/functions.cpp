// Defining and calling functions.
#include <algorithm>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/kernels/outline.h"
#include "core/eval/kernels/survey.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/eval/spelling.h"

namespace warpglass::eval {
namespace {

// A decorator that fails or never ends must not lose the function: an autotuner's list can be huge.
Value evaluate_decorator(Interpreter& in, const Node& decorator) {
    if (!in.surveying) {
        return evaluate(in, decorator);
    }
    Value result;
    return within_survey_budget(in, [&] { result = in.tolerate([&] { return evaluate(in, decorator); }); })
        .value_or(result);
}

Value decorate(Interpreter& in, const Node& definition, Value function) {
    const std::vector<const Node*>& decorators = definition[2].children;
    for (auto each = decorators.rbegin(); each != decorators.rend(); ++each) {
        const Value decorator = evaluate_decorator(in, **each);
        in.at(**each);
        if (decorator.kind == Kind::opaque) {
            // Those of other libraries cache, time or mark a function, and leave its result alone.
            const auto& cause = decorator.as<Opaque>()->cause;
            const bool misspelt = cause && cause->span == in.span;
            if (misspelt && function.kind == Kind::function) {
                function.as<Function>()->options.push_back({"decorator", decorator, in.span});
            }
        } else {
            function = call_with(in, decorator, {function});
        }
    }
    return function;
}

bool is_reference(const Node& parameter) {
    return parameter.children[0] != nullptr && parameter[0].kind == NodeKind::attribute &&
           (parameter[0].text == "Ref" || parameter[0].text == "Var");
}

// A macro takes scalars by value, unless they are annotated T.Ref.
Value macro_argument(Interpreter& in, const Node& parameter, const Value& value) {
    if (!is_reference(parameter)) {
        return snapshot(in, parameter.text, value);
    }
    const auto* symbolic = value.as<Symbolic>();
    return symbolic != nullptr && symbolic->element
               ? in.make(Symbolic{symbolic->element, symbolic->element, true})
               : value;
}

class ArgumentMatcher {
public:
    ArgumentMatcher(Interpreter& in, const Function& function, const Arguments& arguments)
        : in_(in), function_(function), arguments_(arguments), used_(arguments.size()) {}

    Values match() {
        Values values;
        const Node& parameters = (*function_.node)[0];
        for (size_t index = 0; index < parameters.children.size(); ++index) {
            values.push_back(value_for(parameters[index], function_.defaults[index]));
        }
        if (const auto extra = std::find(used_.begin(), used_.end(), 0); extra != used_.end()) {
            const Argument& argument = arguments_[static_cast<size_t>(extra - used_.begin())];
            refuse_misspelt_keywords();
            in_.fail(argument.name.empty()
                         ? say("`{0}` is given too many arguments.", name())
                         : say("`{0}` has no parameter `{1}`, or is given it twice.", name(), argument.name));
        }
        return values;
    }

private:
    std::string name() const { return function_.node->text.empty() ? "lambda" : function_.node->text; }

    void refuse_misspelt_keywords() const {
        std::vector<std::string> names;
        for (const Node* parameter : (*function_.node)[0].children) {
            names.push_back(parameter->text);
        }
        for (const Argument& argument : arguments_) {
            if (!argument.name.empty() && !in_.surveying && std::ranges::count(names, argument.name) == 0) {
                in_.step(static_cast<int64_t>(names.size()));
                refuse_if_misspelt(in_, Code::evaluation, argument.span, argument.name, names,
                                   say("`{0}` has no argument `{1}`.", name(), argument.name));
            }
        }
    }

    const Argument* take(const std::function<bool(const std::string&)>& wanted) {
        for (size_t index = 0; index < arguments_.size(); ++index) {
            if (used_[index] == 0 && wanted(arguments_[index].name)) {
                used_[index] = 1;
                in_.step(static_cast<int64_t>(index / 16));
                return &arguments_[index];
            }
        }
        return nullptr;
    }

    Value value_for(const Node& parameter, const std::optional<Value>& fallback) {
        const auto positional = [](const std::string& given) { return given.empty(); };
        if (parameter.kind == NodeKind::rest_parameter) {
            Values rest;
            while (const Argument* argument = take(positional)) {
                rest.push_back(argument->value);
            }
            return in_.tuple(std::move(rest));
        }
        if (parameter.kind == NodeKind::options_parameter) {
            Dict options;
            while (const Argument* argument = take(std::not_fn(positional))) {
                put(in_, options, in_.text(argument->name), argument->value);
            }
            return in_.make(std::move(options));
        }
        const Argument* argument = parameter.kind == NodeKind::parameter ? take(positional) : nullptr;
        argument = argument != nullptr
                       ? argument
                       : take([&](const std::string& given) { return given == parameter.text; });
        if (argument == nullptr && !fallback) {
            refuse_misspelt_keywords();
            in_.fail(say("`{0}` needs the argument `{1}`.", name(), parameter.text));
        }
        return argument != nullptr ? argument->value : *fallback;
    }

    Interpreter& in_;
    const Function& function_;
    const Arguments& arguments_;
    std::vector<char> used_;
};

Value call_function(Interpreter& in, Function& function, const Arguments& arguments) {
    const bool launches = function.is_jit || function.role == FunctionRole::prim_func;
    if (in.surveying && (function.is_kernel || launches)) {
        function.assumptions |= in.relied_on;
        return record_call(in, function, arguments);
    }
    if (launches) {
        reach_kernel(in, function, arguments);
    }
    const Values values = ArgumentMatcher(in, function, arguments).match();
    return run_function(in, function, function.traced, [&] {
        for (size_t index = 0; index < values.size(); ++index) {
            const Node& parameter = (*function.node)[0][index];
            bind_name(in, parameter.text,
                      function.role == FunctionRole::macro ? macro_argument(in, parameter, values[index])
                                                           : values[index]);
        }
    });
}

Value call_opaque(Interpreter& in, const Value& callee, const Arguments& arguments) {
    const Opaque& opaque = *callee.as<Opaque>();
    if (!in.surveying && (opaque.cause || in.builder->in_kernel())) {
        require_known(in, callee);
    }
    ++in.unknown_calls;
    if (opaque.call != nullptr) {
        return record_next_stage(in, opaque, arguments);
    }
    return in.make(Opaque{.name = opaque.name, .cause = opaque.cause});
}

}  // namespace

Environment* new_environment(Interpreter& in, Environment* parent) {
    return in.create(Environment{.parent = parent});
}

Value define_function(Interpreter& in, const Node& definition) {
    Function function{.node = &definition,
                      .module = in.frame->module,
                      .closure = in.frame->environment,
                      .traced = in.frame->traced};
    for (const Node* parameter : definition[0].children) {
        const Node* fallback = parameter->children[1];
        function.defaults.push_back(fallback != nullptr
                                        ? std::optional(in.tolerate([&] { return evaluate(in, *fallback); }))
                                        : std::nullopt);
    }
    Function* made = in.create(std::move(function));
    if (definition.kind == NodeKind::lambda) {
        return refer(made);
    }
    const Value decorated = decorate(in, definition, refer(made));
    made->assumptions = in.surveying ? in.relied_on : 0;
    if (in.frame->environment == &in.frame->module->globals && made->role != FunctionRole::macro &&
        (made->is_jit || made->role == FunctionRole::prim_func || builds_a_kernel(definition))) {
        made->is_kernel = true;
        if (made->module->is_main) {
            if (made->module->globals.names.contains(definition.text)) {
                std::erase_if(in.kernels,
                              [&](const Function* old) { return old->node->text == definition.text; });
            }
            in.kernels.push_back(made);
        }
    }
    return decorated;
}

Value run_function(Interpreter& in, const Function& function, bool traced,
                   const std::function<void()>& prepare) {
    const int depth = in.frame != nullptr ? in.frame->depth + 1 : 1;
    if (depth > max_call_depth) {
        in.fail(Code::limit,
                say("Calls are nested more than {0} deep. Look for a recursion that does not end.",
                    max_call_depth));
    }
    Frame frame{.environment = new_environment(in, function.closure),
                .module = function.module,
                .traced = traced,
                .depth = depth,
                .block = in.builder->block(),
                .function = &function};
    const Temporarily<Frame*> entered(in.frame, &frame);
    const Temporarily<Span> span(in.span, in.span);
    const Temporarily<Span> statement(in.statement, in.statement);
    rely_on(in, function.assumptions);
    prepare();
    if (function.node->kind == NodeKind::lambda) {
        return evaluate(in, (*function.node)[1]);
    }
    const bool raised = execute(in, (*function.node)[1]) == Flow::raised;
    return raised || frame.result_unknown ? in.unknown(function.node->text) : frame.result;
}

Value call_value(Interpreter& in, const Value& callee, const Arguments& arguments) {
    if (const auto* native = callee.as<Native>()) {
        return call_native(in, *native, arguments);
    }
    if (auto* function = callee.as<Function>()) {
        return call_function(in, *function, arguments);
    }
    if (is_class(callee)) {
        return instantiate(in, callee, arguments);
    }
    if (const auto method = find_class_member(in, callee, "__call__")) {
        return call_value(in, *method, arguments);
    }
    if (callee.kind == Kind::opaque) {
        return call_opaque(in, callee, arguments);
    }
    if (const auto dtype = dtype_in(callee); dtype && arguments.size() == 1) {
        return device_cast(in, arguments[0].value, *dtype);
    }
    in.fail(say("{0} cannot be called.", describe(callee)));
}

Value call_with(Interpreter& in, const Value& callee, const Values& values) {
    Arguments arguments;
    for (const Value& value : values) {
        arguments.push_back({"", value, in.span});
    }
    return call_value(in, callee, arguments);
}

}  // namespace warpglass::eval
