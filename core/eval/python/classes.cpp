#include "core/eval/python/classes.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "core/eval/device/builder.h"
#include "core/eval/python/evaluate.h"

namespace warpglass::eval {
namespace {

// No Python name has a space. The lineage lists a class and then its ancestors.
constexpr const char* class_type = "a class";
constexpr const char* lineage_key = "its lineage";
constexpr const char* fields_key = "its fields";
constexpr const char* receiver_key = "its receiver";  // of what `super` gives

constexpr auto unfollowed_names =
    std::to_array<std::string_view>({"__setattr__", "__init_subclass__", "__getattribute__", "__new__",
                                     "__eq__", "__bool__", "__len__", "setter", "metaclass"});

std::string_view name_in(const Node& expression) {
    return expression.kind == NodeKind::call ? expression[0].text : expression.text;
}

bool is_decorated(const Node& definition, std::string_view name) {
    return definition.kind != NodeKind::lambda &&
           std::ranges::any_of(definition[2].children,
                               [&](const Node* each) { return name_in(*each) == name; });
}

Values listed(const Value& object, const char* key) {
    const auto* record = object.as<Record>();
    return record != nullptr && record->fields.contains(key) ? one_or_many(record->fields.at(key).value)
                                                             : Values{};
}

std::optional<Value> inherited(const Value& object, const std::string& name) {
    for (const Value& type : listed(object, lineage_key)) {
        if (const Names& members = type.as<Record>()->fields; members.contains(name)) {
            return members.at(name).value;
        }
    }
    return std::nullopt;
}

// A dataclass's own `__init__` hides those of its ancestors.
bool has_written_initialiser(const Value& type) {
    for (const Value& each : listed(type, lineage_key)) {
        const Names& members = each.as<Record>()->fields;
        if (members.contains("__init__") || members.contains(fields_key)) {
            return members.contains("__init__");
        }
    }
    return false;
}

// A method does not see the names of its class, so they leave the scope once the body has run.
Record* run_body(Interpreter& in, const Node& body) {
    Frame frame{.environment = new_environment(in, in.frame->environment),
                .module = in.frame->module,
                .depth = in.frame->depth + 1,
                .block = in.builder->block()};
    const Temporarily<Frame*> entered(in.frame, &frame);
    execute(in, body);
    Record* type = in.create(Record{class_type, std::exchange(frame.environment->names, {})});
    bind_name(in, "__class__", refer(type));
    return type;
}

void add_annotated_fields(Interpreter& in, const Node& body, Values& fields) {
    for (const Node* statement : body.children) {
        if (statement->kind == NodeKind::annotated) {
            const Value name = in.text((*statement)[0].text);
            if (position_of(in, fields, name) == fields.size()) {
                fields.push_back(name);
            }
        }
    }
}

void fill_fields(Interpreter& in, const Value& instance, const Values& fields, const Arguments& arguments) {
    Record& record = *instance.as<Record>();
    for (size_t index = 0; index < arguments.size(); ++index) {
        const std::string& name = arguments[index].name;
        const size_t position = name.empty() ? index : position_of(in, fields, in.text(name));
        if (position >= fields.size()) {
            in.fail(name.empty()
                        ? say("`{0}` is given too many arguments.", record.type)
                        : say("`{0}` has no parameter `{1}`, or is given it twice.", record.type, name));
        }
        record.fields[to_display(fields[position])] = {arguments[index].value};
    }
    for (const Value& field : fields) {
        const std::string name = to_display(field);
        if (record.fields.contains(name)) {
            continue;
        }
        const std::optional<Value> fallback = inherited(instance, name);
        if (!fallback) {
            in.fail(say("`{0}` needs the argument `{1}`.", record.type, name));
        }
        record.fields[name] = {*fallback};
    }
    if (const auto finish = find_class_member(in, instance, "__post_init__")) {
        call_value(in, *finish, {});
    }
}

Value replaced(Call& call) {
    const Value original = call["obj"];
    if (original.kind != Kind::record) {
        return call.in.unknown("replace");
    }
    const Value copy = call.in.make(*original.as<Record>());
    fill_fields(call.in, copy, one_or_many(inherited(copy, fields_key).value_or(call.in.tuple({}))),
                call.options);
    return copy;
}

// The receiver, with only those of its classes that come after the given one.
Value parent_view(Call& call) {
    Interpreter& in = call.in;
    const Function* method = in.frame->function;
    if (!call.has("object") && (method == nullptr || (*method->node)[0].children.empty())) {
        in.fail(say("`super()` must stand in a method. Elsewhere, pass it the class and the object."));
    }
    const Value type = call.has("type") ? call["type"] : look_up(in, "__class__");
    const Value receiver = call.has("object") ? call["object"] : look_up(in, (*method->node)[0][0].text);
    Values lineage = listed(receiver, lineage_key);
    const auto own = std::ranges::find(lineage, type.object, &Value::object);
    if (own == lineage.end()) {
        refuse_value(in, receiver, say("an object of this class"));
    }
    lineage.erase(lineage.begin(), own + 1);
    return in.make(
        Record{"super", {{lineage_key, {in.tuple(std::move(lineage))}}, {receiver_key, {receiver}}}});
}

// Where no parent defines `__init__`: that of a dataclass, or of `object`.
Value default_initialiser(Call& call) {
    const Arguments arguments = call.passed_on();
    if (const auto fields = inherited(call.self, fields_key); fields || !arguments.empty()) {
        fill_fields(call.in, call.self.as<Record>()->fields.at(receiver_key).value,
                    fields ? one_or_many(*fields) : Values{}, arguments);
    }
    return {};
}

// A name that is not known may be any of the object's.
Value stored_by_name(Call& call) {
    const Value object = call["object"];
    const Value name = call["name"];
    const Value value = call["value"];
    if (name.kind != Kind::opaque || !call.in.surveying) {
        set_attribute(call.in, object, call.text("name"), value);
    } else if (auto* record = object.as<Record>()) {
        Values holders = listed(object, lineage_key);
        holders.push_back(object);
        for (const Value& holder : holders) {
            for (const auto& [key, member] : Names(holder.as<Record>()->fields)) {
                if (key.find(' ') == std::string::npos && member.value.kind != Kind::function) {
                    record->fields[key] = {name};
                }
            }
        }
    }
    return {};
}

constexpr auto class_rows = std::to_array<Builtin>({
    {"setattr", "object, name, value", stored_by_name},
    {"super", "type=None, object=None", parent_view},
    {"super.__init__", "*values, **named", default_initialiser},
    {"dataclasses.replace", "obj, **changes", replaced},
});

}  // namespace

std::optional<Value> define_class(Interpreter& in, const Node& definition) {
    bool is_followed = in.frame->depth < max_call_depth;
    syntax::walk(definition, [&](const Node& node) {
        is_followed = is_followed &&
                      (node.kind == NodeKind::string || std::ranges::count(unfollowed_names, node.text) == 0);
        return is_followed;
    });
    Values lineage(1);
    bool has_fields = is_decorated(definition, "dataclass");
    bool is_enumeration = false;
    for (size_t index = 1; definition.children[0] != nullptr && index < definition[0].children.size();
         ++index) {
        const Node& base = definition[0][index];
        has_fields = has_fields || base.text == "NamedTuple";
        is_enumeration = is_enumeration || base.text == "Enum";
        if (base.text != "NamedTuple" && base.text != "Enum" && base.text != "IntEnum" &&
            base.text != "object" && base.text != "ABC") {
            const Value parent = in.tolerate([&] { return evaluate(in, base); });
            is_followed = is_followed && is_class(parent) && lineage.size() == 1;
            std::ranges::copy(listed(parent, lineage_key), std::back_inserter(lineage));
        }
    }
    if (!is_followed) {
        return std::nullopt;
    }
    Record* type = run_body(in, definition[1]);
    for (auto& [name, member] : type->fields) {
        if (is_enumeration && member.value.kind != Kind::function) {
            member.value = in.make(Record{definition.text, {{"name", {in.text(name)}}, {"value", member}}});
        }
    }
    lineage[0] = refer(type);
    type->fields[lineage_key] = {in.tuple(lineage)};
    type->fields["__name__"] = {in.text(definition.text)};
    if (has_fields) {
        Values fields = one_or_many(inherited(refer(type), fields_key).value_or(in.tuple({})));
        add_annotated_fields(in, definition[1], fields);
        type->fields[fields_key] = {in.tuple(std::move(fields))};
    }
    return refer(type);
}

bool is_class(const Value& value) {
    return value.kind == Kind::record && value.as<Record>()->type == class_type;
}

bool is_instance_of(const Value& value, const Value& type) {
    return !is_class(value) &&
           std::ranges::count(listed(value, lineage_key), type.object, &Value::object) > 0;
}

Value instantiate(Interpreter& in, const Value& type, const Arguments& arguments) {
    const Names& members = type.as<Record>()->fields;
    const Value instance =
        in.make(Record{to_display(members.at("__name__").value), {{lineage_key, members.at(lineage_key)}}});
    if (has_written_initialiser(type)) {
        call_value(in, attribute_of(in, instance, "__init__"), arguments);
    } else {
        fill_fields(in, instance, one_or_many(inherited(type, fields_key).value_or(in.tuple({}))), arguments);
    }
    return instance;
}

std::optional<Value> find_class_member(Interpreter& in, const Value& object, const std::string& name) {
    const std::optional<Value> member = inherited(object, name);
    if (!member || member->kind != Kind::function) {
        return member;
    }
    const Names& fields = object.as<Record>()->fields;
    const Value receiver = fields.contains(receiver_key) ? fields.at(receiver_key).value : object;
    const Node& definition = *member->as<Function>()->node;
    const bool takes_class = is_decorated(definition, "classmethod");
    if (is_decorated(definition, "staticmethod") || (is_class(receiver) && !takes_class)) {
        return member;
    }
    if (is_decorated(definition, "property") || is_decorated(definition, "cached_property")) {
        return call_with(in, *member, {receiver});
    }
    return call_with(in, resolve_import(in, "functools.partial"),
                     {*member, takes_class ? listed(receiver, lineage_key).front() : receiver});
}

Builtins class_library() {
    return class_rows;
}

}  // namespace warpglass::eval
