#include "core/eval/device/arithmetic.h"
#include "core/eval/device/control.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/evaluate.h"
#include "core/syntax/literals.h"

namespace warpglass::eval {
namespace {

Value spelt_by(const Interpreter& in, const Node& node, Value value) {
    value.literal = in.frame->module->is_main ? &node : nullptr;
    return value;
}

Value integer_literal(Interpreter& in, const Node& node) {
    if (const auto value = syntax::integer_value(node.text)) {
        return whole(*value);
    }
    in.at(node);
    const auto too_large = std::make_shared<const Diagnostic>(
        Diagnostic{Severity::error, Code::limit, in.span,
                   say("An integer at compile time must fit in 64 bits, with its sign.")});
    const auto bits = syntax::unsigned_value(node.text);
    if (!bits) {
        throw UserError(*too_large);
    }
    return in.make(
        Opaque{.name = node.text, .cause = too_large, .as_uint64 = constant(*bits, DType::uint64)});
}

Value literal_value(Interpreter& in, const Node& node) {
    switch (node.kind) {
    case NodeKind::integer:
        return integer_literal(in, node);
    case NodeKind::real:
        return real(syntax::real_value(node.text).value_or(0));
    case NodeKind::constant:
        if (node.text == "...") {
            return in.make(Record{"ellipsis"});
        }
        return node.text == "None" ? Value{} : truth_value(node.text == "True");
    default:
        return in.text(node.text);
    }
}

Values elements_of(Interpreter& in, const Node& display) {
    Values values;
    for (const Node* element : display.children) {
        if (element->kind == NodeKind::starred) {
            const Values more = items_of(in, evaluate(in, (*element)[0]));
            values.insert(values.end(), more.begin(), more.end());
        } else {
            values.push_back(evaluate(in, *element));
        }
    }
    return values;
}

const Dict& unpacked_dict(Interpreter& in, const Value& value) {
    if (value.kind != Kind::dict) {
        refuse_value(in, value, say("a dict"));
    }
    return *value.as<Dict>();
}

void add_entry(Interpreter& in, Dict& dict, const Node& entry) {
    const Value first = evaluate(in, entry[0]);
    if (entry.kind == NodeKind::pair) {
        const Value second = evaluate(in, entry[1]);
        in.at(entry[0]);
        // Names from libraries are common keys, and stand for themselves.
        const auto* opaque = first.as<Opaque>();
        put(in, dict,
            opaque != nullptr && opaque->is_import && !opaque->cause ? in.text(opaque->name) : first, second);
        return;
    }
    const Dict& more = unpacked_dict(in, first);
    for (size_t index = 0; index < more.keys.size(); ++index) {
        put(in, dict, more.keys[index], more.values[index]);
    }
}

Value dict_display(Interpreter& in, const Node& node) {
    Dict dict;
    for (const Node* entry : node.children) {
        add_entry(in, dict, *entry);
    }
    return in.make(std::move(dict));
}

void run_clauses(Interpreter& in, const Node& node, size_t clause_index,
                 const std::function<void()>& collect) {
    if (clause_index == node.children.size()) {
        collect();
        return;
    }
    const Node& clause = node[clause_index];
    const Value iterable = evaluate(in, clause[1]);
    in.at(clause[1]);
    for (const Value& item : items_of(in, iterable)) {
        in.step();
        assign(in, clause[0], item);
        size_t passed = 2;
        while (passed < clause.children.size() && to_truth(in, evaluate(in, clause[passed]))) {
            ++passed;
        }
        if (passed == clause.children.size()) {
            run_clauses(in, node, clause_index + 1, collect);
        }
    }
}

Value comprehension_value(Interpreter& in, const Node& node) {
    Frame inner{.environment = new_environment(in, in.frame->environment),
                .module = in.frame->module,
                .depth = in.frame->depth};
    const Temporarily<Frame*> frame(in.frame, &inner);
    if (node[0].kind == NodeKind::pair) {
        Dict dict;
        run_clauses(in, node, 1, [&] { add_entry(in, dict, node[0]); });
        return in.make(std::move(dict));
    }
    Values values;
    run_clauses(in, node, 1, [&] { values.push_back(evaluate(in, node[0])); });
    return node.text == "{" ? set_of(in, values) : in.list(std::move(values));
}

Value formatted_string(Interpreter& in, const Node& node) {
    std::string text;
    for (const Node* piece : node.children) {
        if (piece->kind == NodeKind::string) {
            text += piece->text;
            continue;
        }
        const Value value = evaluate(in, (*piece)[0]);
        if (value.kind == Kind::opaque) {
            return value;
        }
        const std::string format =
            piece->children[1] != nullptr ? to_string(in, formatted_string(in, (*piece)[1])) : "";
        in.at(*piece);
        const bool converted = !piece->text.empty();
        text += format_value(
            in, converted ? in.text(piece->text == "s" ? to_display(value) : repr(value)) : value, format);
    }
    return in.text(std::move(text));
}

Value conditional_value(Interpreter& in, const Node& test, const Node& then_node, const Node& else_node) {
    const Value condition = evaluate(in, test);
    if (condition.kind == Kind::opaque) {
        return condition;
    }
    in.at(test);
    const Expr decided = to_condition(in, condition);
    if (!is_device_scalar(condition)) {
        return evaluate(in, is_constant(decided, 1) ? then_node : else_node);
    }
    return choose_on_device(
        in, decided, [&] { return evaluate(in, then_node); }, [&] { return evaluate(in, else_node); });
}

// `first and rest`, or `first or rest`.
Value short_circuit(Interpreter& in, bool is_and, const Value& first, const std::function<Value()>& rest) {
    if (first.kind == Kind::opaque) {
        return first;
    }
    if (is_device_scalar(first) && !static_integer(first)) {
        return connect_on_device(in, is_and, to_condition(in, first), rest);
    }
    return to_truth(in, first) == is_and ? rest() : first;
}

Value logical_value(Interpreter& in, const Node& node, size_t index) {
    const Value first = evaluate(in, node[index]);
    if (index + 1 == node.children.size()) {
        return first;
    }
    return short_circuit(in, node.text == "and", first, [&] { return logical_value(in, node, index + 1); });
}

Value chain_value(Interpreter& in, const Node& node, size_t index, const Value& left) {
    const Value right = evaluate(in, node[index][0]);
    in.at(node);
    const Value result = compare(in, node[index].text, left, right);
    if (index + 1 == node.children.size()) {
        return result;
    }
    return short_circuit(in, true, result, [&] { return chain_value(in, node, index + 1, right); });
}

void add_argument(Interpreter& in, Arguments& arguments, const Node& node) {
    const bool wrapped = node.kind == NodeKind::keyword || node.kind == NodeKind::starred ||
                         node.kind == NodeKind::double_starred;
    const Node& inner = wrapped ? node[0] : node;
    const Value value = in.surveying ? in.tolerate([&] { return evaluate(in, inner); }) : evaluate(in, inner);
    const Span span = in.span_of(inner);
    if (node.kind == NodeKind::starred) {
        for (const Value& item : items_of(in, value)) {
            arguments.push_back({"", item, span});
        }
    } else if (node.kind == NodeKind::double_starred) {
        const Dict& dict = unpacked_dict(in, value);
        for (size_t index = 0; index < dict.keys.size(); ++index) {
            arguments.push_back({to_string(in, dict.keys[index]), dict.values[index], span});
        }
    } else {
        arguments.push_back({wrapped ? node.text : "", value, span});
    }
}

// T.if_then_else evaluates only the side that it takes, which matters where a side has an effect.
bool is_lazy_choice(const Value& callee, const Node& call) {
    const auto* native = callee.as<Native>();
    if (native == nullptr || native->row->name != "if_then_else" || call.children.size() != 4) {
        return false;
    }
    const auto plain = [&](size_t index) {
        return call[index].kind != NodeKind::starred && call[index].kind != NodeKind::double_starred &&
               call[index].kind != NodeKind::keyword;
    };
    return plain(1) && plain(2) && plain(3);
}

// The file's own answer to a probe of the machine stands, unless it needs what only Python could give.
Value call_probe(Interpreter& in, const Node& node, const Value& callee, const Arguments& arguments,
                 bool answer) {
    const auto ask = [&] { return call_value(in, callee, arguments); };
    if (callee.kind != Kind::opaque) {
        const Value given = in.builder->in_kernel() ? ask() : in.tolerate(ask);
        const auto* opaque = given.as<Opaque>();
        if (opaque == nullptr) {
            return given;
        }
        if (!in.surveying && opaque->cause && opaque->cause->code != Code::unsupported) {
            require_known(in, given);
        }
    }
    in.at(node);
    return assume_answer(in, node[0].text + "()", answer);
}

Value call_expression(Interpreter& in, const Node& node) {
    const Value callee = evaluate(in, node[0]);
    const bool may_probe = callee.kind != Kind::native || callee.as<Native>()->row->name == "partial";
    // Before the arguments, whose errors would only follow from this one.
    if (callee.kind == Kind::opaque && callee.as<Opaque>()->cause && !in.surveying &&
        node.children.size() > 1 && !probe_answer(in, node[0].text, {{"", whole(0)}})) {
        require_known(in, callee);
    }
    if (is_lazy_choice(callee, node)) {
        const Expr condition = to_condition(in, evaluate(in, node[1]));
        return choose_on_device(
            in, condition, [&] { return evaluate(in, node[2]); }, [&] { return evaluate(in, node[3]); });
    }
    Arguments arguments;
    for (size_t index = 1; index < node.children.size(); ++index) {
        add_argument(in, arguments, node[index]);
    }
    in.at(node);
    in.callee = &node[0];
    const auto answer = may_probe ? probe_answer(in, node[0].text, arguments) : std::nullopt;
    return answer ? call_probe(in, node, callee, arguments, *answer) : call_value(in, callee, arguments);
}

Value optional_value(Interpreter& in, const Node* node) {
    return node != nullptr ? evaluate(in, *node) : Value{};
}

Value operator_value(Interpreter& in, const Node& node) {
    const Value first = evaluate(in, node[0]);
    const Value second = node.children.size() > 1 ? evaluate(in, node[1]) : Value{};
    in.at(node);
    switch (node.kind) {
    case NodeKind::unary:
        return unary_operator(in, node.text, first);
    case NodeKind::binary:
        return binary_operator(in, node.text, first, second);
    case NodeKind::subscript:
        return item_of(in, first, second);
    default: {
        const Value member = known_or_assumed(in, node.text, attribute_of(in, first, node.text));
        return member.kind == Kind::dtype && first.kind == Kind::opaque ? spelt_by(in, node, member) : member;
    }
    }
}

}  // namespace

Value evaluate(Interpreter& in, const Node& node) {
    in.step();
    switch (node.kind) {
    case NodeKind::name:
        in.at(node);
        return known_or_assumed(in, node.text, look_up(in, node.text));
    case NodeKind::integer:
    case NodeKind::real:
    case NodeKind::string:
    case NodeKind::constant:
        return spelt_by(in, node, literal_value(in, node));
    case NodeKind::fstring:
        return formatted_string(in, node);
    case NodeKind::tuple:
        return in.tuple(elements_of(in, node));
    case NodeKind::list:
        return in.list(elements_of(in, node));
    case NodeKind::set:
        return set_of(in, elements_of(in, node));
    case NodeKind::dict:
        return dict_display(in, node);
    case NodeKind::comprehension:
        return comprehension_value(in, node);
    case NodeKind::slice:
        return in.make(Slice{optional_value(in, node.children[0]), optional_value(in, node.children[1]),
                             optional_value(in, node.children[2])});
    case NodeKind::call:
        return call_expression(in, node);
    case NodeKind::attribute:
    case NodeKind::subscript:
    case NodeKind::unary:
    case NodeKind::binary:
        return operator_value(in, node);
    case NodeKind::logical:
        return logical_value(in, node, 0);
    case NodeKind::chain:
        return chain_value(in, node, 1, evaluate(in, node[0]));
    case NodeKind::conditional:
        return conditional_value(in, node[0], node[1], node[2]);
    case NodeKind::lambda:
        return define_function(in, node);
    case NodeKind::walrus:
        assign(in, node[0], evaluate(in, node[1]));
        return look_up(in, node[0].text);
    case NodeKind::yield:
        if (const Resumption* waiting = in.resumption;
            waiting != nullptr && waiting->generator == in.frame->function && node.text.empty()) {
            waiting->body(optional_value(in, node.children[0]));
            return {};
        }
        [[fallthrough]];
    default:
        in.at(node);
        in.fail(Code::unsupported,
                say("Bytes, complex numbers, `yield`, `await` and a lone `*` are not supported in "
                    "code that a kernel needs. Use numbers, strings and lists."));
    }
}

}  // namespace warpglass::eval
