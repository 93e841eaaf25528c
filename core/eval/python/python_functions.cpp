// Python's built-in functions. Those that make iterators give lists.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/eval/device/arithmetic.h"
#include "core/eval/device/control.h"
#include "core/eval/kernels/pass_keys.h"
#include "core/eval/python/classes.h"
#include "core/eval/python/evaluate.h"
#include "core/syntax/literals.h"

namespace warpglass::eval {
namespace {

std::string trimmed(const Value& value) {
    const std::string text = to_display(value);
    const size_t first = text.find_first_not_of(" \t\n");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

Value python_int(Call& call) {
    const Value value = call["x"];
    if (value.kind == Kind::opaque || value.kind == Kind::integer) {
        return value;
    }
    if (value.kind == Kind::text) {
        if (const auto parsed = syntax::integer_value(trimmed(value))) {
            return whole(*parsed);
        }
    } else if (const auto known = static_integer(value)) {
        return whole(*known);
    } else if (const double number = to_real(call.in, value); std::abs(number) < 0x1p63) {
        return whole(static_cast<int64_t>(number));
    }
    call.in.fail(say("{0} cannot be made an integer.", describe(value)));
}

Value python_float(Call& call) {
    const Value value = call["x"];
    if (const auto parsed = value.kind == Kind::text ? syntax::real_value(trimmed(value)) : std::nullopt) {
        return real(*parsed);
    }
    return value.kind == Kind::opaque ? value : real(to_real(call.in, value));
}

Value python_range(Call& call) {
    const bool from_zero = !call.has("stop");
    const Value start = from_zero ? whole(0) : call["start"];
    const Value stop = call[from_zero ? "start" : "stop"];
    Loop loop;
    set_step(call.in, loop, call["step"]);
    const auto is_on_device = [](const Value& bound) {
        return is_device_scalar(bound) && !static_integer(bound);
    };
    if (loop.run_time_step || is_on_device(start) || is_on_device(stop)) {
        loop.stops = {to_index(call.in, stop)};
        loop.start = to_index(call.in, start);
        return call.in.make(std::move(loop));
    }
    return call.in.make(Range{to_integer(call.in, start), to_integer(call.in, stop), loop.step});
}

Value python_len(Call& call) {
    const Value value = call["x"];
    if (const auto* opaque = value.as<Opaque>()) {
        return opaque->shape && !opaque->shape->empty() ? whole(opaque->shape->front()) : value;
    }
    return whole(value.kind == Kind::range ? length_of(*value.as<Range>())
                                           : static_cast<int64_t>(items_of(call.in, value).size()));
}

Value key_of(Call& call, const Value& item) {
    return call.has("key") ? call_with(call.in, call["key"], {item}) : item;
}

template <Op Extreme>
Value python_extreme(Call& call) {
    const Values items = call.rest.size() == 1 ? items_of(call.in, call.rest[0]) : call.rest;
    if (call.has("default") && items.empty()) {
        return call["default"];
    }
    if (items.empty()) {
        call.fail(Code::evaluation, say("`{0}` is given nothing to choose from.", call.row.name));
    }
    Value best = items[0];
    for (const Value& item : items) {
        const Value better =
            compare(call.in, Extreme == Op::minimum ? "<" : ">", key_of(call, item), key_of(call, best));
        if (better.kind == Kind::opaque) {
            return better;
        }
        if (is_device_scalar(better) && !call.has("key")) {
            best = device_operation(call.in, Extreme, best, item);
        } else if (to_truth(call.in, better)) {
            best = item;
        }
    }
    return best;
}

Value python_sum(Call& call) {
    Value total = call["start"];
    for (const Value& item : items_of(call.in, call["iterable"])) {
        total = binary_operator(call.in, "+", total, item);
    }
    return total;
}

Value python_abs(Call& call) {
    const Value value = call["x"];
    if (is_device_scalar(value)) {
        return device_unary(call.in, "abs", value);
    }
    return unary_operator(call.in, to_real(call.in, value) < 0 ? "-" : "+", value);
}

Value python_round(Call& call) {
    const double scale =
        call.has("ndigits") ? std::pow(10.0, static_cast<double>(call.integer("ndigits"))) : 1;
    const double rounded = std::nearbyint(to_real(call.in, call["x"]) * scale) / scale;
    if (call["x"].is_whole() && scale >= 1) {
        return call["x"];
    }
    if (call.has("ndigits") && !call["x"].is_whole()) {
        return real(rounded);
    }
    return call_with(call.in, value_of_row(call.in, *find_row(python_functions(), "int")), {real(rounded)});
}

template <Flavour Made>
Value python_sequence(Call& call) {
    if (call["iterable"].kind == Kind::opaque) {
        return call["iterable"];
    }
    Values items = call.has("iterable") ? items_of(call.in, call["iterable"]) : Values{};
    return Made == Flavour::set ? set_of(call.in, items) : call.in.sequence(Made, std::move(items));
}

Value python_dict(Call& call) {
    const Value dict = call.in.make(Dict{});
    Arguments arguments = call.options;
    for (const Value& source : call.rest) {
        arguments.insert(arguments.begin(), {"", source, call.span});
    }
    call_value(call.in, attribute_of(call.in, dict, "update"), arguments);
    return dict;
}

Value python_sorted(Call& call) {
    const bool reverse = call.flag("reverse");
    std::vector<std::pair<Value, Value>> keyed;
    call.has("key");
    for (const Value& item : items_of(call.in, call["iterable"])) {
        keyed.emplace_back(key_of(call, item), item);
    }
    std::stable_sort(keyed.begin(), keyed.end(), [&](const auto& left, const auto& right) {
        return to_truth(call.in, compare(call.in, reverse ? ">" : "<", left.first, right.first));
    });
    Values items;
    for (const auto& entry : keyed) {
        items.push_back(entry.second);
    }
    return call.in.list(std::move(items));
}

Value python_reversed(Call& call) {
    if (const auto* range = call["sequence"].as<Range>()) {
        const int64_t last =
            saturating_add(range->start, saturating_multiply(length_of(*range) - 1, range->step));
        return call.in.make(Range{last, saturating_add(range->start, -range->step), -range->step});
    }
    const Values items = items_of(call.in, call["sequence"]);
    return call.in.list(Values(items.rbegin(), items.rend()));
}

Value python_enumerate(Call& call) {
    Value number = whole(call.integer("start"));
    Values pairs;
    for (const Value& item : items_of(call.in, call["iterable"])) {
        pairs.push_back(call.in.tuple({number, item}));
        number = binary_operator(call.in, "+", number, whole(1));
    }
    return call.in.list(std::move(pairs));
}

std::vector<Values> zipped(Call& call) {
    std::vector<Values> rows;
    for (const Value& source : call.rest) {
        const Values items = items_of(call.in, source);
        call.in.reserve_values(static_cast<int64_t>(items.size()));
        rows.resize(&source == call.rest.data() ? items.size() : std::min(rows.size(), items.size()));
        for (size_t index = 0; index < rows.size(); ++index) {
            rows[index].push_back(items[index]);
        }
    }
    return rows;
}

Value python_zip(Call& call) {
    call.has("strict");
    Values rows;
    for (Values& row : zipped(call)) {
        rows.push_back(call.in.tuple(std::move(row)));
    }
    return call.in.list(std::move(rows));
}

Value python_map(Call& call) {
    const Value function = call["function"];
    Values results;
    for (const Values& row : zipped(call)) {
        results.push_back(call_with(call.in, function, row));
    }
    return call.in.list(std::move(results));
}

Value python_filter(Call& call) {
    const Value function = call["function"];
    Values items = items_of(call.in, call["iterable"]);
    std::erase_if(items, [&](const Value& item) {
        return !to_truth(call.in, function.is_none() ? item : call_with(call.in, function, {item}));
    });
    return call.in.list(std::move(items));
}

template <bool Any>
Value python_quantifier(Call& call) {
    const Values items = items_of(call.in, call["iterable"]);
    return truth_value(std::any_of(items.begin(), items.end(),
                                   [&](const Value& item) { return to_truth(call.in, item) == Any; }) == Any);
}

Value python_next(Call& call) {
    auto* source = call["iterator"].as<Sequence>();
    const bool has_default = call.has("default") || call.span_of("default");
    if (source == nullptr || (source->items.empty() && !has_default)) {
        refuse_value(call.in, call["iterator"], say("an iterator with an item left"));
    }
    return source->items.empty()
               ? call["default"]
               : call_with(call.in, attribute_of(call.in, call["iterator"], "pop"), {whole(0)});
}

std::string_view python_type_of(const Value& value) {
    constexpr auto names =
        std::to_array<std::string_view>({"NoneType", "bool", "int", "float", "dtype", "str"});
    if (const auto* sequence = value.as<Sequence>()) {
        return std::to_array<std::string_view>({"tuple", "list", "set"})
            .at(static_cast<size_t>(sequence->flavour));
    }
    if (value.kind == Kind::dict) {
        return "dict";
    }
    return value.kind <= Kind::text ? names.at(static_cast<size_t>(value.kind)) : "";
}

bool is_instance(Interpreter& in, const Value& value, const Value& type) {
    if (is_class(type)) {
        return is_instance_of(value, type);
    }
    if (const auto* native = type.as<Native>()) {
        const std::string_view wanted = native->row->name;
        const std::string_view found = python_type_of(value);
        return found == wanted || (found == "bool" && wanted == "int") ||
               (found == "dtype" && (wanted == "str" || wanted == "tilelang.DataType")) ||
               (value.kind == Kind::buffer && (wanted == "Buffer" || wanted == "Tensor"));
    }
    const std::string name = repr(type);
    if (name.ends_with("PrimExpr") || name.ends_with("BufferLoad")) {
        return name.ends_with("PrimExpr") ? is_device_scalar(value)
                                          : value.kind == Kind::symbolic && value.as<Symbolic>()->element;
    }
    if (value.kind == Kind::dtype || value.kind > Kind::dict || !name.starts_with("torch.")) {
        refuse_value(in, type, say("one of Python's own types"));
    }
    return false;
}

Value python_isinstance(Call& call) {
    const Value value = call["object"];
    const Values types = one_or_many(call["types"]);
    if (value.kind == Kind::opaque) {
        return value;
    }
    return truth_value(std::any_of(types.begin(), types.end(),
                                   [&](const Value& type) { return is_instance(call.in, value, type); }));
}

Value python_type(Call& call) {
    const Builtin* row = find_row(python_functions(), python_type_of(call["object"]));
    return row != nullptr ? value_of_row(call.in, *row) : call.in.unknown("type");
}

// Libraries ask which options their version of TileLang has.
std::optional<Value> optional_attribute(Interpreter& in, const Value& object, const std::string& name) {
    const bool is_absent = object.kind == Kind::opaque && repr(object).starts_with("tilelang.") &&
                           repr(object).ends_with(".PassConfigKey") && !pass_key_named(name);
    return is_absent ? std::nullopt : find_attribute(in, object, name);
}

Value python_getattr(Call& call) {
    const std::string name = call.text("name");
    if (call.rest.empty()) {
        return attribute_of(call.in, call["object"], name);
    }
    return optional_attribute(call.in, call["object"], name).value_or(call.rest[0]);
}

Value python_hasattr(Call& call) {
    const auto found = optional_attribute(call.in, call["object"], call.text("name"));
    return found && found->kind == Kind::opaque ? *found : truth_value(found.has_value());
}

Value python_slice(Call& call) {
    const bool from_zero = !call.has("stop") && !call.span_of("stop");
    return call.in.make(
        Slice{from_zero ? Value{} : call["start"], call[from_zero ? "start" : "stop"], call["step"]});
}

Value python_str(Call& call) {
    return call["object"].kind == Kind::opaque ? call["object"] : call.in.text(to_display(call["object"]));
}

constexpr auto function_rows = std::to_array<Builtin>({
    {"abs", "x", python_abs},
    {"all", "iterable", python_quantifier<false>},
    {"any", "iterable", python_quantifier<true>},
    {"bool", "x=False", [](Call& call) { return truth_value(call.flag("x")); }},
    {"callable", "x",
     [](Call& call) {
         return truth_value(call["x"].kind == Kind::function || call["x"].kind == Kind::native);
     }},
    {"dict", "*sources, **entries", python_dict},
    {"divmod", "a, b",
     [](Call& call) {
         return call.in.tuple({binary_operator(call.in, "//", call["a"], call["b"]),
                               binary_operator(call.in, "%", call["a"], call["b"])});
     }},
    {"enumerate", "iterable, start=0", python_enumerate},
    {"filter", "function, iterable", python_filter},
    {"float", "x=0", python_float},
    {"format", "value, format=''",
     [](Call& call) { return call.in.text(format_value(call.in, call["value"], call.text("format"))); }},
    {"frozenset", "iterable=None", python_sequence<Flavour::set>},
    {"getattr", "object, name, *default", python_getattr},
    {"hasattr", "object, name", python_hasattr},
    {"int", "x=0", python_int},
    {"isinstance", "object, types", python_isinstance},
    {"iter", "iterable", python_sequence<Flavour::list>},
    {"len", "x", python_len},
    {"list", "iterable=None", python_sequence<Flavour::list>},
    {"map", "function, *iterables", python_map},
    {"max", "*values, key=None, default=None", python_extreme<Op::maximum>},
    {"min", "*values, key=None, default=None", python_extreme<Op::minimum>},
    {"next", "iterator, default=None", python_next},
    {"pow", "base, exp",
     [](Call& call) { return binary_operator(call.in, "**", call["base"], call["exp"]); }},
    {"print", "*values, **options", [](Call&) { return Value{}; }},
    {"range", "start, stop=None, step=1", python_range},
    {"repr", "object",
     [](Call& call) {
         return call["object"].kind == Kind::opaque ? call["object"] : call.in.text(repr(call["object"]));
     }},
    {"reversed", "sequence", python_reversed},
    {"round", "x, ndigits=None", python_round},
    {"set", "iterable=None", python_sequence<Flavour::set>},
    {"slice", "start, stop=None, step=None", python_slice},
    {"sorted", "iterable, *, key=None, reverse=False", python_sorted},
    {"str", "object=''", python_str},
    {"sum", "iterable, start=0", python_sum},
    {"tuple", "iterable=None", python_sequence<Flavour::tuple>},
    {"type", "object", python_type},
    {"zip", "*iterables, strict=False", python_zip},
});

}  // namespace

Builtins python_functions() {
    return function_rows;
}

}  // namespace warpglass::eval
