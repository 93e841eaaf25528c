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
constexpr const char* receiver_key = "its receiver";    // of what `super` gives
constexpr const char* arguments_key = "its arguments";  // that made an instance: names, and then values
constexpr const char* factory_key = "its factory";
constexpr const char* member_key = "its place in an enumeration";

constexpr auto unfollowed_names =
    std::to_array<std::string_view>({"__setattr__", "__init_subclass__", "__getattribute__", "__new__",
                                     "__eq__", "__bool__", "__len__", "setter", "metaclass"});

constexpr auto known_bases =
    std::to_array<std::string_view>({"NamedTuple", "Enum", "IntEnum", "StrEnum", "str", "object", "ABC"});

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
        const Values factory = listed(*fallback, factory_key);
        record.fields[name] = {factory.empty() ? *fallback : call_value(in, factory[0], {})};
    }
    if (inherited(instance, compared_key)) {
        record.fields[compared_key] = {in.tuple(fields)};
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
    copy.as<Record>()->fields.erase(arguments_key);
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

Value field_default(Call& call) {
    call.has("repr");  // an object is never printed
    call.has("hash");
    if (call.has("default_factory")) {
        return call.in.make(Record{"field", {{factory_key, {call.in.tuple({call["default_factory"]})}}}});
    }
    return call.span_of("default") ? call["default"] : call.in.unknown("field");
}

// In the order in which they can be passed by position.
std::vector<std::string> constructor_parameters(const Value& type) {
    std::vector<std::string> names;
    if (!has_written_initialiser(type)) {
        for (const Value& field : one_or_many(inherited(type, fields_key).value_or(Value{}))) {
            names.push_back(to_display(field));
        }
    } else if (const auto* initialiser = inherited(type, "__init__").value_or(Value{}).as<Function>()) {
        const Node& parameters = (*initialiser->node)[0];
        for (size_t index = 1; index < parameters.children.size(); ++index) {
            names.push_back(parameters[index].text);
        }
    }
    return names;
}

constexpr auto class_rows = std::to_array<Builtin>({
    {"setattr", "object, name, value", stored_by_name},
    {"super", "type=None, object=None", parent_view},
    {"super.__init__", "*values, **named", default_initialiser},
    {"dataclasses.replace", "obj, **changes", replaced},
    {"dataclasses.field", "*, default=None, default_factory=None, repr=True, hash=None", field_default},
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
    bool is_text = false;
    for (size_t index = 1; definition.children[0] != nullptr && index < definition[0].children.size();
         ++index) {
        const Node& base = definition[0][index];
        has_fields = has_fields || base.text == "NamedTuple";
        is_enumeration = is_enumeration || base.text == "Enum" || base.text == "StrEnum";
        is_text = is_text || base.text == "str" || base.text == "StrEnum";
        if (std::ranges::count(known_bases, base.text) == 0) {
            const Value parent = in.tolerate([&] { return evaluate(in, base); });
            is_followed = is_followed && is_class(parent) && lineage.size() == 1;
            std::ranges::copy(listed(parent, lineage_key), std::back_inserter(lineage));
        }
    }
    if (!is_followed || (is_text && !is_enumeration)) {
        return std::nullopt;
    }
    Record* type = run_body(in, definition[1]);
    for (auto& [name, member] : type->fields) {
        if (is_enumeration && member.value.kind != Kind::function) {
            member.value =
                is_text && member.value.kind == Kind::text
                    ? in.make(Text{member.value.as<Text>()->text, name})
                    : in.make(Record{definition.text,
                                     {{"name", {in.text(name)}}, {"value", member}, {member_key, {}}}});
        }
    }
    lineage[0] = refer(type);
    type->fields[lineage_key] = {in.tuple(lineage)};
    type->fields["__name__"] = {in.text(definition.text)};
    if (has_fields) {
        Values fields = one_or_many(inherited(refer(type), fields_key).value_or(in.tuple({})));
        add_annotated_fields(in, definition[1], fields);
        type->fields[fields_key] = {in.tuple(std::move(fields))};
        bool compares = true;
        syntax::walk(definition[2],
                     [&](const Node& node) { return compares = compares && node.text != "eq"; });
        if (compares) {
            type->fields[compared_key] = {};
        }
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
    Values names;
    Values values;
    for (const Argument& argument : arguments) {
        names.push_back(in.text(argument.name));
        values.push_back(argument.value);
    }
    instance.as<Record>()->fields[arguments_key] = {
        in.tuple({in.tuple(std::move(names)), in.tuple(std::move(values))})};
    if (has_written_initialiser(type)) {
        call_value(in, attribute_of(in, instance, "__init__"), arguments);
    } else {
        fill_fields(in, instance, one_or_many(inherited(type, fields_key).value_or(in.tuple({}))), arguments);
    }
    return instance;
}

bool is_enumeration_member(const Value& value) {
    return value.kind == Kind::record && value.as<Record>()->fields.contains(member_key);
}

bool computes_its_fields(const Value& instance) {
    return inherited(instance, "__init__") || inherited(instance, "__post_init__");
}

std::optional<Value> made_again_with(Interpreter& in, const Value& instance, const Argument& changed) {
    const Values made_with = listed(instance, arguments_key);
    if (made_with.empty()) {
        return std::nullopt;
    }
    const Value type = listed(instance, lineage_key).at(0);
    const std::vector<std::string> parameters = constructor_parameters(type);
    const auto place = static_cast<size_t>(std::ranges::find(parameters, changed.name) - parameters.begin());
    if (place == parameters.size()) {
        return std::nullopt;
    }
    Arguments arguments;
    for (const Value& name : one_or_many(made_with[0])) {
        arguments.push_back({to_display(name), one_or_many(made_with[1])[arguments.size()]});
    }
    const Names as_made = instantiate(in, type, arguments).as<Record>()->fields;
    if (place < arguments.size() && arguments[place].name.empty()) {
        arguments[place].value = changed.value;
    } else {
        std::erase_if(arguments, [&](const Argument& argument) { return argument.name == changed.name; });
        arguments.push_back(changed);
    }
    const Value again = instantiate(in, type, arguments);
    for (const auto& [name, now] : instance.as<Record>()->fields) {
        const bool was_assigned =
            !as_made.contains(name) ||
            (is_literal(now.value) && !equals(now.value, as_made.at(name).value, in.span));
        if (was_assigned && name != changed.name) {
            again.as<Record>()->fields[name] = now;
        }
    }
    return again;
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
