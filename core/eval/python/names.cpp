// Looking names up, and assigning to names, elements and tuples of them.
#include <algorithm>
#include <array>

#include "core/eval/device/builder.h"
#include "core/eval/device/elements.h"
#include "core/eval/device/rebinding.h"
#include "core/eval/device/vectors.h"
#include "core/eval/kernels/parameters.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/eval/spelling.h"

namespace warpglass::eval {
namespace {

// Python has these, and we do not evaluate them.
constexpr auto unevaluated_builtins = std::to_array<std::string_view>(
    {"open",         "eval",        "exec",      "compile",   "input",     "exit",
     "quit",         "id",          "hash",      "object",    "globals",   "locals",
     "dir",          "issubclass",  "bytes",     "bytearray", "complex",   "property",
     "staticmethod", "classmethod", "Exception", "__file__",  "__import__"});

Binding* find_binding(Environment* environment, const std::string& name) {
    for (; environment != nullptr; environment = environment->parent) {
        if (const auto found = environment->names.find(name); found != environment->names.end()) {
            return &found->second;
        }
    }
    return nullptr;
}

Environment& scope_of(const Interpreter& in, const std::string& name) {
    const auto outer = in.frame->outer_names.find(name);
    return outer != in.frame->outer_names.end() ? *outer->second : *in.frame->environment;
}

[[noreturn]] void refuse_name(Interpreter& in, const std::string& name) {
    std::vector<std::string> known;
    for (const Environment* each = in.frame->environment; each != nullptr && !in.surveying;
         each = each->parent) {
        for (const auto& entry : each->names) {
            known.push_back(entry.first);
        }
    }
    std::sort(known.begin(), known.end());
    for (const Builtin& row : in.surveying ? Builtins() : python_functions()) {
        known.emplace_back(row.name);
    }
    if (name == "T") {
        in.fail(say("`T` is not defined. Add `import tilelang.language as T` at the top."));
    }
    const Message problem = say("`{0}` is not defined.", name);
    refuse_if_misspelt(in, Code::evaluation, in.span, name, known, problem);
    in.fail(problem);
}

Value look_up_outside(Interpreter& in, const std::string& name) {
    for (const Builtins rows : {python_functions(), host_library(), class_library()}) {
        if (const Builtin* row = find_row(rows, name)) {
            return value_of_row(in, *row);
        }
    }
    std::optional<Value> guess;
    for (const std::string& path : in.frame->module->star_imports) {
        const Value found = resolve_import(in, path + "." + name);
        if (found.kind != Kind::opaque) {
            return found;
        }
        guess = path.starts_with("tilelang") ? guess : found;
    }
    if (name.ends_with("Error") || std::find(unevaluated_builtins.begin(), unevaluated_builtins.end(),
                                             name) != unevaluated_builtins.end()) {
        return in.unknown(name);
    }
    if (!guess) {
        refuse_name(in, name);
    }
    return *guess;
}

bool is_storable(const Value& value) {
    const auto* symbolic = value.as<Symbolic>();
    return symbolic != nullptr ? symbolic->is_reference : is_device_scalar(value);
}

bool is_new_buffer(const Value& value) {
    return value.kind == Kind::buffer && !value.as<BufferValue>()->named;
}

void assign_name(Interpreter& in, const std::string& name, const Value& value) {
    Names& names = scope_of(in, name).names;
    if (const auto old = names.find(name); old != names.end() && in.builder->in_kernel()) {
        const bool is_scalar =
            value.is_number() || is_device_scalar(value) || is_vector(value) || value.kind == Kind::opaque;
        if (is_storable(old->second.value) && is_scalar && !is_new_buffer(value) &&
            in.builder->is_open(old->second.block)) {
            store_to(in, old->second.value, value);
            return;
        }
    }
    if (const Value storage = scalars_of(value); is_new_buffer(storage)) {
        storage.as<BufferValue>()->buffer->name = in.builder->unique_name(name);
        storage.as<BufferValue>()->named = true;
        bind_name(in, name, value);
    } else {
        bind_name(in, name, in.frame->traced ? snapshot(in, name, value) : value);
    }
}

Values unpacked(Interpreter& in, const Node& target, const Value& value) {
    const size_t wanted = target.children.size();
    if (const auto* opaque = value.as<Opaque>()) {
        Values unknowns(wanted, in.make(Opaque{.name = opaque->name, .cause = opaque->cause}));
        return unknowns;
    }
    // A loop or a grid of one axis gives its index alone, and may be unpacked all the same.
    Values items = is_device_scalar(value) ? Values{value} : items_of(in, value);
    const auto star = std::find_if(target.children.begin(), target.children.end(),
                                   [](const Node* each) { return each->kind == NodeKind::starred; });
    if (star != target.children.end() && items.size() + 1 >= wanted) {
        const auto first = items.begin() + (star - target.children.begin());
        const auto last = first + static_cast<ptrdiff_t>(items.size() + 1 - wanted);
        const Value middle = in.list(Values(first, last));
        items.insert(items.erase(first, last), middle);
    }
    if (items.size() != wanted) {
        in.fail(say("There are {0} names on the left, but {1} values to give them.", wanted, items.size()));
    }
    return items;
}

void assign_each(Interpreter& in, const Node& target, const Value& value) {
    in.at(target);
    Values items = unpacked(in, target, value);
    for (size_t index = 0; index < items.size() && in.frame->traced; ++index) {
        if (!is_new_buffer(items[index])) {
            items[index] = snapshot(in, target[index].kind == NodeKind::name ? target[index].text : "value",
                                    items[index]);
        }
    }
    for (size_t index = 0; index < items.size(); ++index) {
        assign(in, target[index].kind == NodeKind::starred ? target[index][0] : target[index], items[index]);
    }
}

void forget_names_in(Interpreter& in, const Node& target, const Value& unknown, bool is_assigned = true) {
    if (target.kind == NodeKind::name) {
        bind_name(in, target.text, unknown);
    } else if (target.kind == NodeKind::subscript || target.kind == NodeKind::attribute) {
        // A container that missed a change is no longer known.
        const Binding* container =
            target[0].kind == NodeKind::name ? find_binding(in.frame->environment, target[0].text) : nullptr;
        if (container != nullptr &&
            (container->value.kind == Kind::sequence || container->value.kind == Kind::dict)) {
            bind_name(in, target[0].text, unknown);
        } else if (container != nullptr && container->value.kind == Kind::record && is_assigned) {
            container->value.as<Record>()->fields[target.text] = {unknown};
        }
    } else if (target.kind == NodeKind::tuple || target.kind == NodeKind::list ||
               target.kind == NodeKind::starred) {
        for (const Node* element : target.children) {
            forget_names_in(in, *element, unknown);
        }
    }
}

}  // namespace

Value look_up(Interpreter& in, const std::string& name) {
    Binding* binding =
        find_binding(in.frame->outer_names.empty() ? in.frame->environment : &scope_of(in, name), name);
    if (binding == nullptr) {
        return look_up_outside(in, name);
    }
    note_use(in, name, *binding);
    rely_on(in, binding->assumptions);
    return binding->value;
}

void bind_name(Interpreter& in, const std::string& name, const Value& value) {
    Environment& scope = scope_of(in, name);
    const bool is_constant = in.parameters->file != nullptr && &scope == &in.parameters->file->globals;
    const Value held = is_constant ? in.parameters->constant(name, value) : value;
    const auto [place, is_new] = scope.names.try_emplace(name);
    place->second = rebound(in, name, is_new ? nullptr : &place->second, held);
    place->second.assumptions = in.surveying ? in.relied_on : 0;
    if (is_new) {
        in.reserve_values(3);
    }
}

void assign(Interpreter& in, const Node& target, const Value& value) {
    if (target.kind == NodeKind::name) {
        in.at(target);
        assign_name(in, target.text, value);
    } else if (target.kind == NodeKind::subscript) {
        const Value object = evaluate(in, target[0]);
        const Value index = evaluate(in, target[1]);
        in.at(target);
        set_item(in, object, index, value);
    } else if (target.kind == NodeKind::attribute) {
        set_attribute(in, evaluate(in, target[0]), target.text, value);
    } else {
        assign_each(in, target, value);
    }
}

void assign_augmented(Interpreter& in, const Node& statement) {
    const Node& target = statement[0];
    const bool indexed = target.kind == NodeKind::subscript;
    const Value object = indexed ? evaluate(in, target[0]) : Value{};
    const Value index = indexed ? evaluate(in, target[1]) : Value{};
    in.at(target);
    const Value old = indexed ? item_of(in, object, index) : evaluate(in, target);
    const Value operand = evaluate(in, statement[1]);
    in.at(statement);
    if (old.kind == Kind::sequence && old.as<Sequence>()->flavour == Flavour::list && statement.text == "+") {
        call_with(in, attribute_of(in, old, "extend"), {operand});
        return;
    }
    const Value result = binary_operator(in, statement.text, old, operand);
    if (indexed) {
        set_item(in, object, index, result);
    } else if (is_storable(old)) {
        store_to(in, old, result);
    } else {
        assign(in, target, result);
    }
}

void remove_target(Interpreter& in, const Node& target) {
    if (target.kind == NodeKind::name) {
        Names& names = scope_of(in, target.text).names;
        if (const auto found = names.find(target.text); found != names.end()) {
            require_removable(in, target.text, found->second);
            names.erase(found);
        }
    } else if (target.kind == NodeKind::subscript) {
        call_with(in, attribute_of(in, evaluate(in, target[0]), "pop"), {evaluate(in, target[1])});
    } else if (target.kind == NodeKind::attribute) {
        in.fail(Code::unsupported, say("The attribute `{0}` cannot be deleted.", target.text));
    } else {
        for (const Node* element : target.children) {
            remove_target(in, *element);
        }
    }
}

void forget_targets(Interpreter& in, const Node& statement, const Value& unknown) {
    syntax::walk(statement, [&](const Node& node) {
        switch (node.kind) {
        case NodeKind::assign:
            for (size_t index = 0; index + 1 < node.children.size(); ++index) {
                forget_names_in(in, node[index], unknown);
            }
            return false;
        case NodeKind::expression:
            if (node[0].kind == NodeKind::call && node[0][0].kind == NodeKind::attribute) {
                forget_names_in(in, node[0][0], unknown, false);
            }
            return false;
        case NodeKind::augmented:
        case NodeKind::annotated:
        case NodeKind::for_loop:
            forget_names_in(in, node[0], unknown);
            return true;
        case NodeKind::function:
        case NodeKind::class_type:
            bind_name(in, node.text, unknown);
            return false;
        default:
            return true;
        }
    });
}

}  // namespace warpglass::eval
