// Attributes and subscripts.
#include <algorithm>
#include <array>

#include "core/eval/device/elements.h"
#include "core/eval/device/rebinding.h"
#include "core/eval/device/vectors.h"
#include "core/eval/kernels/trace.h"
#include "core/eval/language/language.h"
#include "core/eval/python/assumptions.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/eval/spelling.h"

namespace warpglass::eval {
namespace {

// The names under which a value's methods are listed.
std::vector<std::string> type_names_of(const Value& value) {
    switch (value.kind) {
    case Kind::dtype:
    case Kind::text:
        return dtype_in(value) ? std::vector<std::string>{"dtype", "str"} : std::vector<std::string>{"str"};
    case Kind::sequence:
        return {
            std::to_array({"tuple", "list", "set"}).at(static_cast<size_t>(value.as<Sequence>()->flavour)),
            "tuple"};
    case Kind::dict:
        return {"dict"};
    case Kind::record:
        return {value.as<Record>()->type};
    case Kind::buffer:
        return {is_device_scalar(value) ? "scalar" : "buffer", "buffer"};
    case Kind::symbolic:
    case Kind::integer:
    case Kind::real:
        return {"scalar"};
    case Kind::region:
        return {"region"};
    case Kind::function:
        return {"function"};
    case Kind::opaque:
        return {value.as<Opaque>()->shape ? "tensor" : ""};
    default:
        return {};
    }
}

Value opaque_attribute(Interpreter& in, const Value& object, const std::string& name) {
    const Opaque& opaque = *object.as<Opaque>();
    if (opaque.is_import && !opaque.cause) {
        return opaque.name == language_path ? language_member(in, name)
                                            : resolve_import(in, opaque.name + "." + name);
    }
    if (opaque.call != nullptr && name == "compile") {
        return object;
    }
    return in.make(Opaque{.name = opaque.name, .cause = opaque.cause});
}

// Python's last resort, by which a proxy or a package imports on first use.
std::optional<Value> computed_attribute(Interpreter& in, const Value& object, const std::string& name) {
    if (name.starts_with("__") || is_class(object)) {
        return std::nullopt;
    }
    const auto hook = find_attribute(in, object, "__getattr__");
    return hook ? std::optional(call_with(in, *hook, {in.text(name)})) : std::nullopt;
}

size_t checked_position(const Interpreter& in, const Value& index, int64_t size) {
    const int64_t position = to_integer(in, index);
    if (position < -size || position >= size) {
        in.fail(say("There is no item {0} among {1}.", position, size));
    }
    return static_cast<size_t>(position < 0 ? position + size : position);
}

Values sliced(Interpreter& in, const Values& items, const Slice& slice) {
    const auto size = static_cast<int64_t>(items.size());
    const int64_t step =
        slice.step.is_none() ? 1 : std::clamp(to_integer(in, slice.step), -size - 1, size + 1);
    if (step == 0) {
        in.fail(say("A step cannot be 0."));
    }
    const int64_t lowest = step > 0 ? 0 : -1;
    const int64_t highest = step > 0 ? size : size - 1;
    const auto bound = [&](const Value& given, int64_t otherwise) {
        if (given.is_none()) {
            return otherwise;
        }
        const int64_t position = to_integer(in, given);
        return std::clamp(position < 0 ? position + size : position, lowest, highest);
    };
    const int64_t stop = bound(slice.stop, step > 0 ? highest : lowest);
    Values result;
    for (int64_t at = bound(slice.start, step > 0 ? lowest : highest); step > 0 ? at < stop : at > stop;
         at += step) {
        result.push_back(items[static_cast<size_t>(at)]);
    }
    return result;
}

Value sequence_item(Interpreter& in, const Value& object, const Value& index) {
    const auto* sequence = object.as<Sequence>();
    const Values listed = sequence != nullptr ? Values{} : items_of(in, object);
    const Values& items = sequence != nullptr ? sequence->items : listed;
    if (index.kind != Kind::slice) {
        return items[checked_position(in, index, static_cast<int64_t>(items.size()))];
    }
    Values part = sliced(in, items, *index.as<Slice>());
    if (!text_of(object)) {
        return in.sequence(sequence != nullptr ? sequence->flavour : Flavour::list, std::move(part));
    }
    std::string text;
    for (const Value& character : part) {
        text += to_display(character);
    }
    return in.text(std::move(text));
}

const RegionValue* pointee_in(const Value& value) {
    const auto* region = value.as<RegionValue>();
    return region != nullptr && region->is_pointee ? region : nullptr;
}

std::array<Builtins, 5> method_tables() {
    return {python_methods(), device_methods(), scheduler_methods(), host_library(), class_library()};
}

const Names* named_fields(const Value& object) {
    if (object.kind == Kind::module) {
        return &object.as<Module>()->globals.names;
    }
    return object.kind == Kind::record ? &object.as<Record>()->fields : nullptr;
}

std::vector<std::string> attribute_names(const Value& object) {
    std::vector<std::string> names;
    if (const Names* fields = named_fields(object)) {
        for (const auto& field : *fields) {
            names.push_back(field.first);
        }
    }
    for (const std::string& type : type_names_of(object)) {
        for (const Builtins rows : method_tables()) {
            for (const Builtin& row : rows) {
                if (row.name.starts_with(type + ".")) {
                    names.emplace_back(row.name.substr(type.size() + 1));
                }
            }
        }
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace

std::optional<Value> find_attribute(Interpreter& in, const Value& object, const std::string& name) {
    const Names* fields = named_fields(object);
    if (fields != nullptr && fields->contains(name) && !is_class(object)) {
        rely_on(in, fields->at(name).assumptions);
        return fields->at(name).value;
    }
    if (const auto* text = object.as<Text>();
        text != nullptr && !text->member.empty() && (name == "name" || name == "value")) {
        return in.text(name == "name" ? text->member : text->text);
    }
    if (const RegionValue* target = pointee_in(object);
        target != nullptr && (name == "shape" || name == "dtype")) {
        Values sizes;
        for (const Expr& extent : std::span(target->extents).subspan(1)) {
            sizes.push_back(from_extent(in, extent));
        }
        return name == "shape" ? in.list(std::move(sizes)) : dtype_value(target->buffer->dtype);
    }
    if (const auto member = find_class_member(in, object, name)) {
        return member;
    }
    for (const std::string& type : type_names_of(object)) {
        for (const Builtins rows : method_tables()) {
            if (const Builtin* row = type.empty() ? nullptr : find_row(rows, type + "." + name)) {
                return value_of_row(in, *row, object);
            }
        }
    }
    if (auto* function = object.as<Function>();
        function != nullptr && (function->is_jit || function->role == FunctionRole::prim_func)) {
        // Only host code asks a kernel about itself.
        return in.surveying ? in.unknown(name) : call_value(in, object, {});
    }
    if (fields != nullptr) {
        return computed_attribute(in, object, name);
    }
    return object.kind == Kind::opaque ? std::optional(opaque_attribute(in, object, name)) : std::nullopt;
}

Value attribute_of(Interpreter& in, const Value& object, const std::string& name) {
    if (const auto found = find_attribute(in, object, name)) {
        return *found;
    }
    if (!in.surveying) {
        refuse_if_misspelt(in, Code::evaluation, in.span, name, attribute_names(object),
                           say("There is no attribute `{0}` of {1}.", name, describe(object)));
    }
    in.fail(Code::unsupported,
            say("The attribute `{0}` of {1} does not exist, or is not supported.", name, describe(object)));
}

void set_attribute(Interpreter& in, const Value& object, const std::string& name, const Value& value) {
    if (auto* record = object.as<Record>()) {
        require_changeable(in, object);
        record->fields[name] = {.value = value, .assumptions = in.surveying ? in.relied_on : 0};
    } else if (object.kind != Kind::opaque && object.kind != Kind::function) {
        in.fail(Code::unsupported,
                say("The attribute `{0}` of {1} cannot be assigned to.", name, describe(object)));
    }
}

Value item_of(Interpreter& in, const Value& object, const Value& index) {
    if (const std::optional<Value> pointer = pointer_in_table(in, object, index)) {
        return *pointer;
    }
    if (const RegionValue* target = pointee_in(object)) {
        Values indices = one_or_many(index);
        indices.insert(indices.begin(), in.symbolic(target->offsets[0]));
        return item_of(in, in.make(BufferValue{std::const_pointer_cast<Buffer>(target->buffer), true}),
                       in.tuple(std::move(indices)));
    }
    if (const std::optional<Value> element = vector_element(in, object, index)) {
        return *element;
    }
    if (object.kind == Kind::buffer) {
        return index_buffer(in, object.as<BufferValue>()->buffer, index);
    }
    if (const auto* opaque = object.as<Opaque>()) {
        return in.make(Opaque{.name = opaque->name, .cause = opaque->cause});
    }
    if (index.kind == Kind::opaque) {
        return index;
    }
    if (const auto* dict = object.as<Dict>()) {
        const size_t position = position_of(in, dict->keys, index);
        if (position == dict->keys.size()) {
            in.fail(say("There is no key {0} among {1}.", describe(index), describe(in.list(dict->keys))));
        }
        return dict->values[position];
    }
    if (const auto* native = object.as<Native>()) {
        // T.Tensor[shape, dtype], and Python's own list[int].
        const bool has_shape = index.kind == Kind::sequence && index.as<Sequence>()->items.size() > 1 &&
                               (dtype_in(index.as<Sequence>()->items.back()) ||
                                is_pointer_type(index.as<Sequence>()->items.back()));
        return native->row->summary.empty()
                   ? object
                   : call_with(in, object, has_shape ? one_or_many(index) : Values{index});
    }
    if (object.kind == Kind::region) {
        in.fail(Code::unsupported, say("A slice cannot be indexed again. Index `{0}` itself.",
                                       object.as<RegionValue>()->buffer->name));
    }
    return sequence_item(in, object, index);
}

void set_item(Interpreter& in, const Value& object, const Value& index, const Value& value) {
    auto* sequence = object.as<Sequence>();
    if (scalars_of(object).kind == Kind::buffer || pointee_in(object) != nullptr) {
        store_to(in, item_of(in, object, index), value);
    } else if (auto* dict = object.as<Dict>()) {
        require_changeable(in, object);
        put(in, *dict, index, value);
    } else if (sequence != nullptr && sequence->flavour == Flavour::list) {
        require_changeable(in, object);
        sequence->items[checked_position(in, index, static_cast<int64_t>(sequence->items.size()))] = value;
    } else if (object.kind != Kind::opaque || in.frame->traced) {
        refuse_value(in, object, say("a buffer, a list or a dict"));
    }
}

}  // namespace warpglass::eval
